"""Finds the told sentences that answer a question, under whatever names the two use."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from askback.dialogue.parts import Parts
from askback.english import agreement, assertions, deixis, phrases, revising
from askback.graph import Period
from askback.ingest.sentences import Details, ToldSentence
from askback.qa.context import Context
from askback.qa.quoting.answers import QUOTED
from askback.qa.quoting.candidates import Candidate, candidates
from askback.qa.quoting.probability import probability
from askback.values import Speaker

CLOSE = 3.0  # logits: a sentence that is no further behind the best is quoted with it
OPEN = 8.0  # the same, for "Who is Kit?", which any sentence about Kit may answer
MOST_QUOTED = 4
SETTLED = 0.85  # the probability from which no other wording of the question is tried
REWORDINGS = 4
NAMING_WORDS = 12  # in a sentence that may be there to say who someone is

_IDLE = {"know", "tell", "remind", "say", "now", "still", "currently", "please", "again"}


@dataclass
class Recollection:
    sentences: list[ToldSentence] = field(default_factory=list)  # the best first
    probability: float = 0.0
    logits: dict[int, float] = field(default_factory=dict)  # of every sentence that was read


class Recalling:
    def __init__(self, parts: Parts, speaker: Speaker | None, question: str, as_of: float | None) -> None:
        self._parts = parts
        self._speaker = speaker
        self._question = question
        self._me = deixis.speakers_name(speaker.name if speaker else None)
        self._as_of = as_of

    def recollection(self) -> Recollection:
        found = self._candidates(self._question)
        best = self._best(self._question, found)
        for question, bridge in islice(self._rewordings(found), REWORDINGS):
            is_only_the_bridge = bool(bridge) and best.sentences[:1] == bridge
            if best.probability >= SETTLED and not is_only_the_bridge:
                continue
            others = [one for one in self._candidates(question) if self._sentence(one) not in bridge]
            if not bridge and (self._me in question) != (self._me in self._question):
                others = list(filter(self._is_about_oneself, others))
            other = self._best(question, others)
            if other.probability > (QUOTED if is_only_the_bridge else best.probability):
                best = Recollection([*other.sentences, *bridge], other.probability, best.logits)
        return best

    def holds(self, sentence: ToldSentence) -> bool:
        return sentence.details.mode == "asserted" and self._is_timely(sentence)

    def _candidates(self, question: str) -> list[Candidate]:
        found = candidates(self._parts.index, question, self._speaker, ["observation"])
        return [one for one in found if self._is_timely(self._sentence(one))]

    def _is_timely(self, sentence: ToldSentence) -> bool:
        """It was told for the time that is asked about or, if for no time, had been said by then."""
        details = sentence.details
        if not (details.since or details.until):
            return self._as_of is None or self._parts.graph.origins.of(sentence.id).said <= self._as_of
        if self._as_of is None and agreement.is_of_the_past(self._question):
            return True
        return (time.time() if self._as_of is None else self._as_of) in Period(details.since, details.until)

    def _is_about_oneself(self, found: Candidate) -> bool:
        """The asker said it, and not of someone else."""
        asker, subject = (
            self._speaker.name if self._speaker else None,
            revising.subject_of(found.text.rpartition(": ")[2]),
        )
        others = [name for name in phrases.names_in(subject) if name.text != self._me and name.text[0].isupper()]
        return self._parts.graph.origins.of(found.item.id).speaker == asker and not others

    def _best(self, question: str, found: list[Candidate]) -> Recollection:
        logits = {self._sentence(one).id: one.logit for one in found}
        usable = [one for one in found if self._is_asserted(one) or self._asks_after(self._sentence(one))]
        usable = [one for one in usable if not _is_of_anothers(question, one.text)]
        if not usable:
            return Recollection(logits=logits)
        asked = set(phrases.stems_of(question.replace(deixis.TEAM, ""))) - set(phrases.stems_of(self._me)) - _IDLE
        stems = {one.item.id: asked & set(phrases.stems_of(one.wording)) for one in usable}
        is_open = asked <= {stem for name in phrases.names_in(question) for stem in phrases.stems_of(name.text)}
        margin = OPEN if is_open and re.match(r"(?i)(?:who|what)\b|tell", question) else CLOSE
        close = [one for one in usable[:MOST_QUOTED] if one.score > usable[0].score - margin]
        # One that has every word of the question is worth showing, whatever the models make of its notes and dashes.
        chances = [max(probability(one), QUOTED * (stems[one.item.id] == asked != set())) for one in close]
        wanted = [one for one, chance in zip(close, chances, strict=True) if one is usable[0] or chance >= QUOTED]
        missing = asked.difference(*(stems[one.item.id] for one in wanted))
        wanted += [one for one in usable[1:MOST_QUOTED] if missing and missing <= stems[one.item.id]][:1]
        sentences = list(map(self._sentence, wanted))
        listed = self._rest_of_list(question, sentences[0])
        return Recollection(listed or sentences, max(QUOTED * bool(listed), *chances), logits)

    def _is_asserted(self, found: Candidate) -> bool:
        return found.is_asserted and self._sentence(found).details.mode == "asserted"

    def _asks_after(self, sentence: ToldSentence) -> bool:
        """A hope or a rumour answers only a question about one: "Where does Tom hope to go?"."""
        if sentence.details.mode == "asked":
            return False
        cue = set(phrases.stems_of(assertions.cue_of(sentence.text)))
        is_about_one = re.search(
            r"(?i)\b(?:would|could|hop\w+|wants?|wish\w*|plan\w*|consider\w*|think\w*|hear\w*)\b", self._question
        )
        return bool(assertions.hedge_of(self._question) or is_about_one or cue & set(phrases.stems_of(self._question)))

    def _rest_of_list(self, question: str, sentence: ToldSentence) -> list[ToldSentence]:
        """The whole of a list, if the question is about its heading and about none of its items."""
        heading, asked = sentence.details.heading, set(phrases.stems_of(question))
        stems = set(phrases.stems_of(heading))
        others = self._parts.prose.sentences.with_any(stems, self._speaker, 100)
        items = [one for one in reversed(others) if one.details.heading == heading]
        is_singled_out = any(asked & (set(phrases.stems_of(one.text)) - stems) for one in items)
        return items if asked & stems and not is_singled_out else []

    def _sentence(self, found: Candidate) -> ToldSentence:
        told = self._parts.prose.sentences.behind(found.item.id, self._speaker)
        return told or ToldSentence(
            found.item.id, found.wording, found.text, Details()
        )  # an observation that was not read

    def _rewordings(self, found: list[Candidate]) -> Iterator[tuple[str, list[ToldSentence]]]:
        """The question with another name for someone in it, and the sentence that gives that name, if one does."""
        question, me = self._question, self._me
        for sentence in map(self._sentence, found[:3]):
            if bridged := _with_name_from(question, sentence, me):
                yield bridged, [sentence]
        linker = self._parts.prose.linker(self._parts.view(self._speaker), Context(self._speaker))
        for name in phrases.names_in(question):
            for other in linker.other_names(name.text):
                yield question[: name.start] + other + question[name.end :], []
        if me in question:  # "We moved to Leeds" says where I live, and a note need not say whose seat it is
            yield question.replace(me, deixis.TEAM), []
            yield question.replace(f"{me}'s", "the").replace(me, "one"), []
        elif deixis.TEAM in question:
            yield question.replace(f"{deixis.TEAM}'s", "the").replace(deixis.TEAM, me), []


def _is_of_anothers(question: str, sentence: str) -> bool:
    """ "Ann's sister lives in Perth" does not say where Ann lives."""
    subject = revising.subject_of(sentence)
    owner, _, owned = subject.partition("'s ")
    verb, asked = phrases.stems_of(" ".join(sentence[len(subject) :].split()[:1])), phrases.stems_of(question)
    is_own_verb = bool(owned and verb) and re.search(rf"{re.escape(owner)} {re.escape(verb[0])}\b", question)
    return bool(is_own_verb) and set(asked).isdisjoint(phrases.stems_of(owned))


def _with_name_from(question: str, sentence: ToldSentence, me: str) -> str | None:
    """ "Where does Maeve live?", of "Where does Dana's sister live?" and "Dana's sister is Maeve"."""
    if len(sentence.text.split()) > NAMING_WORDS or sentence.details.mode != "asserted":
        return None
    asked = set(phrases.stems_of(question))
    described = re.search(rf"(?:{re.escape(me)}'s|[A-Z]\w+'s|the) ((?:[a-z]+ ?){{1,3}})", question)
    words = described[0].split() if described else []
    for phrase in (" ".join(words[:count]) for count in range(len(words), 1, -1)):
        for name in (name for name in phrases.names_in(sentence.text) if asked.isdisjoint(phrases.stems_of(name.text))):
            link, (one, other) = r"(?:'s name)?,?(?: is)?(?: called| named)? \"?", map(re.escape, (phrase, name.text))
            had = one.replace("'s\\ ", r" has an? (?:\w+ )?", 1)
            if re.search(rf"(?:{one}|{had}){link}{other}|{other}(?: is|,) {one}", sentence.text, re.IGNORECASE):
                return question.replace(phrase, name.text)
    return None
