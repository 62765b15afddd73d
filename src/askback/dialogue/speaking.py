"""askback's side of a turn: an answer or an acknowledgement, and perhaps one question."""

from dataclasses import replace

from askback.dialogue import answering, inbox, listening
from askback.dialogue.inquiry import wording
from askback.dialogue.listening import Heard
from askback.dialogue.parts import Parts
from askback.dialogue.state import Exchange, State, Waiting
from askback.english import generation
from askback.qa.context import Choice
from askback.values import Answer, Pattern, Question, Reply, Triple

TURNS_BETWEEN_ASIDES = 5
TOPICS = 6


class Speaking:
    def __init__(self, parts: Parts, state: State) -> None:
        self._parts = parts
        self._state = state

    def answer(self, exchange: Exchange, preface: str = "") -> Reply:
        self._state.exchange = exchange
        found = answering.answer(self._parts, self._state, exchange)
        if isinstance(found, Choice):
            if found.sort == "question" or (found.sort == "relation" and not self._state.chatty):
                inbox.file(self._parts, self._state, exchange)
            reply = self.choose(found, exchange.text or "", preface=preface)
            assert reply.question is not None
            text = _joined("I don't know." * exchange.filed, reply.question.text)
            return replace(reply, answer=Answer("unknown", text, questions=[reply.question]))
        return self.present(exchange, found, preface)

    def present(self, exchange: Exchange, answer: Answer, preface: str = "") -> Reply:
        state = self._state
        is_repeated = preface.startswith("Noted: ") and preface.removeprefix("Noted: ") in answer.text
        exchange.answer, text = answer, preface if is_repeated else _joined(preface, answer.text)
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
            return Reply(_joined(text, "I have put the question to the experts." * exchange.filed), answer)
        if answer.status == "inferred" and state.may_write and (facts := self.claims(exchange)) and answer.value:
            return self.ask(Waiting("verdict", Question(*facts[0], "Am I right?", "confirm"), facts), text, answer)
        aside = self._aside()
        return self.ask(aside, text, answer) if aside else Reply(text, answer)

    def acknowledge(self, heard: Heard, preface: str = "") -> Reply:
        """Say what was stored. A second value of a single-valued relation is kept, and asked about."""
        if self._state.exchange:
            self._state.exchange.answer = None  # "why?" and "that's wrong" no longer mean it
        self._state.topics = _ends(heard.told + heard.denied) or self._state.topics
        text = _joined(preface, listening.noted(self._parts, self._state, heard))
        text = _joined(text, *(f"But: {rejection.reason}" for rejection in heard.report.rejected[:1]))
        old: list[Triple] = next(([*conflict.others] for conflict in heard.report.conflicts if conflict.others), [])
        if not old or not self._state.chatty:
            return Reply(text)
        return self._ask_if_replaced(old, text)

    def as_correction(self, reply: Reply) -> Reply:
        """After "Actually, Omar lives in Giza", ask whether that ends where he was said to live."""
        written, view = self._state.written, self._parts.view(self._state.speaker)
        if reply.question or written is None or not written.is_fresh or len(written.told) != 1:
            return reply
        if (ids := view.ids(written.told[0])) is None:
            return reply
        others = view.match(ids[0], ids[1], None)
        old: list[Triple] = [*view.graph.facts(others[others[:, 2] != ids[2]])]
        return self._ask_if_replaced(old, reply.text) if len(old) == 1 else reply

    def _ask_if_replaced(self, old: list[Triple], preface: str) -> Reply:
        before = generation.join(listening.spoken(self._parts, old))
        question = Question(None, None, None, f"I had that {before}. Does the new fact replace that?", "confirm")
        return self.ask(Waiting("replace", question, old), preface)

    def choose(self, choice: Choice, retry: str, interrupted: Waiting | None = None, preface: str = "") -> Reply:
        question = options(choice.text, list(choice.options))
        return self.ask(Waiting("choice", question, [], choice, retry, interrupted), preface)

    def ask_back(self, exchange: Exchange, answer: Answer, preface: str) -> Reply:
        question = answer.questions[0]
        if (
            self._state.chatty
            and question.pattern == exchange.pattern
            and None in question.pattern
            and preface.endswith(answer.text)
        ):
            question = replace(question, text="If you know, tell me.")  # not the user's own question, word for word
        return self.ask(Waiting("inquiry", question), preface, answer)

    def be_curious(self) -> Reply:
        question = self._parts.machine.best_question(self._state.speaker) if self._state.may_write else None
        return self.ask(Waiting("curiosity", question)) if question else Reply("I have nothing to ask just now.")

    def ask(self, waiting: Waiting, preface: str = "", answer: Answer | None = None) -> Reply:
        self._state.waiting = waiting
        return Reply(_joined(preface, waiting.question.text), answer, waiting.question)

    def explain(self) -> Reply:
        answer = self._state.exchange.answer if self._state.exchange else None
        if answer is None or not answer.evidence:
            return Reply("I have nothing to go on yet." if answer else "Ask me something first, and I will say why.")
        lines = ["Because I was told so:" if answer.status == "known" else "It is a guess, from these:"]
        for evidence in answer.evidence[: generation.LISTED]:
            lines.append(
                f"- {generation.sentence(evidence.text)}{f' (from {evidence.source})' if evidence.source else ''}"
            )
        return Reply("\n".join(lines), answer)

    def claims(self, exchange: Exchange) -> list[Triple]:
        """The facts that the last answer stands or falls by."""
        answer, pattern = exchange.answer, exchange.pattern
        if answer is None or answer.status == "unknown" or exchange.recalled or exchange.negated:
            return []
        if answer.status == "known":
            return list(dict.fromkeys(fact for evidence in answer.evidence for fact in evidence.facts))
        if pattern is None:
            return []
        if None not in pattern:
            return [tuple(pattern)]  # type: ignore[list-item]
        candidates = self._parts.inference.predict(self._parts.view(self._state.speaker), pattern, len(answer.values))
        return [candidate.fact for candidate in candidates if candidate.name in answer.values]

    def _focus_on_answer(self, exchange: Exchange, answer: Answer) -> None:
        stated = [fact for evidence in answer.evidence for fact in evidence.facts] if answer.status == "known" else []
        if exchange.recalled and exchange.text:
            names = {wording.entity_name(self._parts.graph, key): key for key in _ends(stated)}
            exchange.mentions |= {name: key for name, key in names.items() if name in exchange.text}
        asked = [*exchange.mentions.values(), *filter(None, (exchange.pattern or Pattern())[::2])]
        given = self._parts.graph.entities.named(answer.value) if isinstance(answer.value, str) else []
        answers = [self._parts.graph.entities.key(id) for id in given] if len(answer.values) == 1 else []
        self._state.topics = list(dict.fromkeys(asked + answers))[:TOPICS] or self._state.topics

    def _aside(self) -> Waiting | None:
        """Now and then, ask a second person to confirm what a first has said."""
        state, graph = self._state, self._parts.graph
        if state.speaker is None or state.speaker.role in ("reader", "agent") or state.turns < state.quiet_until:
            return None
        own = self._parts.view(state.speaker).overlay
        for triple in graph.awaiting.values():
            pattern = Pattern(*graph.fact(triple))
            if triple not in own and not self._parts.machine.passes.has(state.speaker, pattern):
                state.quiet_until = state.turns + TURNS_BETWEEN_ASIDES
                question = wording.question(graph, pattern, "confirm")
                return Waiting("curiosity", replace(question, text=f"By the way, can you check this? {question.text}"))
        return None


def options(text: str, labels: list[str]) -> Question:
    listed = "".join(f"\n{number}. {label}" for number, label in enumerate(labels, 1))
    is_plain = len(labels) == 1 and labels[0].rstrip("?.") in text
    return Question(None, None, None, text if is_plain else text + listed, "choice", tuple(labels))


def _ends(facts: list) -> list[str]:
    return list(dict.fromkeys(key for fact in facts for key in fact[::2]))[:TOPICS]


def _joined(*texts: str) -> str:
    return " ".join(filter(None, texts))
