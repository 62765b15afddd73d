from pathlib import Path

import pytest

import askback
from askback import KnowledgeBase

JAZZ = ("Sam", "likes", "jazz")


def test_a_fact_stays_until_its_last_source_is_forgotten(database):
    with KnowledgeBase(database) as kb:
        kb.tell(JAZZ, source="survey")
        kb.tell(JAZZ, source="diary")
        kb.forget(source="survey")
        assert kb.facts() == [JAZZ]
        kb.forget(source="diary")
        assert kb.ask(JAZZ).status == "unknown"
        assert [event.action for event in kb.history(JAZZ)] == ["told", "told", "retracted", "retracted"]


def test_forgetting_by_entity_and_by_speaker(kb):
    kb.tell([JAZZ, ("Ann", "knows", "Sam"), ("Ann", "likes", "folk")], speaker="ann")
    kb.tell(("Bo", "likes", "folk"), speaker="bo")
    assert kb.forget("sam").retracted == 2
    kb.forget(speaker="ann")
    assert kb.facts() == [("Bo", "likes", "folk")]


@pytest.mark.parametrize("call", ["forget", "erase"])
@pytest.mark.parametrize("pattern", [None, (None, None, None)])
def test_never_bare(kb, call, pattern):
    kb.tell(JAZZ)
    with pytest.raises(askback.InputError, match="Say what"):
        getattr(kb, call)(pattern)
    assert kb.facts() == [JAZZ]


def test_a_forgotten_fact_is_not_answered_from_its_sentence(kb):
    kb.teach([("Who built the mill?", "Oren")])
    kb.forget("Oren")
    assert kb.ask("Who built the mill?").status == "unknown"


def test_erasing_leaves_no_trace_in_the_file(tmp_path):
    others = [(f"Person {n}", "lives in", f"Town {n % 9}") for n in range(25_000)] + [("Zelda Park", "is in", "Ohio")]
    with KnowledgeBase(tmp_path / "team.kb") as kb:
        kb.tell([*others, ("Zelda", "email", "z@secret.example"), ("Person 1", "feeds", "Zelda's cat")])
        kb.tell(("Zelda", "lives in", "Town 1"), speaker="Zelda")
        kb.forget(("Zelda", "lives in", None))
        kb.teach([("What is the badge number of Zelda?", "B-99817")])
        kb.ask("What does Zelda earn?")
        kb.erase("Zelda")
        stored = b"".join(path.read_bytes() for path in Path(tmp_path).iterdir()).replace(b"Zelda Park", b"")
        assert not [trace for trace in (b"Zelda", b"zelda", b"secret.example", b"B-99817") if trace in stored]
        assert kb.facts() == others
        assert kb.history("Zelda") == []


def test_erasing_a_speaker(database):
    with KnowledgeBase(database) as kb:
        kb.tell(JAZZ, speaker="sam")
        kb.tell(("Bo", "likes", "folk"), speaker="bo")
        kb.erase(speaker="sam")
        kb.tell(("Cy", "likes", "folk"))
    with KnowledgeBase(database) as kb:
        assert [(event.fact.subject, event.speaker) for event in kb.history()] == [("Bo", "bo"), ("Cy", None)]


def test_erasing_someone_whose_name_is_a_word_spares_the_word(kb):
    kb.tell(("Will", "likes", "jazz"))
    kb.teach([("Will you deliver on Sundays?", "We will try."), ("Who is the treasurer?", "Will")])
    kb.erase("Will")
    assert kb.ask("Will you deliver on Sundays?").value == "We will try."
    assert kb.ask("Who is the treasurer?").status == "unknown"


def test_erasing_someone_keeps_the_name_of_another_who_mentions_them(kb, tmp_path):
    (tmp_path / "facts.tsv").write_text("Q1\tlikes\tjazz\nQ2\tlikes\tfolk\n")
    (tmp_path / "names.tsv").write_text("Q1\tZelda Roux\ta singer\nQ2\tBo\tbrother of Zelda Roux\n")
    kb.load(tmp_path / "facts.tsv", names=tmp_path / "names.tsv")
    kb.erase("Zelda Roux")
    kb.export(tmp_path / "backup.jsonl")
    assert kb.facts(("Bo", None, None)) == [("Q2", "likes", "folk")]
    assert "Zelda" not in (tmp_path / "backup.jsonl").read_text()


def test_erasing_reaches_sources_relations_and_file_names_and_keeps_two_people_two(kb, tmp_path):
    kb.tell(("Cy", "likes", "tea"), source="call with Zebulon")
    kb.tell([("Cy", "reports to Zebulon about", "sales"), ("Cy", "filed", "zebulon_cv.pdf")])
    for name in ("Zebulon", "Yolanda"):
        kb.tell(JAZZ, speaker=askback.Speaker(name, "contributor"))
    for name in ("Zebulon", "Yolanda"):
        assert kb.erase(name).retracted > 0
    kb.export(tmp_path / "backup.jsonl")
    assert "zebulon" not in (tmp_path / "backup.jsonl").read_text().lower()
    assert kb.facts() == [("Cy", "likes", "tea"), JAZZ]
