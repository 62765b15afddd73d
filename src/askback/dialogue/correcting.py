"""Turns in which the user says that an answer, or something that they said, is wrong."""

import re
from dataclasses import dataclass, replace

from askback.dialogue import inbox, listening, replies, targets
from askback.dialogue.amending import Amending, is_like
from askback.dialogue.informing import MAY_ONLY_ASK, Informing
from askback.dialogue.inquiry import wording
from askback.dialogue.listening import Effects
from askback.dialogue.parts import Parts
from askback.dialogue.speaking import Speaking, joined, options
from askback.dialogue.state import Exchange, Removal, State, Waiting
from askback.dialogue.withdrawing import Withdrawing
from askback.english import choices, generation, lexicon, phrases, revising, turns
from askback.english.turns import Meaning
from askback.ingest.sentences import ToldSentence
from askback.qa.context import Choice
from askback.values import Pattern, Question, Reply, Triple

SURE_READING = 0.9  # below it, "that's wrong" may be about how the question was read
_SINCE_CHANGED = re.compile(
    r"\b(?:now|any ?more|no longer|these days|outdated|out of date|changed|moved|new)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Correcting:
    parts: Parts
    state: State
    speak: Speaking
    inform: Informing
    withdraw: Withdrawing

    def object_to(self, exchange: Exchange, move: Meaning) -> Reply:
        """To the last answer, with or without the right one."""
        answer, claims = exchange.answer, self.speak.claims(exchange)
        assert answer is not None
        if move.content and exchange.pair and self.state.may_write and not self.inform.is_sentence(move.content):
            return self.supply(exchange, move.content, f'I had "{answer.text}".')
        if move.content and self.state.may_write and (reply := self._correct_answer(exchange, move, claims)):
            return reply
        if move.content and self.inform.is_sentence(move.content):
            return self.correct(move)
        labels = tuple(map(self.parts.spoken, claims))
        if move.target and (position := choices.picked(move.target, labels)) is not None:
            return self.reject(exchange, [claims[position]], move.content)
        if (
            claims
            and not (move.content or _SINCE_CHANGED.search(move.text))
            and answer.status == "known"
            and exchange.certainty < SURE_READING
            and self.state.may_write
        ):
            labels = (f"That is not so: {generation.ended(answer.text)}", "You misread my question.")
            question = options(f'I took you to be asking: "{exchange.reading}". Which is wrong?', list(labels))
            return self.speak.ask(Waiting("blame", question, claims))
        return self.reject(exchange, claims, move.content, self._fate(move, answer.status))

    def check(self, value: str) -> Reply:
        """A value alone, after an answer, may be a correction, a follow-up or a slip."""
        if not self.state.may_write:
            return Reply(MAY_ONLY_ASK)
        question = Question(None, None, None, f'Should the answer be "{value.rstrip(".")}" instead?', "confirm")
        return self.speak.ask(Waiting("correction", question, retry=value, held_back=value))

    def misread(self, exchange: Exchange) -> Reply:
        """Nothing that is stored was wrong, so nothing changes."""
        if exchange.reading and not exchange.recalled:
            exchange.rejected_readings.append(exchange.reading)
        if exchange.answer and exchange.answer.status != "unknown":
            exchange.rejected.append(str(exchange.answer.value))
        exchange.inquiry, exchange.answer, exchange.pattern, exchange.filed = None, None, None, False
        exchange.reading = None
        return self.speak.answer(exchange, "Sorry.")

    def reject(self, exchange: Exchange, claims: list[Triple], correction: str, fate: str = "denied") -> Reply:
        """Deny or end what the answer claimed, then take the correction or offer the next candidate."""
        state, answer, preface = self.state, exchange.answer, "Sorry."
        assert answer is not None
        claims = claims[: generation.LISTED] if state.may_write else []
        if len(claims) > 1:
            labels = [generation.sentence(self.parts.spoken(claim)) for claim in claims]
            return self.speak.ask(Waiting("culprit", options("Which is wrong?", labels), claims, retry=correction))
        if claims:
            was_a_no = answer.value is False and exchange.pattern == claims[0]
            heard = self.inform.store(Effects(**{"told" if was_a_no else fate: claims}))  # type: ignore[arg-type]
            preface = listening.said_back(self.parts, state, heard)
        elif answer.status != "unknown":
            exchange.rejected.append(str(answer.value))
            if exchange.pair and state.is_expert and not correction:
                preface = joined(preface, inbox.withdraw_answer(self.parts, state, exchange))
        exchange.inquiry, exchange.answer = None, None
        exchange.filed &= answer.status == "unknown"
        if correction and (not isinstance(answer.value, bool) or self.inform.is_sentence(correction)):
            return self.supply(exchange, correction, preface)
        if claims and (isinstance(answer.value, bool) or len(answer.values) > 1):
            return Reply(preface)
        return self.speak.answer(exchange, preface)

    def supply(self, exchange: Exchange, text: str, preface: str = "", *, whole: bool = False) -> Reply:
        """The user gives the answer to their own question: a few words or, if `whole`, any text."""
        if not self.state.may_write:
            return self.speak.answer(exchange, preface)
        if exchange.text is None or (not whole and self.inform.is_sentence(text)):
            return self.inform.after(preface, text)
        value = text if whole else text.rstrip(". ")
        heard = inbox.learn(self.parts, self.state, exchange, value)
        exchange.answer, exchange.is_open = None, False
        if heard.noted.facts or heard.noted.kept:
            return self.speak.acknowledge(heard, preface)
        waits = "" if self.state.is_expert else "Others will see it once an expert confirms it."
        return Reply(joined(preface, generation.ended(f'Noted: the answer is "{value}"'), waits))

    def correct(self, move: Meaning) -> Reply:
        """Something that the user said earlier."""
        if not self.state.may_write:
            return Reply(MAY_ONLY_ASK)
        target = targets.resolved(self.parts, self.state, move.target) if move.target else ""
        if not self.inform.is_sentence(move.content):
            is_unframed = move.content.strip(".") == move.text.strip(".") and len(move.text.split()) > 3
            return self.inform.statement(move.text) if is_unframed else self._correct_value(move, target)
        new = targets.resolved(self.parts, self.state, move.content)
        if revising.is_negative(new) and (removal := self._denied_by(new)):
            return self.withdraw.remove(removal, Effects(self.inform.read(move.content)))
        for old in self._likeliest(f"{new} {target}"):
            if revised := self._amending(move).as_corrected(old.text, new, move.target):
                return self._revise(old, revised, move, new)
        if move.act == "take back":
            return self._after_taking_back(move)
        return self.inform.statement(move.text, may_object=True)

    def swap(self, move: Meaning) -> Reply:
        """ "The other way round", of the last answer or else the last statement."""
        if not self.state.may_write:
            return Reply(MAY_ONLY_ASK)
        exchange, written = self.state.exchange, self.state.written
        is_of_answer = exchange is not None and exchange.answer is not None
        ids = exchange.sentences if exchange and is_of_answer else written.sentences if written else []
        last = targets.removable(self.parts, self.state, ids)
        if len(last) == 1 and (revised := revising.swapped(last[0].text)):
            return self._revise(last[0], revised, move)
        if exchange and is_of_answer:
            return self.object_to(exchange, Meaning("wrong", move.text))
        return Reply(
            "I cannot tell which two things to swap, so I have changed nothing. Please say the whole sentence."
        )

    def _after_taking_back(self, move: Meaning) -> Reply:
        """What follows "scratch that" is stored if it has something of its own to say: not "it was a test"."""
        reply = self.withdraw.take_back(move)
        is_a_comment = re.match(r"(?i)it\b|that\b|i was\b", move.content) and not revising.has_a_value(
            move.content.lower()[:1] + move.content[1:]
        )
        is_its_own = self.inform.is_sentence(move.content) and not is_a_comment
        return self.inform.after(reply.text, move.content) if is_its_own and not reply.question else reply

    def _correct_value(self, move: Meaning, target: str) -> Reply:
        written = self.state.written
        last = targets.removable(self.parts, self.state, reversed(written.sentences if written else []))
        having = [
            one
            for one in targets.near(self.parts, self.state, target)
            if target and revising.place_of(move.target, one.text)
        ]
        for one in having[:1] if is_like(move.target, move.content) else []:
            if revised := self._amending(move).with_value(one.text, move.content, move.target):
                return self._revise(one, revised, move)
        groups, is_sure = targets.matching(self.parts, self.state, target) if target else ([], False)
        for piece in groups[0] if is_sure and groups else []:
            if piece.sentence and (revised := self._amending(move).with_value(piece.text, move.content, keep=target)):
                return self._revise(piece.sentence, piece.sentence.text.replace(piece.text, revised), move)
            if piece.fact and len(groups[0]) == 1:
                return self._replace_fact(piece.fact, move)
        if target and not groups and not having:  # "Set my birthday to 4 May" corrects nothing that is stored
            return self.inform.statement(move.text)
        last = self._spoken_of(move) or last or targets.removable(self.parts, self.state, self.state.said[-1:])
        if found := self._amending(move).best_fit([one.text for one in last], move.content):
            return self._revise(last[found[0]], found[1], move)
        if not last and written and len(written.told) == 1:
            return self._replace_fact(written.told[0], move)
        if move.act == "take back":
            return self._after_taking_back(move)
        is_whole = not last or revising.has_a_verb(move.content)
        return self.inform.statement(move.text, may_object=not last) if is_whole else self._keep_beside(last[0], move)

    def _correct_answer(self, exchange: Exchange, move: Meaning, claims: list[Triple]) -> Reply | None:
        answer = exchange.answer
        assert answer is not None
        sentences = targets.removable(self.parts, self.state, exchange.sentences)
        is_sentence = self.inform.is_sentence(move.content)
        new = targets.resolved(self.parts, self.state, move.content) if is_sentence else move.content
        is_one_value = answer.status == "known" and len(answer.values) == 1 and isinstance(answer.value, str)
        wrong = move.target or (str(answer.value) if is_one_value else "")
        for old in sentences if move.target or len(answer.values) == 1 else []:
            revised = (
                self._amending(move).as_corrected(old.text, new, wrong, exchange.text or "")
                if is_sentence
                else self._amending(move).with_value(old.text, new, wrong, exchange.text or "")
            )
            if revised and not revising.is_negative(new):
                return self._revise(old, revised, move, new)
        if sentences and not is_sentence and not claims:
            return self._keep_beside(sentences[0], move)
        asked = set(phrases.stems_of(exchange.text or ""))
        if not is_sentence or len(asked & set(phrases.stems_of(new))) < min(2, len(asked)):
            return None
        if exchange.pair:
            return self.supply(exchange, move.content, whole=True)
        if (
            len(claims) != 1
            or (answer.value is False and answer.status == "known")
            or (wrong and wrong in new and not revising.is_negative(new))
        ):
            return None
        effects = Effects(self.inform.read(move.content), **{self._fate(move, answer.status): claims})  # type: ignore[arg-type]
        return self.speak.acknowledge(self.inform.store(effects))

    def _revise(self, old: ToldSentence, revised: str, move: Meaning, new: str = "") -> Reply:
        """What was never so is retracted and denied. What has only changed stays in the history."""
        has_more = len(set(phrases.stems_of(new)) - set(phrases.stems_of(revised))) > 2
        more = self.inform.read(move.content) if has_more else []
        name = replies.linker(self.parts, self.state).name
        gone = [
            fact
            for fact in self.parts.prose.sentences.facts_of(old)
            if not all(revising.place_of(name(end), revised) for end in fact[::2])
        ]
        is_news = self._fate(move) == "ended"
        if is_news and gone:  # the old sentence stays, so only the part that has changed is news
            news = revising.without(revised, revising.parts_of(old.text)) or revised
            remarks = listening.as_typed(self.inform.read(news), move.text)
            return self.speak.acknowledge(self.inform.store(Effects(remarks + more, ended=[*gone])))
        remarks = listening.as_typed(self.inform.read(revised), move.text)
        effects = Effects(remarks + more) if is_news else Effects(more, restated={old.id: remarks})
        heard = self.inform.store(replace(effects, denied=[*gone], retracted=[old.id], removed=f'"{old.text}"'))
        self.speak.acknowledge(heard, asks=False)
        return Reply(f'I have replaced "{old.text}" with "{revised}"' + "." * (not revised.endswith(".")))

    def _replace_fact(self, fact: Triple, move: Meaning) -> Reply:
        new = replies.facts_of(self.parts, self.state, move.content, Pattern(fact[0], fact[1]))
        if isinstance(new, Choice) or not new:
            asked = wording.question(self.parts.graph, Pattern(fact[0], fact[1]), "value")
            return self.inform.reply(Waiting("curiosity", asked), Meaning("value", move.text, move.content))
        return self.speak.acknowledge(self.inform.store(Effects(told=new, **{self._fate(move): [fact]})))  # type: ignore[arg-type]

    def _keep_beside(self, old: ToldSentence, move: Meaning) -> Reply:
        """It is not plain what the correction replaces, so both are kept, and given together from now on."""
        [remark, *_] = self.inform.read(move.text)
        wording = f'Correction to "{old.text}": {move.text}'
        details = replace(remark.details, mode="asserted", is_objection=True)
        self.speak.acknowledge(
            self.inform.store(
                Effects([replace(remark, typed=move.text, wording=wording, details=details, clauses=())])
            ),
            asks=False,
        )
        return Reply(
            f'I cannot tell what "{move.content}" replaces in "{old.text}", so I have kept both. '
            "To settle it, say the whole sentence."
        )

    def _amending(self, move: Meaning) -> Amending:
        turn = move.text
        for span in filter(None, (move.target, move.content)):
            turn = turn.replace(span, targets.resolved(self.parts, self.state, span))
        return Amending(turn)

    def _spoken_of(self, move: Meaning) -> list[ToldSentence]:
        """Those that a correction names in passing: "I gave you the wrong locker, it's 181"."""
        words = turns.TOKEN.findall(move.text.replace(move.content, " "))
        frame = " ".join(word for word in words if lexicon.is_noun(word) or not turns.is_framing(word))
        stems = set(phrases.stems_of(frame))
        return [one for one in self._likeliest(frame) if stems & set(phrases.stems_of(one.text))] if stems else []

    def _likeliest(self, text: str) -> list[ToldSentence]:
        """Those that share the most words with a text, and of those the newest, first."""
        stems = set(phrases.stems_of(text))
        return sorted(
            targets.near(self.parts, self.state, text), key=lambda one: -len(stems & set(phrases.stems_of(one.text)))
        )[:3]

    def _denied_by(self, negative: str) -> Removal | None:
        """What the user said in this conversation and now says is not so."""
        stems = set(phrases.stems_of(revising.parts_of(negative)[0])) - {"never", "longer"}
        groups, is_sure = targets.matching(
            self.parts,
            self.state,
            " ".join(word for word in revising.parts_of(negative)[0].split() if set(phrases.stems_of(word)) & stems),
        )
        pieces = [
            one
            for one in (groups[0] if groups and is_sure else [])
            if one.sentence and stems <= set(phrases.stems_of(one.sentence.text))
        ]
        is_positive = not any(revising.is_negative(piece.text) for piece in pieces)
        return (
            targets.removal(pieces)
            if pieces and is_positive and len(stems) > 1 and not _SINCE_CHANGED.search(negative)
            else None
        )

    @staticmethod
    def _fate(move: Meaning, status: str = "known") -> str:
        return "ended" if status == "known" and _SINCE_CHANGED.search(move.text) else "denied"
