import pytest

import askback


def test_a_list_gives_a_fact_for_each_item(kb):
    assert kb.tell("Ada and Bo speak Dutch and Thai.").added == 4
    assert sorted(kb.ask("Who speaks Thai?").values) == ["Ada", "Bo"]


@pytest.mark.parametrize("paragraphs", [1, 2000])
def test_a_known_name_is_not_split(kb, tmp_path, paragraphs):
    kb.tell(("Marsh and Finch", "based in", "Cork"))
    filler = [f"Bo has {number}." for number in range(paragraphs - 1)]
    (tmp_path / "notes.txt").write_text("\n\n".join([*filler, "Ada works at Marsh and Finch."]))
    kb.load(tmp_path / "notes.txt")
    assert [fact.object for fact in kb.facts(("Ada", None, None))] == ["Marsh and Finch"]


def test_a_negation_is_a_denial(kb):
    kb.tell("Aspirin does not cure measles.")
    assert kb.facts() == []
    answer = kb.ask("Does aspirin cure measles?")
    assert (answer.status, answer.value) == ("known", False)


def test_a_denial_overrides_the_sentence_that_told_it(kb):
    kb.tell("Sam likes jazz.")
    kb.tell("Sam does not like jazz.", source="the survey")
    answer = kb.ask("Does Sam like jazz?")
    assert (answer.status, answer.value, answer.evidence[0].source) == ("known", False, "the survey")
    assert kb.ask("What does Sam like?").status == "unknown"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("If Kai joins Orbit, we will move.", "condition"),
        ("Perhaps Kai knows Rust.", "possibility"),
        ("Does Kai know Rust?", "question"),
        ("The blue door by Kai.", "no sure fact"),
        ("She lives in Cork.", "cannot tell who"),
    ],
)
def test_what_is_not_asserted_is_reported_and_gives_no_fact(kb, text, reason):
    report = kb.tell(text)
    assert (report.added, kb.facts()) == (0, [])
    assert reason in report.rejected[0].reason
    assert kb.ask("Does Kai know Rust?").status == kb.ask("Who joins Orbit?").status == "unknown"


def test_a_rejection_names_its_line(kb):
    report = kb.tell("Ada lives in Cork.\n\nPerhaps Kai knows Rust.\n")
    assert (report.added, [rejection.line for rejection in report.rejected]) == (1, [3])


def test_a_pronoun_stands_for_its_antecedent(kb):
    kb.tell("Nora runs a bakery. She lives in Cork.")
    assert {fact.subject for fact in kb.facts()} == {"Nora"}
    assert kb.ask("Where does Nora live?").value == "Cork"


@pytest.mark.parametrize(
    "change",
    ["Jon is now assigned to Birch instead.", "Jon is assigned to Birch instead of Alder."],
)
@pytest.mark.parametrize("at_once", [False, True])
def test_a_change_supersedes_and_history_keeps_the_old_value(kb, change, at_once):
    first = "Jon is assigned to Alder."
    for text in [f"{first} {change}"] if at_once else [first, change]:
        kb.tell(text)
    assert kb.ask("What is Jon assigned to?").values == ["Birch"]
    assert [event.action for event in kb.history("Alder")] == ["told", "ended"]


def test_no_longer_denies_only_what_it_names(kb):
    kb.tell("Mira works at Volta. Mira chairs Volta's safety board.")
    assert len(kb.facts()) == 2
    kb.tell("Mira no longer works at Volta.")
    assert [fact.relation for fact in kb.facts()] == ["chairs"]


def test_now_replaces_only_what_there_is_one_of(kb):
    kb.tell("Sam speaks Dutch. Sam lives in Cork.")
    kb.tell("Sam now speaks Thai. Sam now lives in Oslo.")
    assert {fact.object for fact in kb.facts()} == {"Dutch", "Thai", "Oslo"}


def test_a_new_agent_replaces_the_old_one(kb):
    kb.tell("Bo leads Birch. Ann leads Alder.")
    kb.tell("Birch is now led by Ann instead.")
    assert {fact[::2] for fact in kb.facts()} == {("Ann", "Alder"), ("Ann", "Birch")}


def test_an_edited_file_keeps_only_its_new_sentences(kb, tmp_path):
    path = tmp_path / "notes.txt"
    for year in (1900, 1910):
        path.write_text(f"Ada lives in Cork.\n\nBo lives in Oslo.\n\nOren built Kiln Mill in {year}.\n")
        kb.load(path)
    assert kb.ask("When did Oren build Kiln Mill?").values == ["1910"]
    assert kb.load(path).added == 0


def test_text_past_the_limit_is_refused(kb):
    with pytest.raises(askback.AskbackError, match="limit"):
        kb.tell("Ada sings. " * 100_000)


@pytest.mark.parametrize(
    ("before", "change", "objects"),
    [
        ("Kim flies to Oslo on Monday.", "Kim now flies to Oslo on Friday instead.", {"Oslo", "Friday"}),
        ("Kim flies to Oslo on Monday.", "Kim now flies to Lima instead.", {"Lima"}),
        ("Kim flies to Oslo on Monday.", "Kim no longer flies to Oslo.", set()),
        ("Max lives in Cork.", "Max now lives in Oslo and Lima.", {"Oslo", "Lima"}),
        ("Ann is assigned to Birch.", "Jon is now assigned to Birch instead.", {"Birch"}),
    ],
)
def test_a_change_takes_the_old_values_details_and_nothing_else(kb, before, change, objects):
    kb.tell(before)
    kb.tell(change)
    assert {fact.object for fact in kb.facts()} == objects
    assert ("Ann" in before) == bool(kb.facts(("Ann", None, None)))


def test_what_used_to_be_so_is_not_so(kb):
    kb.tell("Jon used to work at Volta.")
    assert kb.ask("Does Jon work at Volta?").value is not True


def test_one_who_has_moved_no_longer_lives_at_the_old_place(kb):
    kb.tell("Priya lives in Pune.")
    kb.tell("Priya has moved to Delhi.")
    assert kb.ask("Where does Priya live?").values == ["Delhi"]


def test_a_change_in_a_relation_kept_the_other_way_round_retires_nothing_unrelated(kb):
    kb.tell([("Ann", "manages", "Jon"), ("Bo", "manages", "Kim")])
    kb.tell("Jon now reports to Bo instead.")
    assert set(kb.facts()) == {("Bo", "manages", "Kim"), ("Bo", "manages", "Jon")}
