"""Finds the newer sentences that bear on the grounds of an answer."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from math import sqrt
from typing import NamedTuple

from askback.dialogue.inquiry import wording
from askback.dialogue.parts import Parts
from askback.english import deixis, generation, phrases, relations, revising, supersession
from askback.english.supersession import Chances
from askback.english.times import is_time
from askback.ingest.sentences import Details, ToldSentence
from askback.values import Answer, Speaker, Triple

FEW = 12  # facts. Of an answer with more, only those whose own ends have been spoken of are checked
NEWEST, NEAREST = 40, 20  # sentences that are weighed against a ground: with each of its words, and in meaning
# The odds from which a newer sentence is shown: if what it does is open, if it gave plain facts or ended some, and if
# it says the like of someone else. Among many sentences they are raised, or one would reach them by chance.
ODDS_IF_OPEN, ODDS_IF_PLAIN, ODDS_IF_OF_OTHERS = 0.06, 0.4, 1.2
SURE_ODDS = 0.55  # low, since the network learnt from pairs of which most have nothing to do with each other
WHOLE_WORDS, MOST_READINGS = 7, 12  # a longer sentence is also weighed part by part

_IN_DOUBT = re.compile(r"(?i)\b(?:he|she|it|they) \(([^()]+ or [^()]+)\)")  # "She (Ann or Mia)"
_REPLACED, _ENDED, _DISPUTED = Chances(0, 0, 1, 0), Chances(0, 0, 0, 1), Chances(0.7, 0, 0.3, 0)


class Ground(NamedTuple):
    sentence: ToldSentence  # or a fact, a pair or a passage in the form of one
    claim: str  # what the answer takes from it
    fact: Triple | None = None
    words: tuple[str, ...] = ()  # in a long answer, what sets it apart from the others


class Update(NamedTuple):
    newer: ToldSentence
    ground: Ground
    chances: Chances
    is_sure: bool = False  # that it overturns the ground


class Bearing:
    def __init__(self, parts: Parts, speaker: Speaker | None) -> None:
        self._parts = parts
        self._speaker = speaker
        self._sentences = parts.prose.sentences
        self._view = parts.view(speaker)

    def grounds_of(self, found: Answer) -> list[Ground]:
        """Each of its facts, with the sentence that last told it."""
        facts = list(dict.fromkeys(fact for evidence in found.evidence for fact in evidence.facts))
        apart = (
            self._spoken_of([*facts, *self._uncited(found, facts)]) if len(facts) > FEW else dict.fromkeys(facts, ())
        )
        table, grounds = self._parts.graph.assertions, []
        for fact, words in apart.items():
            ids = self._view.ids(fact)
            for row in sorted(self._view.assertions(ids).tolist())[-1:] if ids else []:  # type: ignore[arg-type]
                told = self._sentences.get(self._sentences.whole_of(int(table["about"][row])), self._speaker)
                claim = generation.sentence(self._parts.spoken(fact, holds=bool(table["holds"][row])))
                grounds.append(Ground(told or as_sentence(int(table["sequence"][row]), claim), claim, fact, words))
        return grounds

    def updates(self, grounds: list[Ground]) -> list[Update]:
        """Newest first."""
        later = [(ground, *self._later(ground)) for ground in grounds]
        caution = sqrt(sum(len(others) for *_, others in later))
        found = (update for one in later for update in self._updates(*one, caution))
        return sorted(found, key=lambda update: self._time(update.newer), reverse=True)

    def _uncited(self, found: Answer, facts: Sequence[Triple]) -> Iterator[Triple]:
        """A long list cites only its first rows. These are the like facts of its other values."""
        graph, relations = self._parts.graph, {relation for _, relation, _ in facts}
        for value in map(str, found.values[len(found.evidence) :]):
            for id in graph.entities.named(value) if self._sentences.has_all(phrases.stems_of(value)) else ():
                for some in (self._view.match(id, None, None), self._view.match(None, None, id)):
                    yield from (fact for fact in graph.facts(some[:NEWEST]) if fact.relation in relations)

    def _spoken_of(self, facts: list[Triple]) -> dict[Triple, tuple[str, ...]]:
        """The first fact stands for what they have in common: "Volta has closed"."""
        counts, found = Counter(end for fact in facts for end in fact[::2]), {facts[0]: tuple[str, ...]()}
        for fact in facts[1:]:
            words = tuple(
                phrases.stems_of(wording.entity_name(self._parts.graph, min(fact[::2], key=counts.__getitem__)))
            )
            if self._sentences.has_all(words[:1]):
                found[fact] = words
        return found

    def _updates(
        self, ground: Ground, following: list[ToldSentence], later: list[ToldSentence], caution: float
    ) -> Iterator[Update]:
        overturning = self._sentences.overturned_by(self._view, ground.sentence)
        if ground.fact is None:  # a fact that still holds was not what they ended
            sure = filter(None, (self._sentences.get(id, self._speaker) for id in overturning))
            yield from (
                Update(one, ground, _REPLACED if self._sentences.facts_of(one) else _ENDED, True) for one in sure
            )
        for one in (one for one in later if one.id not in overturning and not self._is_another_sort(ground, one)):
            chances, odds = self._chances(ground, one), self._least_odds(ground, one) * caution
            if chances.leaves * odds <= 1 - chances.leaves and not self._is_settled(ground, one):
                yield Update(one, ground, chances, chances.overturns >= SURE_ODDS * caution * (1 - chances.overturns))
            elif one.details.is_objection and one in following and not self._takes_away(one):
                yield Update(one, ground, _DISPUTED)

    def _later(self, ground: Ground) -> tuple[list[ToldSentence], list[ToldSentence]]:
        """The sentences of its speaker's next turn, and all the newer ones that are worth weighing."""
        older, sentences = ground.sentence, self._sentences
        following = sentences.following(older, self._speaker) if older.typed else []
        words = ground.words or phrases.stems_of(f"{ground.claim} {deixis.TEAM}")
        found = [*following * (not ground.words), *sentences.with_any(words, self._speaker, NEWEST)]
        if len(found) >= NEWEST and not ground.words:  # the newest may not reach back far enough
            near = self._parts.index.query(ground.claim, self._speaker, ["observation"], NEAREST).matches
            found += filter(None, (sentences.behind(match.item.id, self._speaker) for match in near))
        return following, [
            one
            for one in {one.id: one for one in found}.values()
            if self._time(one) > self._time(older) and not one.details.is_heading
            if one.details.mode == "asserted" or one.details.is_objection
            if not self._is_said_with(older, one)
        ]

    def _is_said_with(self, older: ToldSentence, newer: ToldSentence) -> bool:
        """The items of one list are not each other's news."""
        of = self._parts.graph.origins.of
        is_listed = not older.details.observation and older.details.heading == newer.details.heading != ""
        return is_listed and of(older.id) == of(newer.id)

    def _chances(self, ground: Ground, newer: ToldSentence) -> Chances:
        claim, text = (re.sub(r" \([^)]*\d{4}\)", "", one) for one in (ground.claim, newer.text))
        if doubt := _IN_DOUBT.search(text):  # at worst, it is about the first of them that the claim names
            names = sorted(re.split(", | or ", doubt[1]), key=lambda name: claim.find(name) % (len(claim) + 1))
            text = text.replace(doubt[0], names[0])
        sayer = deixis.speakers_name(self._parts.graph.origins.of(newer.id).speaker)
        if sayer in claim and sayer not in text:  # "We have moved" says where I live, and "I cancelled it" what we use
            text = re.sub(rf"(?i){deixis.TEAM}", lambda _: sayer, text)
        elif deixis.TEAM in claim.lower() and deixis.TEAM not in text.lower():
            text = text.replace(sayer, deixis.TEAM)
        readings = dict.fromkeys(islice(_readings(text), MOST_READINGS))
        found = min((supersession.chances(claim, one) for one in readings), key=lambda chances: chances.leaves)
        # "Bo left Volta" may not end Ann's work there, though "Bo took over" may replace it.
        return found._replace(leaves=found.leaves + found.ends, ends=0) if _are_of_strangers(claim, text) else found

    def _least_odds(self, ground: Ground, newer: ToldSentence) -> float:
        facts = self._sentences.facts_of(newer)
        if _are_of_strangers(ground.claim, newer.text):
            is_alike = ground.fact and ground.fact[1] in (fact.relation for fact in facts)
            return ODDS_IF_OF_OTHERS if is_alike else ODDS_IF_PLAIN
        is_understood = self._takes_away(newer) or (facts and not any(relations.is_past(one.relation) for one in facts))
        return ODDS_IF_PLAIN if is_understood or (ground.fact and relations.is_past(ground.fact[1])) else ODDS_IF_OPEN

    def _takes_away(self, sentence: ToldSentence) -> bool:
        """Whether it ended or denied a fact, so that it is known what it was aimed at."""
        return len(self._sentences.rows_of(sentence)) > len(self._sentences.facts_of(sentence))

    def _is_another_sort(self, ground: Ground, newer: ToldSentence) -> bool:
        """All that it adds is a time beside a place, or a place beside a time: "born in Rome", "born in 1990"."""
        facts = self._sentences.facts_of(newer)
        if ground.fact is None or not facts or any(is_time(one.object) == is_time(ground.fact[2]) for one in facts):
            return False
        known = phrases.stems_of(" ".join([ground.claim, *(one.object for one in facts)]))
        return set(phrases.stems_of(newer.text)) <= set(known)

    def _is_settled(self, ground: Ground, newer: ToldSentence) -> bool:
        """It gave the same relation a value, and another fact than this one was ended for it."""
        ids = ground.fact and self._view.ids(ground.fact)
        if (
            not ids
            or ground.fact is None
            or ground.fact[1] not in (fact[1] for fact in self._sentences.facts_of(newer))
        ):
            return False
        ended = self._view.ended(ids[0], ids[1], None) + self._view.ended(None, ids[1], ids[2])
        return any(period.end >= self._time(newer)[0] - 1e-3 for _, period in ended)

    def _time(self, sentence: ToldSentence) -> tuple[float, int]:
        return self._parts.graph.origins.of(sentence.id).said, sentence.id


