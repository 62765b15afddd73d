"""askback's side of a turn: an answer or an acknowledgement, and perhaps one question."""

import re
from dataclasses import replace

from askback import limits
from askback.dialogue import inbox, listening, questioning, references
from askback.dialogue.inquiry import wording
from askback.dialogue.listening import Heard
from askback.dialogue.parts import Parts
from askback.dialogue.state import Exchange, State, Waiting
from askback.english import deixis, generation
from askback.qa.context import Choice
from askback.values import Answer, Pattern, Question, Reply, Triple

TURNS_BETWEEN_ASIDES = 5
TOPICS = 6


class Speaking:
    def __init__(self, parts: Parts, state: State) -> None:
        self._parts = parts
        self._state = state

    def question(self, text: str, as_of: str | None = None) -> Reply:
        """Answer a question as it was typed, which may lean on the turns before it."""
        whole = references.resolve(self._parts, self._state, text)
        if isinstance(whole, Choice):
            return self.choose(whole, "")
        if isinstance(whole, Answer):
            return Reply(whole.text, whole)
        if whole == text and re.search(r"(?i)\b(?:he|she|him|his|her)\b", text):  # of someone who is in no fact
            me = deixis.speakers_name(self._state.speaker.name if self._state.speaker else None)
            named = deixis.with_antecedents(text, self._state.earlier, me, {})
            whole = text if named.pronoun else named.text
        return replace(self.answer(questioning.exchange_for(self._parts, self._state, whole, as_of)), asked=text)

    def can_answer(self, text: str) -> bool:
        state = replace(self._state, max_questions=0)
        found = questioning.answer(self._parts, state, questioning.exchange_for(self._parts, state, text))
        return isinstance(found, Choice) or found.status != "unknown"

    def taught_answer(self, text: str) -> Answer | None:
        """If a text surely means a question that was taught."""
        if len(text) > limits.QUESTION_CHARACTERS:
            return None
        recall = self._parts.teacher.recall(self._parts.view(self._state.speaker), text, self._state.context())
        return next((match.answer for match in recall.sure if match.question), None)

    def answer(self, exchange: Exchange, preface: str = "") -> Reply:
        self._state.exchange = exchange
        found = questioning.answer(self._parts, self._state, exchange)
        if isinstance(found, Choice):
            if found.sort == "question" or (found.sort != "entity" and not self._state.chatty):
                inbox.file(self._parts, self._state, exchange)
            reply = self.choose(found, exchange.text or "", preface=preface)
            assert reply.question is not None
            text = joined("I don't know." * exchange.filed, reply.question.text)
            return replace(reply, answer=Answer("unknown", text, questions=[reply.question]))
        return self.present(exchange, found, preface)

    def present(self, exchange: Exchange, answer: Answer, preface: str = "") -> Reply:
        state = self._state
        is_repeated = preface.startswith("Noted: ") and preface.removeprefix("Noted: ") in answer.text
        exchange.answer, text = answer, preface if is_repeated else joined(preface, answer.text)
        exchange.turn = state.turns
        exchange.is_open = answer.status == "unknown" or bool(answer.questions)
        if state.written:
            state.written.is_fresh = False
        if answer.status == "unknown":
            inbox.file(self._parts, state, exchange)
        if state.chatty:
            self._focus_on_answer(exchange, answer)
        if answer.questions:
            return self.ask_back(exchange, answer, text)
        if not state.chatty:
            return Reply(text, answer)
        if answer.status == "unknown":
            return Reply(joined(text, "I have put the question to the experts." * exchange.filed), answer)
        if answer.status == "inferred" and state.may_write and (facts := self.claims(exchange)) and answer.value:
            return self.ask(Waiting("verdict", Question(*facts[0], "Am I right?", "confirm"), facts), text, answer)
        aside = self._aside()
        return self.ask(aside, text, answer) if aside else Reply(text, answer)

    def acknowledge(self, heard: Heard, preface: str = "", *, asks: bool = True) -> Reply:
        """Say what was stored. A second value where one is usual is kept, and asked about."""
        if self._state.exchange:
            self._state.exchange.answer = None  # "why?" and "that's wrong" no longer mean it
        self._state.topics = _ends(heard.noted.facts) or self._state.topics
        text = joined(preface, listening.said_back(self._parts, self._state, heard))
        conflicting = (other for conflict in heard.report.conflicts for other in conflict.others)
        old = list(dict.fromkeys([*heard.noted.rivals, *conflicting]))[: generation.LISTED]
        if not old or not asks or not self._state.chatty:
            return Reply(text)
        before = [self._parts.spoken(fact) for fact in old]
        if len(old) > 1:
            return self.ask(
                Waiting(
                    "replace", options("Which does that replace, if any?", list(map(generation.sentence, before))), old
                ),
                text,
            )
        question = Question(None, None, None, f"I had that {before[0]}. Does the new fact replace that?", "confirm")
        return self.ask(Waiting("replace", question, old), text)

    def choose(self, choice: Choice, retry: str, preface: str = "") -> Reply:
        return self.ask(Waiting("choice", options(choice.text, list(choice.options)), [], choice, retry), preface)

    def ask_back(self, exchange: Exchange, answer: Answer, preface: str) -> Reply:
        question = answer.questions[0]
        is_their_own = question.pattern == exchange.pattern and None in question.pattern
        if self._state.chatty and is_their_own and preface.endswith(answer.text):
            question = replace(question, text="If you know, tell me.")  # not the user's own question, word for word
        return self.ask(Waiting("inquiry", question), preface, answer)

    def be_curious(self) -> Reply:
        question = self._parts.machine.best_question(self._state.speaker) if self._state.may_write else None
        return self.ask(Waiting("curiosity", question)) if question else Reply("I have nothing to ask just now.")

    def ask(self, waiting: Waiting, preface: str = "", answer: Answer | None = None) -> Reply:
        self._state.waiting = waiting
        if about := waiting.question.subject or waiting.question.object:
            name = wording.entity_name(self._parts.graph, about)
            self._state.earlier = deixis.Antecedents([name], [name], [], name)
        return Reply(joined(preface, waiting.question.text), answer, waiting.question)

    def explain(self) -> Reply:
        answer = self._state.exchange.answer if self._state.exchange else None
        if answer is None or not answer.evidence:
            return Reply("I have nothing to go on yet." if answer else "Ask me something first, and I will say why.")
        is_told = answer.status in ("known", "quoted")
        lines = ["Because I was told so:" if is_told else "It is a guess, from these:"]
        for evidence in answer.evidence[: generation.LISTED]:
            source = re.split(r"[/\\]", (evidence.source or "").rstrip("/\\"))[-1]  # its path is the server's business
            lines.append(f"- {generation.sentence(evidence.text)}{f' (from {source})' if source else ''}")
        return Reply("\n".join(lines), answer)

    def claims(self, exchange: Exchange) -> list[Triple]:
        """The facts that the last answer stands or falls by."""
        answer, pattern = exchange.answer, exchange.pattern
        is_from_words = exchange.recalled and (exchange.pair or not exchange.sentences)
        if answer is None or answer.status in ("unknown", "quoted") or is_from_words or exchange.negated:
            return []
        if answer.status == "known":
            return list(dict.fromkeys(fact for evidence in answer.evidence for fact in evidence.facts))
        if pattern is None or exchange.recalled:
            return []
        if None not in pattern:
            return [tuple(pattern)]  # type: ignore[list-item]
        candidates = self._parts.inference.predict(self._parts.view(self._state.speaker), pattern, len(answer.values))
        return [candidate.fact for candidate in candidates if candidate.name in answer.values]

    def _focus_on_answer(self, exchange: Exchange, answer: Answer) -> None:
        state, graph = self._state, self._parts.graph
        stated = [fact for evidence in answer.evidence for fact in evidence.facts] if answer.status == "known" else []
        if exchange.recalled and exchange.text:
            names = {wording.entity_name(graph, key): key for key in _ends(stated)}
            exchange.mentions |= {name: key for name, key in names.items() if name in exchange.text}
        asked = [*exchange.mentions.values(), *filter(None, (exchange.pattern or Pattern())[::2])]
        given = graph.entities.named(answer.value) if isinstance(answer.value, str) else []
        answers = [graph.entities.key(id) for id in given] if len(answer.values) == 1 else []
        state.topics = list(dict.fromkeys(asked + answers))[:TOPICS] or state.topics
        said = answer.evidence[0].text if answer.evidence and answer.status != "unknown" else exchange.text
        if exchange.text and said:
            state.earlier.pending = said

    def _aside(self) -> Waiting | None:
        """Now and then, ask a second person to confirm what a first has said."""
        state, graph = self._state, self._parts.graph
        if state.speaker is None or state.speaker.role in ("reader", "agent") or state.turns < state.quiet_until:
            return None
        own = self._parts.view(state.speaker).overlay
        for row, triple in graph.awaiting.items():
            pattern = Pattern(*graph.fact(triple))
            is_plain = graph.assertions["holds"][row] and not graph.assertions["dated"][row]
            if is_plain and triple not in own and not self._parts.machine.passes.has(state.speaker, pattern):
                state.quiet_until = state.turns + TURNS_BETWEEN_ASIDES
                question = wording.question(graph, pattern, "confirm")
                return Waiting("curiosity", replace(question, text=f"By the way, can you check this? {question.text}"))
        return None


def options(text: str, labels: list[str]) -> Question:
    listed = "".join(f"\n{number}. {label}" for number, label in enumerate(labels, 1))
    is_plain = len(labels) == 1 and labels[0].rstrip("?.") in text
    return Question(None, None, None, text if is_plain else text + listed, "choice", tuple(labels))


def joined(*texts: str) -> str:
    return " ".join(filter(None, texts))


def _ends(facts: list) -> list[str]:
    return list(dict.fromkeys(key for fact in facts for key in fact[::2]))[:TOPICS]
