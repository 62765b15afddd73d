"""Finds the newer sentences that bear on the grounds of an answer."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product, zip_longest
from typing import NamedTuple

from askback.dialogue.inquiry import wording
from askback.dialogue.parts import Parts
from askback.english import deixis, generation, lexicon, literals, phrases, relations, revising
from askback.graph import codes
from askback.ingest import readings
from askback.ingest.readings import Chances
from askback.ingest.sentences import Details, ToldSentence
from askback.qa import relation_linking
from askback.values import Answer, Speaker, Triple

FEW = 12  # facts. Of an answer with more, only those whose own ends have been spoken of are checked
NEWEST, NEAREST = 3, 60  # sentences that are looked at for a ground: with each of its words, and in meaning
MOST_CHECKED, LEAST_CHECKED = 16, 3  # of those, how many the matcher reads: for an answer, and for each ground
ADDS, SURE = 0.7, 0.9  # the chances from which one is shown as adding to a ground, and is taken to overturn it
WHOLE_WORDS, MOST_READINGS = 20, 4  # a longer one is read sentence by sentence
LONGEST = 500  # characters of a ground
LISTED = 40  # facts of one value of a long list

_IN_DOUBT = re.compile(r"(?i)\b(?:he|she|it|they) \(([^()]+ or [^()]+)\)")  # "She (Ann or Mia)"
_BESIDES = re.compile(r"\b(?:also|as well|too\W*$)")
_BY_SO_MUCH = re.compile(r"\b(?:gain|los[et]|put on|gr[eo]w|drop|r[io]se|f[ae]ll|[di][en]creas)\w* (?:by |another )?\d")
_REPLACED, _ENDED, _DISPUTED = Chances(0, 1, 0), Chances(0, 0, 1), Chances(0, 0.3, 0)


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
        most = max(LEAST_CHECKED, MOST_CHECKED // max(1, len(grounds)))
        found = (update for ground in grounds for update in self._updates(ground, most))
        return sorted(found, key=lambda update: self._time(update.newer), reverse=True)

    def _uncited(self, found: Answer, facts: Sequence[Triple]) -> Iterator[Triple]:
        """A long list cites only its first rows. These are the like facts of its other values."""
        graph, relations = self._parts.graph, {relation for _, relation, _ in facts}
        for value in map(str, found.values[len(found.evidence) :]):
            for id in graph.entities.named(value) if self._sentences.has_all(phrases.stems_of(value)) else ():
                for some in (self._view.match(id, None, None), self._view.match(None, None, id)):
                    yield from (fact for fact in graph.facts(some[:LISTED]) if fact.relation in relations)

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

    def _updates(self, ground: Ground, most: int) -> Iterator[Update]:
        overturning = self._sentences.overturned_by(self._view, ground.sentence)
        if ground.fact is None:  # a fact that still holds was not what they ended
            sure = filter(None, (self._sentences.get(id, self._speaker) for id in overturning))
            yield from (
                Update(one, ground, _REPLACED if self._sentences.facts_of(one) else _ENDED, True) for one in sure
            )
        following, later = self._later(ground)
        unread = (one for one in later if one.id not in overturning)
        for one in islice((one for one in unread if one in following or not self._is_apart(ground, one)), most):
            chances = self._chances(ground, one)
            bears = chances.overturns >= readings.MAY_OUTDATE or chances.adds >= ADDS
            is_beside = (test(ground, one) for test in (self._is_settled, self._is_of_others, self._only_dates))
            if bears and not any(is_beside):
                yield Update(one, ground, chances, chances.overturns >= SURE)
            elif one.details.is_objection and one in following and not self._takes_away(one):
                yield Update(one, ground, _DISPUTED)

    def _later(self, ground: Ground) -> tuple[list[ToldSentence], list[ToldSentence]]:
        """The sentences of its speaker's next turn, and all the newer ones that are worth weighing, the best first."""
        older, sentences = ground.sentence, self._sentences

        def is_news(one: ToldSentence) -> bool:
            is_asserted = one.details.mode == "asserted" or one.details.is_objection
            is_later = self._time(one) > self._time(older) and not self._is_said_with(older, one)
            is_a_name = bool(one.details.aliases) and not sentences.rows_of(one)
            return is_later and is_asserted and not one.details.is_heading and not is_a_name

        following = sentences.following(older, self._speaker) if older.typed and not ground.words else []
        words = ground.words or phrases.stems_of(" ".join([ground.claim, deixis.TEAM, *self._descriptions(ground)]))
        newest, near = sentences.with_any(words, self._speaker, NEAREST if ground.words else NEWEST), []
        if not ground.words and any(map(is_news, [*following, *newest])):
            matches = self._parts.index.query(ground.claim, self._speaker, ["observation"], NEAREST).matches
            near = list(filter(None, (sentences.behind(match.item.id, self._speaker) for match in matches)))
        lists = (filter(is_news, some) for some in (near, newest, following))
        return following, list({one.id: one for rank in zip_longest(*lists) for one in rank if one}.values())

    def _descriptions(self, ground: Ground) -> dict[str, str]:
        """What else its subject may be called, such as "Dana's wife", with its name."""
        graph, ids = self._parts.graph, ground.fact and self._view.ids(ground.fact)
        facts = graph.facts(self._view.match(None, None, ids[0])[:LISTED]) if ids else []
        return {
            f"{wording.entity_name(graph, owner)}'s {role}": wording.entity_name(graph, one)
            for owner, role, one in facts
            if role in lexicon.PERSON_NOUNS
        }

    def _is_apart(self, ground: Ground, newer: ToldSentence) -> bool:
        """Both are wholly understood and link names, and no name of one is a part of the other's. It needs no model."""
        if not ground.fact or not (facts := self._sentences.facts_of(newer)) or self._takes_away(newer):
            return False
        ours, theirs = (
            [wording.entity_name(self._parts.graph, end) for fact in some for end in fact[::2]]
            for some in ([ground.fact], facts)
        )
        pairs = product(*([set(phrases.stems_of(name)) for name in some] for some in (ours, theirs)))
        is_shared = any(one <= other or other <= one for one, other in pairs)
        return not is_shared and all(name[:1].isupper() for name in ours + theirs)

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
        for description, name in self._descriptions(ground).items():
            text = text if name in text else text.replace(description, name)
        sayer = deixis.speakers_name(self._parts.graph.origins.of(newer.id).speaker)
        if sayer in claim and sayer not in text:  # "We have moved" says where I live, and "I cancelled it" what we use
            text = re.sub(rf"(?i){deixis.TEAM}", lambda _: sayer, text)
        elif deixis.TEAM in claim.lower() and deixis.TEAM not in text.lower():
            text = text.replace(sayer, deixis.TEAM)
        found = max((readings.change_of(claim, one) for one in islice(_readings(text), MOST_READINGS)), key=sum)
        if found.overturns > found.ends and _BESIDES.search(text) and self._adds_a_value(ground, newer):
            return Chances(found.overturns, 0, 0)
        return _DISPUTED if found.overturns < readings.MAY_OUTDATE and _shifts_a_figure(ground, text) else found

    def _adds_a_value(self, ground: Ground, newer: ToldSentence) -> bool:
        told = self._sentences.facts_of(newer)
        return any(ground.fact and fact[:2] == ground.fact[:2] for fact in told) and not self._takes_away(newer)

    def _takes_away(self, sentence: ToldSentence) -> bool:
        """Whether it ended or denied a fact, so that it is known what it was aimed at."""
        return len(self._sentences.rows_of(sentence)) > len(self._sentences.facts_of(sentence))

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

    def _only_dates(self, ground: Ground, newer: ToldSentence) -> bool:
        """It says when, in the words in which the ground says where: "born in 1990" leaves "born in Lyon"."""
        told = [fact[:2] for fact in self._sentences.facts_of(newer)]
        return ground.fact is not None and told == [(ground.fact[0], relation_linking.of_years(ground.fact[1]))]

    def _is_of_others(self, ground: Ground, newer: ToldSentence) -> bool:
        """All it does is deny the same of someone else, or name another who did the same deed."""
        graph, claim = self._parts.graph, set(phrases.stems_of(ground.claim))
        said = graph.facts(codes.decode(graph.assertions["code"][self._sentences.rows_of(newer)]))
        told = self._sentences.facts_of(newer)
        return bool(said) and all(
            set(phrases.stems_of(f"{fact.relation} {wording.entity_name(graph, fact.object)}")) <= claim
            and claim.isdisjoint(phrases.stems_of(wording.entity_name(graph, fact.subject)))
            and (fact not in told or relations.is_past(fact.relation))
            for fact in said
        )

    def _time(self, sentence: ToldSentence) -> tuple[float, int]:
        return self._parts.graph.origins.of(sentence.id).said, sentence.id


