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


def test_forgetting_a_folder_takes_its_files_and_no_others(kb, tmp_path):
    for folder, fact in [("hr", "Ada\tsalary\t100"), ("hr-old", "Bo\tsalary\t90")]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "pay.tsv").write_text(f"subject\trelation\tobject\n{fact}\n")
        kb.load(tmp_path / folder)
    assert kb.forget(source=tmp_path / "hr").retracted == 1
    assert kb.facts() == [("Bo", "salary", "90")]
