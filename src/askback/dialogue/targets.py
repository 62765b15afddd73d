"""Finds the sentence, the part of one or the fact that a user means by "her salary" or "the last one"."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from askback.dialogue import replies
from askback.dialogue.parts import Parts
from askback.dialogue.state import Removal, State
from askback.english import choices, deixis, generation, phrases, revising
from askback.english.encoder import encode
from askback.ingest import readings
from askback.ingest.linking import Met
from askback.ingest.sentences import ToldSentence
from askback.values import Triple

LOOKED_AT = 50  # of the newest sentences with each word, and of an entity's facts
OPTIONS = 4
CHECKED = 12  # pieces that the matcher reads, beside those that have all the words
MAY_BE_MEANT, MEANT = 0.3, 0.85  # its chances from which a piece is asked about, and is taken
IF_NAMED = 0.1  # one that has all the words is asked about from here
_VAGUE = {"thing", "bit", "part", "stuff", "info", "information", "detail", "note", "say", "tell", "mention", "fact"}


class Piece(NamedTuple):
    """A part of a sentence, or a fact that came from none."""

    text: str
    sentence: ToldSentence | None = None
    fact: Triple | None = None


def resolved(parts: Parts, state: State, text: str) -> str:
    """With names for its pronouns, and its names in full."""
    me, earlier = deixis.speakers_name(state.speaker.name if state.speaker else None), state.earlier
    text = deixis.with_antecedents(deixis.in_third_person(text, me), earlier, me, {}).text
    return replies.linker(parts, state).with_full_names(text, Met(earlier.people, [], [])).text


def removable(parts: Parts, state: State, ids: Iterable[int]) -> list[ToldSentence]:
    """The sentences among these that still stand, and that the speaker may take back."""
    sentences = filter(None, (parts.prose.sentences.get(id, state.speaker) for id in dict.fromkeys(ids)))
    return [one for one in sentences if _may_remove(parts, state, one.id) and not one.details.observation]


def near(parts: Parts, state: State, text: str) -> list[ToldSentence]:
    """Newest first: those of this conversation, and those that share a word with a text or are near it in meaning."""
    ids = [one.id for one in parts.prose.sentences.with_any(phrases.stems_of(text), state.speaker, LOOKED_AT)]
    ids += [match.item.id for match in parts.index.query(text, state.speaker, ["observation"], OPTIONS).matches]
    return removable(parts, state, sorted([*state.said, *ids], reverse=True))


def named(parts: Parts, state: State, turn: str, target: str) -> tuple[list[Removal], bool]:
    """What may be meant, the likeliest first, and whether the first surely is."""
    last = [
        one
        for one in removable(parts, state, state.written.sentences if state.written else [])
        if not one.details.is_heading
    ]
    pieces = [Piece(one.text, one) for one in last] if len(last) > 1 else [p for one in last for p in _pieces(one)]
    if len(pieces) <= 1:
        pieces = [Piece(one.text, one) for one in removable(parts, state, state.said)]
    if (position := choices.position(target, len(pieces))) is not None:
        return [removal([pieces[position]])], True
    whole = resolved(parts, state, target)
    found, is_sure = matching(parts, state, whole, turn.replace(target, whole))
    return [removal(group) for group in found], is_sure


def matching(parts: Parts, state: State, target: str, turn: str = "") -> tuple[list[list[Piece]], bool]:
    """Words and vectors find the pieces that may be meant, and the matcher reads each beside the whole turn."""
    me = deixis.speakers_name(state.speaker.name if state.speaker else None)
    names = [name.text for name in phrases.names_in(target) if name.text[0].isupper()] + [me] * (me in target)
    owners = [_stems(name) for name in names]
    words = _stems(target.replace(deixis.TEAM, "")) - set().union(*owners) - _VAGUE
    pieces = [piece for one in near(parts, state, target) for piece in _pieces(one)] + _facts(parts, state, names)

    def is_theirs(piece: Piece) -> bool:
        whole = _stems(piece.sentence.text if piece.sentence else piece.text)
        return all(owner & whole for owner in owners)

    def chance(piece: Piece) -> float:
        return readings.chance(turn or f"Forget {target}", readings.TAKE_BACK.format(_alone(piece)))

    pieces = list(filter(is_theirs, pieces)) or [piece for piece in pieces if names == [me] and words]
    if not words:  # a name alone: all that is about it, and the parts of other sentences that mention it
        about = [one for one in pieces if any(owner & _stems(f"{one.text} {_subject(one)}") for owner in owners)]
        best = max(map(chance, about[:CHECKED]), default=0)
        return [about] * (best >= MAY_BE_MEANT), best >= MEANT
    having = [
        piece for piece in pieces if words <= _stems(f"{piece.text} {_subject(piece)}") and words & _stems(piece.text)
    ]
    chances = {_alone(piece): chance(piece) for piece in having[:LOOKED_AT]}
    if max(chances.values(), default=0) < MEANT:
        chances |= {_alone(piece): chance(piece) for piece in _nearest(pieces, words, target, set().union(*owners))}
    likely = [one for one in pieces if chances.get(_alone(one), 0) >= (IF_NAMED if one in having else MAY_BE_MEANT)]
    likely.sort(key=lambda piece: -chances[_alone(piece)])
    if not (meant := [piece for piece in likely if chances[_alone(piece)] >= MEANT]):
        return [[piece] for piece in likely[:OPTIONS]], False
    subjects = {frozenset(_stems(_subject(piece))) for piece in meant}
    is_of_one = len({name.text for piece in meant for name in phrases.names_in(_subject(piece))}) <= 1
    is_one_thing = bool(owners) or len(subjects) == 1 or (is_of_one and all(subject & words for subject in subjects))
    recent = [piece for piece in meant if piece.sentence and piece.sentence.id in state.said]
    if is_one_thing or recent:
        return [meant if is_one_thing else recent], is_one_thing or len(recent) == 1
    return [[piece] for piece in meant[:OPTIONS]], False


def removal(pieces: list[Piece]) -> Removal:
    gone: defaultdict[int, list[Piece]] = defaultdict(list)
    for piece in pieces:
        gone[piece.sentence.id if piece.sentence else 0].append(piece)
    found, shown = Removal("", facts=[piece.fact for piece in gone[0] if piece.fact]), [one.text for one in gone.pop(0)]
    for id, some in gone.items():
        whole, texts = some[0].sentence.text if some[0].sentence else "", [piece.text for piece in some]
        rest = "" if whole in texts else revising.without(whole, texts := _with_figures(whole, texts))
        found.sentences.append(id)
        found.rest |= {id: rest} if rest else {}
        shown += texts if rest else [whole]
    found.text = quoted(shown)
    return found


def quoted(texts: list[str]) -> str:
    return generation.listing([f'"{text}"' for text in dict.fromkeys(texts)])


def _nearest(pieces: list[Piece], words: set[str], target: str, names: set[str]) -> list[Piece]:
    """ "Her pay" is "Harriet earns 92k". The names are left out, since all have them."""
    if len(pieces) <= CHECKED:
        return pieces
    texts = [target, *(piece.text for piece in pieces)]
    vectors = encode(" ".join(word for word in text.split() if not _stems(word) & names) for text in texts)
    shared = np.array([len(words & _stems(piece.text)) / len(words) for piece in pieces])
    return [pieces[row] for row in np.argsort(-vectors[1:] @ vectors[0] - 0.3 * shared, kind="stable")[:CHECKED]]


def _alone(piece: Piece) -> str:
    """With its sentence's subject, and without its other parts."""
    whole = piece.sentence.text if piece.sentence else piece.text
    return revising.without(whole, [part for part in revising.parts_of(whole) if part != piece.text]) or whole


