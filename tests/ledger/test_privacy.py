"""Unconfirmed and private words change nothing for anyone else."""

import pytest

from askback import KnowledgeBase, Speaker
from askback.entries import Kind

ANN, BO, BOT = Speaker("ann", "contributor"), Speaker("bo", "contributor"), Speaker("bot", "agent")
READER = Speaker("cy", "reader")
FLU = ("Sam", "has", "flu")


def test_a_private_fact_is_its_speakers_alone(database, tmp_path):
    with KnowledgeBase(database) as kb:
        kb.tell(FLU, speaker="sam", private=True)
        kb.tell(FLU, speaker=ANN, private=True)
        kb.tell(FLU, speaker=BO)
        kb.forget(FLU)
    with KnowledgeBase(database) as kb:
        assert kb.facts(speaker="sam") == kb.facts(speaker=ANN) == [FLU]
        assert kb.facts() == kb.facts(speaker=BO) == kb.inbox() == []
        assert {event.speaker for event in kb.history(viewer="nora")} == {"bo", None}
        kb.export(tmp_path / "facts.csv")
        assert "flu" not in (tmp_path / "facts.csv").read_text()


def test_what_is_taken_back_in_private_stays_for_everyone_else(kb):
    kb.tell(FLU)
    chat = kb.conversation("eve", private=True)
    if chat.say("Forget what you know about Sam.").question:
        chat.say("Yes.")
    assert (kb.facts(speaker="eve"), kb.facts()) == ([], [FLU])
    chat.say("Undo.")
    assert kb.facts(speaker="eve") == [FLU]


def test_an_unconfirmed_spelling_never_becomes_the_key(kb):
    kb.tell(("PROJECT_X ", "IsLedBy", "ADA"), speaker=ANN)
    assert kb.tell(("Project_X", "is led by", "Ada")).joined == []
    assert kb.facts() == [("Project_X", "is led by", "Ada")]
    with kb.view() as view:
        assert view.graph.entities.names(view.graph.entities.find("ada")) == ["Ada"]


def test_an_agents_name_leaves_lookups_as_they_were(kb):
    kb.tell(("Ada", "lives in", "Cork"))
    with kb.writing(BOT) as draft:
        draft.add(Kind.NAME, "cork")
        draft.tell([("cork", "is a", "material")])
    assert kb.facts((None, None, "cork")) == [("Ada", "lives in", "Cork")]


def test_history_hides_anothers_unconfirmed_denial_and_its_withdrawal(kb):
    kb.tell(FLU)
    kb.tell(FLU, holds=False, speaker=ANN)
    kb.forget(FLU, by=ANN)
    assert [event.action for event in kb.history(FLU, viewer=READER)] == ["told"]
    assert len(kb.history(FLU, viewer=ANN)) == len(kb.history(FLU, viewer="nora")) == 3


@pytest.mark.parametrize("reject", [lambda kb: kb.tell(FLU, holds=False), lambda kb: kb.forget(FLU)])
def test_what_an_expert_rejected_goes_back_to_an_expert(kb, reject):
    kb.tell(FLU, speaker=ANN)
    reject(kb)
    for speaker in (ANN, BO):
        kb.tell(FLU, speaker=speaker)
    assert kb.facts() == []
    assert [item.kind for item in kb.inbox()] == ["unconfirmed"]


def test_a_large_layer_follows_its_speakers_writes_and_everyone_elses(kb):
    own = [("Sam", "noted", f"note {n}") for n in range(100)]
    kb.tell([("Sam", "noted", "first"), ("Sam", "noted", "second")])
    kb.tell(own, speaker=BOT)
    assert len(kb.facts(("Sam", None, None), speaker=BOT)) == 102
    kb.tell(("Sam", "noted", "first"), holds=False, speaker=BOT)
    kb.forget(("Sam", "noted", "second"))
    kb.tell([own[0], ("Sam", "noted", "third")])
    kb.forget(own[1], by=BOT)
    expected = {own[0], *own[2:], ("Sam", "noted", "third")}
    assert set(kb.facts(("Sam", None, None), speaker=BOT)) == set(kb.facts(speaker=BOT)) == expected