def ground_in(sentence: ToldSentence, question: str) -> Ground:
    """Of a sentence with several parts, a question is about those that have most of its words."""
    text = sentence.text[: supersession.LONGEST]
    asked = set(phrases.stems_of(question)) - set(phrases.stems_of(revising.subject_of(text)))
    shared = {part: len(asked.intersection(phrases.stems_of(part))) for part in revising.parts_of(text)}
    most = max(shared.values(), default=0)
    others = [part for part, count in shared.items() if count < most]
    return Ground(sentence, revising.without(text, others) if others else text)


def _readings(text: str) -> Iterator[str]:
    """The whole of it and, since one piece of news among several is easily lost, each part with its subject."""
    yield text
    for sentence in re.split(r"(?<=[a-z]{3}[.!?]) (?=[A-Z])", text):
        yield sentence
        parts = revising.parts_of(sentence)[:MOST_READINGS] if len(sentence.split()) > WHOLE_WORDS else []
        alone = (revising.without(sentence, [other for other in parts if other != part]) for part in parts)
        yield from (one for one in alone if len(one.split()) > 2)


def _are_of_strangers(one: str, other: str) -> bool:
    """Whether each opens with a name that the other lacks."""
    openers = ([name.text for name in phrases.names_in(text)[:1] if not name.start] for text in (one, other))
    return all(names and names[0] not in text for names, text in zip(openers, (other, one), strict=True))


def as_sentence(id: int, text: str) -> ToldSentence:
    return ToldSentence(id, text, "", Details())
