import pytest

from askback import InputError, Speaker

CORK, OSLO = ("Ada", "lives in", "Cork"), ("Bo", "lives in", "Oslo")


def test_undoing_a_forget_restores_the_facts_under_their_own_sources(kb):
    kb.tell(CORK, source="census")
    kb.tell(OSLO, source="diary")
    forgotten = kb.forget((None, "lives in", None))
    kb.undo(forgotten)
    assert kb.facts() == [CORK, OSLO]
    with pytest.raises(InputError, match="already"):
        kb.undo(forgotten)
    kb.forget(source="census")
    assert kb.facts() == [OSLO]


def test_a_denial_and_a_merge_are_undone(kb):
    kb.tell([CORK, OSLO])
    kb.undo(kb.tell(CORK, holds=False))
    kb.undo(kb.merge("Ada", "Bo"))
    assert kb.facts() == [CORK, OSLO]


def test_what_is_restored_does_not_overrule_a_later_word(kb):
    kb.tell(CORK)
    forgotten = kb.forget(CORK)
    kb.tell(CORK, holds=False)
    kb.undo(forgotten)
    assert kb.facts() == []


def test_a_contributor_undoes_only_their_own(kb):
    carl = Speaker("carl", "contributor")
    with pytest.raises(InputError, match="Only an expert"):
        kb.undo(kb.tell(CORK), speaker=carl)
    kb.undo(kb.tell(OSLO, speaker=carl), speaker=carl)
    assert kb.facts(speaker=carl) == [CORK]
