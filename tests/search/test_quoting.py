"""Answers that quote a passage or a told sentence."""

import pytest

from askback.entries import Kind
from askback.qa.quoting import quote
from askback.values import Speaker

GUIDE = """# Guide

## Refunds

We are sorry when an order disappoints. Refunds reach your card within nine working days, whatever you bought. Our
couriers cannot take cash.

## Lost cards

If your card is lost, do these things:

1. Freeze it in the app.
2. Ring 555 0199.

## The mill

The mill was put up by Hester Crane, who had made her money in wool. She sold it in 1902 for very little.
"""


@pytest.fixture
def guide(kb, tmp_path):
    (tmp_path / "guide.md").write_text(GUIDE)
    kb.load(tmp_path / "guide.md")
    return kb


@pytest.fixture
def asking(kb):
    """Keeps sentences as words alone, so that only a quotation can answer."""

    def keep(*sentences):
        with kb.writing("Dana") as draft:
            for sentence in sentences:
                draft.add(Kind.TEXT, *sentence if isinstance(sentence, tuple) else [sentence])

        def ask(question, speaker=None):
            with kb.parts() as parts:
                return quote(parts.index, question, speaker and Speaker(speaker))

        return ask

    return keep


def test_the_sentence_that_answers_is_quoted_with_its_source(guide, tmp_path):
    answer = guide.ask("How long does a refund take?")
    assert answer.status == "quoted"
    assert "Refunds reach your card within nine working days" in answer.value
    assert 0.5 <= answer.probability < 1
    [evidence] = answer.evidence
    assert (evidence.kind, evidence.heading, evidence.place) == ("passage", "Guide > Refunds", "line 5")
    assert evidence.source == str(tmp_path / "guide.md")
    assert answer.text.endswith("(guide.md, Guide > Refunds, line 5)")


def test_a_quotation_has_what_it_depends_on(guide):
    assert "Freeze it in the app.\n2. Ring 555 0199." in guide.ask("What should I do if my card is lost?").value
    sold = guide.ask("When was the mill sold?").value
    assert "Hester Crane" in sold
    assert "1902" in sold


def test_nothing_is_quoted_for_a_question_on_something_else(guide):
    answer = guide.ask("How deep is the Baltic Sea?")
    assert answer.status == "unknown"
    assert not answer.evidence


def test_chatty_sentences_answer_paraphrases_and_keywords(asking):
    ask = asking("Dana: ive been learning cello", "Milo cant stand olives", "the lift is out of order till friday")
    for question in ("which instrument is Dana learning", "dana instrument"):
        assert ask(question).value == "Dana: ive been learning cello"
    assert ask("what instrument am I learning?", "Dana").value == "Dana: ive been learning cello"
    assert ask("when will the elevator be working again?").value == "the lift is out of order till friday"


def test_a_sentence_about_somebody_else_is_never_shown(asking):
    ask = asking("Dana's locker is number 12", "Priya Shah has been learning the oboe", "Milo cant stand olives")
    for question in (
        "What is Milo's locker number?",
        "what is milo's locker number",
        "what is quentin's locker number",
    ):
        assert "12" not in str(ask(question))
    assert "12" not in str(ask("what's my locker number?", "Milo"))
    assert "oboe" not in str(ask("What is Priya Nair learning?"))
    assert "oboe" in ask("What is Priya learning?").value


def test_a_hedge_or_a_mere_neighbour_is_no_answer(asking):
    ask = asking(("Milo hopes to move to Lisbon", '{"mode": "wished"}'), "the staff wifi password is heron42")
    hope = ask("Where is Milo moving to?")
    assert (hope.status, hope.value) == ("unknown", None)
    assert "Milo hopes to move to Lisbon" in hope.text
    other = ask("What is the guest wifi password?")
    assert other is None or other.status == "unknown"