def ground_in(sentence: ToldSentence, question: str) -> Ground:
    """Of a sentence with several parts, a question is about those that have most of its words."""
    text = sentence.text[:LONGEST]
    asked = set(phrases.stems_of(question)) - set(phrases.stems_of(revising.subject_of(text)))
    shared = {part: len(asked.intersection(phrases.stems_of(part))) for part in revising.parts_of(text)}
    most = max(shared.values(), default=0)
    others = [part for part, count in shared.items() if count < most]
    return Ground(sentence, revising.without(text, others) if others else text)


def _shifts_a_figure(ground: Ground, text: str) -> bool:
    """ "Rex gained 2 kg" bears on what Rex has in kilograms."""
    figure = literals.parse(ground.fact[2]) if ground.fact else None
    has_its_unit = isinstance(figure, literals.Quantity) and figure.unit and figure.unit in text
    return bool(has_its_unit and ground.fact and ground.fact[0] in text and _BY_SO_MUCH.search(text))


def _readings(text: str) -> list[str]:
    """One piece of news among several is easily lost in a long text."""
    return re.split(r"(?<=[a-z]{3}[.!?]) (?=[A-Z])", text) if len(text.split()) > WHOLE_WORDS else [text]


def as_sentence(id: int, text: str) -> ToldSentence:
    return ToldSentence(id, text, "", Details())
