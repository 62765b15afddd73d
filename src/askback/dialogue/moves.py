"""Cuts a turn into moves. "No, that's wrong. It's Oslo. Where does Bo live?" is a correction and then a question."""

import re
from dataclasses import replace

from askback.english import phrases, revising, turns
from askback.english.segments import segments_of
from askback.english.turns import TELLING, Act, Meaning, Situation
from askback.ingest import readings

MOST_MOVES = 6  # a turn of more sentences is a paste: all of it is told, but for a question at its end
SMALL_TALK: tuple[Act, ...] = ("hello", "thanks", "okay", "bye")
REMOVING: tuple[Act, ...] = ("undo", "restore", "take back", "forget")


def moves_of(text: str, situation: Situation) -> list[Meaning]:
    segments = segments_of(text)
    if len(segments) <= 1:
        return [_meaning(segments[0].text if segments and text[0] != "*" else text, situation)]
    if len(segments) > MOST_MOVES or any(segment.heading for segment in segments) or segments[-1].line > 1:
        last = segments[-1].text
        if last.endswith("?") and text.endswith(last):
            return [Meaning("statement", text.removesuffix(last)), turns.meaning_of(last, "told")]
        return [Meaning("statement", text)]
    moves: list[Meaning] = []
    for before, segment in zip([None, *segments], segments, strict=False):
        move = _meaning(segment.text, "told" if moves and moves[-1].act in TELLING else situation)
        joined = _joined(moves[-1], move, "\n" if before and before.line != segment.line else " ") if moves else None
        moves[len(moves) - bool(joined) :] = [joined or move]
    return moves


def _meaning(text: str, situation: Situation) -> Meaning:
    """A correction's number, date or name is what it offers, even where its other words hid that from the tagger."""
    move = turns.meaning_of(text, situation, lambda act: readings.logit(text, readings.of_act(act, situation)))
    if (
        move.act in TELLING
        and move.rival == "correction"
        and revising.has_a_value(text)
        and not revising.has_a_verb(text)
    ):
        unchecked = turns.meaning_of(text, situation)  # "Change my desk to 4B" is an order, and states nothing
        move = unchecked if unchecked.act == "correction" and unchecked.target else move
    if move.act == "wrong" and move.rival == "correction" and not move.target and revising.has_a_value(text[1:]):
        move = replace(move, act="correction")
    if move.act != "correction" or revising.has_a_value(move.content) or re.match(r"(?i)s?he\b|they\b", move.content):
        return move
    values = [
        slot.text
        for slot in revising.slots_in(text)
        if revising.is_a_value(slot) and slot.start and slot.text not in move.target
    ]
    is_placed = move.target and len(move.content.split()) <= 3 and move.content
    return replace(move, content=values[0], target=move.target) if len(values) == 1 and not is_placed else move


def _joined(first: Meaning, second: Meaning, gap: str) -> Meaning | None:
    """The one move that two sentences make, if they do."""
    text = first.text + gap + second.text
    if first.act in SMALL_TALK or (first.act == "drop" and second.act != "value"):
        return second
    if second.act in SMALL_TALK or (second.act in ("wrong", "no") and first.act in ("correction", *REMOVING)):
        return first
    if first.act == "question" and second.act == "correction":  # "Did I say Vienna? I meant Venice."
        values = [slot.text for slot in revising.slots_in(first.text) if revising.is_a_value(slot)]
        return replace(second, text=text, target=second.target or (values[0] if len(values) == 1 else ""))
    if first.act in TELLING and (second.act in (*TELLING, "value", "unsure") or _is_a_fragment(second)):
        return Meaning("statement", text, objection=first.objection)
    if second.act in REMOVING and (first.act in (*REMOVING, "wrong", "no") or _is_a_comment(first)):
        return replace(first if first.target else second, act="forget" if first.target else second.act, text=text)
    if (first.act in REMOVING or (first.act == "correction" and first.target)) and _is_a_comment(second):
        return first
    is_open = first.act in ("wrong", "no", "correction", "yes", *REMOVING) and not first.content
    is_open |= (
        first.act == "correction"
        and not first.target
        and not revising.has_a_value(first.content)
        and revising.has_a_value(second.text)
        and len(second.text.split()) < 4
    )
    if is_open and (second.act in (*TELLING, "value", "correction") or _is_a_fragment(second)):
        value = turns.meaning_of(second.text, "unknown")
        content = value.content if value.act == "value" else second.content
        act = "correction" if first.act in ("wrong", "no") else first.act
        return Meaning(act, text, content, second.target or first.target, first.probability)
    return None


def _is_a_fragment(move: Meaning) -> bool:
    """After a statement, "Two kids." goes on from it, though alone it might be a search."""
    return move.act == "question" and move.text.endswith(".") and len(move.text.split()) <= 3


def _is_a_comment(move: Meaning) -> bool:
    """On what was said, with nothing of its own: "That was private."."""
    is_bare = not phrases.names_in(move.text) and not any(map(str.isdigit, move.text))
    return move.act in TELLING and is_bare and re.search(r"(?i)^(?:it|this)\b|\bthat\b", move.text) is not None
