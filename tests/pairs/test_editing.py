import pytest

import askback

KAI = askback.Speaker("Kai", "contributor")
DESK = "Ring the help desk on 4400."
FAQ = """question,alternative questions,category,answer
When are you open?,Opening times,Visiting,Weekdays from 9 to 5.
"""


def answers(kb, *questions, **options):
    return [kb.ask(question, **options).value for question in questions]


def test_pairs_are_listed_with_their_latest_answers(kb, tmp_path):
    (tmp_path / "faq.csv").write_text(FAQ)
    kb.load(tmp_path / "faq.csv")
    kb.teach([("Who built the mill?", "Bo")])
    kb.teach([("Who built the mill?", "Oren")], source="the guide")
    hours, mill = kb.pairs()
    assert (hours.question, hours.topic, hours.alternatives) == ("When are you open?", "Visiting", ["Opening times"])
    assert (mill.answers, mill.source, mill.confirmed) == (["Oren"], "the guide", True)


@pytest.mark.parametrize("how", ["edit", "teach"])
def test_a_correction_reaches_the_alternatives_and_outlives_a_reload(kb, tmp_path, how):
    (tmp_path / "faq.csv").write_text(FAQ)
    kb.load(tmp_path / "faq.csv")
    kb.edit_pair("Opening times", "Daily.") if how == "edit" else kb.teach([("Opening times", "Daily.")])
    kb.load(tmp_path / "faq.csv")
    assert answers(kb, "When are you open?", "opening times", "When are you open, please?") == ["Daily."] * 3
    assert len(kb.pairs()) == 1


def test_a_question_that_is_only_respelt_in_its_file_stays(kb, tmp_path):
    for content in (FAQ, FAQ.replace("When are", "WHEN are")):
        (tmp_path / "faq.csv").write_text(content)
        kb.load(tmp_path / "faq.csv", reload="replace")
    assert [pair.question for pair in kb.pairs()] == ["WHEN are you open?"]


def test_a_withdrawn_pair_stays_so_when_its_file_is_loaded_again(kb, tmp_path):
    (tmp_path / "faq.csv").write_text(FAQ)
    kb.load(tmp_path / "faq.csv")
    kb.withdraw_pair("Opening times")
    kb.load(tmp_path / "faq.csv")
    assert kb.pairs() == []


def test_a_correction_reaches_rewordings_but_not_other_questions_with_that_answer(kb):
    questions = ["How do I reset my password?", "How can I reset a forgotten password?", "How do I order a monitor?"]
    kb.teach((question, DESK) for question in questions)
    report = kb.edit_pair(kb.pairs()[0], "Press Forgot password.")
    assert answers(kb, *questions) == ["Press Forgot password.", "Press Forgot password.", DESK]
    assert len(report.noted) == 2


def test_an_edit_replaces_the_facts_and_can_be_undone(kb):
    kb.teach([("Who built the mill?", "Bo")])
    report = kb.edit_pair("Who built the mill?", "Oren")
    assert kb.facts() == [("Oren", "built", "the mill")]
    kb.undo(report)
    assert (kb.facts(), kb.ask("Who built the mill?").value) == ([("Bo", "built", "the mill")], "Bo")


def test_a_new_question_keeps_the_old_as_an_alternative(kb):
    kb.teach([("pw reset", DESK)])
    kb.edit_pair("pw reset", question="How do I reset my password?")
    [pair] = kb.pairs()
    assert (pair.question, pair.alternatives, pair.answers) == ("How do I reset my password?", ["pw reset"], [DESK])


def test_withdrawing_takes_every_version_and_its_facts(kb):
    for answer in ("Bo", "Oren"):
        kb.teach([("Who built the mill?", answer)])
    kb.withdraw_pair("Who built the mill?")
    assert (kb.pairs(), kb.facts(), kb.ask("Who built the mill?").status) == ([], [], "unknown")
    with pytest.raises(askback.AskbackError, match="no taught pair"):
        kb.withdraw_pair("Who built the mill?")


@pytest.mark.parametrize("remove", ["forget", "erase"])
def test_removing_a_wrong_faq_is_as_if_it_had_never_been_loaded(kb, tmp_path, remove):
    for name, builder, hours in [("right", "Oren", "At nine."), ("wrong", "Bo", "Never.")]:
        rows = f"question,answer\nWho built the mill?,{builder}\nWhen do you open?,{hours}\n"
        (tmp_path / f"{name}.csv").write_text(rows)
    kb.load(tmp_path / "right.csv")
    before = kb.facts()
    kb.load(tmp_path / "wrong.csv")
    getattr(kb, remove)(source=tmp_path / "wrong.csv")
    assert answers(kb, "Who built the mill?", "When do you open?") == ["Oren", "At nine."]
    assert sorted(kb.facts()) == sorted(before) != []
    kb.forget(source=tmp_path / "right.csv")
    assert kb.facts() == []


@pytest.mark.parametrize(("verdict", "expected"), [("confirm_pair", "Use the portal."), ("withdraw_pair", DESK)])
def test_a_contributors_edit_waits_for_an_expert(kb, verdict, expected):
    question = "How do I order a monitor?"
    kb.teach([(question, DESK)])
    kb.edit_pair(question, "Use the portal.", speaker=KAI)
    assert (kb.ask(question).value, kb.ask(question, speaker=KAI).value) == (DESK, "Use the portal.")
    assert all(pair.confirmed for pair in kb.pairs(speaker=askback.Speaker("Lu", "reader")))
    [waiting] = [pair for pair in kb.pairs() if not pair.confirmed]
    getattr(kb, verdict)(waiting)
    assert kb.ask(question).value == kb.ask(question, speaker=KAI).value == expected
    assert [pair.confirmed for pair in kb.pairs()] == [True]


def test_a_contributor_can_neither_confirm_nor_withdraw_anothers_pair(kb):
    kb.teach([("How do I order a monitor?", DESK)])
    kb.teach([("How do I order a chair?", DESK)], speaker=KAI)
    experts, own = kb.pairs()
    for attempt, pair in [(kb.withdraw_pair, experts), (kb.confirm_pair, own)]:
        with pytest.raises(askback.AskbackError, match="Only an expert"):
            attempt(pair, speaker=KAI)
    kb.withdraw_pair(own, speaker=KAI)
    assert kb.pairs() == [experts]


def test_a_long_answer_that_was_withdrawn_is_not_quoted(kb, tmp_path):
    filler = " ".join(f"Check that step {n} of the packing list is done." for n in range(20))
    (tmp_path / "faq.md").write_text(f"## How do I return a kettle?\n\nThe return label costs 7 euros. {filler}\n")
    kb.load(tmp_path / "faq.md")
    assert "7 euros" in kb.ask("How do I return a kettle?").value
    kb.withdraw_pair("How do I return a kettle?")
    assert "7 euros" not in kb.ask("How much does the return label cost?").text