def _with_figures(sentence: str, gone: list[str]) -> list[str]:
    """A bare figure belongs to the part before it: "Budget approved, 40k"."""
    gone = list(gone)
    for before, part in pairwise(revising.parts_of(sentence)):
        is_bare = any(map(str.isdigit, part)) and not revising.has_a_verb(part) and f"{before}, {part}" in sentence
        gone += [part] * (is_bare and before in gone and part not in gone and f"{part} and " not in sentence)
    return gone


def _pieces(sentence: ToldSentence) -> list[Piece]:
    return [Piece(part, sentence) for part in revising.parts_of(sentence.text)]


def _subject(piece: Piece) -> str:
    """The words that its sentence opens with, up to the verb."""
    return revising.subject_of(piece.sentence.text if piece.sentence else piece.text)


def _facts(parts: Parts, state: State, names: list[str]) -> list[Piece]:
    """Those of the named entities that came from a table or a triple."""
    view, linker, table = parts.view(state.speaker), replies.linker(parts, state), parts.graph.assertions
    ids = [
        id
        for name in names
        if linker.is_name(name) and (id := parts.graph.entities.find_key(linker.key(name))) is not None
    ]
    triples = [
        triple
        for id in ids
        for some in (view.match(id, None, None), view.match(None, None, id))
        for triple in some[:LOOKED_AT].tolist()
    ]
    found = []
    for triple in dict.fromkeys(map(tuple, triples)):
        rows = view.assertions(triple)
        loose = (
            row
            for row in rows
            if not parts.prose.sentences.get(parts.prose.sentences.whole_of(int(table["about"][row])), state.speaker)
        )
        if any(_may_remove(parts, state, int(table["sequence"][row])) for row in loose):
            found.append(Piece(parts.spoken(fact := parts.graph.fact(triple)), fact=fact))
    return found


def _may_remove(parts: Parts, state: State, entry: int) -> bool:
    return state.is_expert or parts.graph.origins.of(entry).speaker == (state.speaker and state.speaker.name)


def _stems(text: str) -> set[str]:
    return set(phrases.stems_of(text))
