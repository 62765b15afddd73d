"""The dialogue machine: an inquiry and a reply go in, an answer or a question comes out. It never writes."""

from collections.abc import Callable
from dataclasses import replace

from askback.dialogue.inquiry import curiosity, stored
from askback.dialogue.inquiry.engine import Case, Engine
from askback.dialogue.inquiry.passes import Passes
from askback.dialogue.inquiry.peers import Peers
from askback.dialogue.inquiry.policy import Policy
from askback.dialogue.inquiry.state import Action, Bit, Frame, Inquiry, transitions
from askback.graph import View
from askback.ledger import Records
from askback.prediction import Inference
from askback.values import Answer, Pattern, Question, Speaker, Triple


class Machine:
    """Callers hold `records.lock`, after `refresh()`. Make a new one when `records.graph` is replaced."""

    def __init__(self, records: Records, inference: Inference, engine: Engine | None = None) -> None:
        self._records = records
        self._inference = inference
        self._policy = Policy(inference)
        self._engine = engine or self._policy
        self._peers = Peers(records.graph)
        self.passes = Passes(records)

    def advance(self, inquiry: Inquiry, speaker: Speaker | None) -> Answer:
        """Run until there is an answer or a question. While `questions` is not empty, the answer is provisional."""
        view = self._view(speaker)
        if answer := stored.look_up(view, inquiry.pattern):
            inquiry.pending = None
            return answer
        query = self._case(inquiry, inquiry.stack[0], view, speaker)
        if inquiry.pattern.relation is None or inquiry.pattern[::2] == (None, None):
            return stored.nothing(query)
        while len(inquiry.stack) > 1 and not self._run(self._case(inquiry, inquiry.stack[-1], view, speaker)):
            inquiry.stack.pop()
        self._run(query)
        answer = self._engine_for(query).answer(query)
        return replace(answer, questions=[inquiry.pending]) if inquiry.pending else answer

    def hear(self, inquiry: Inquiry, facts: list[Triple], speaker: Speaker | None) -> None:
        """The reply to the last question, already stored. It is empty for "I don't know"."""
        question, inquiry.pending = inquiry.pending, None
        if question is None:
            return
        case = self._case(inquiry, inquiry.stack[-1], self._view(speaker), speaker)
        inquiry.asked.append(question.pattern)
        case.frame.questions += 1
        self._engine_for(case).hear(case, question, facts)
        if case.frame.actions[-1] == Action.ASK_EXAMPLE:
            case.frame.set(Bit.RELATION_FOUND, case.knows_relation())
            clues = [fact for fact in facts if case.graph.relations.find(fact[1]) == case.ids[1]]
            inquiry.stack += [Frame(Pattern(*clue), Bit.CLUE) for clue in clues[: inquiry.max_questions]]

    def best_question(self, speaker: Speaker | None) -> Question | None:
        """The question that is worth most to the whole base."""
        view = self._view(speaker)
        return curiosity.best_question(
            self._inference, view, self._peers, lambda pattern: not self.passes.has(speaker, pattern)
        )

    def _view(self, speaker: Speaker | None) -> View:
        return self._records.graph.view(speaker.name if speaker else None)

    def _engine_for(self, case: Case) -> Engine:
        """Another engine takes only yes/no questions."""
        return self._policy if None in case.inquiry.pattern else self._engine

    def _case(self, inquiry: Inquiry, frame: Frame, view: View, speaker: Speaker | None) -> Case:
        return Case(inquiry, frame, view, speaker, self.passes, self._peers)

    def _run(self, case: Case) -> Question | None:
        """Act on one frame until it has a question or no action is left."""
        while not case.inquiry.pending and Bit.INFERRED not in case.frame.bits:
            self._sense(case)
            if not any(self._take(action, case) for action in transitions(case.frame.bits)):
                break
        return case.inquiry.pending

    def _sense(self, case: Case) -> None:
        """Set the bits that a reply may have changed."""
        frame = case.frame
        frame.set(Bit.LIMIT_OVER, case.inquiry.limit_over(frame))
        if Bit.PATHS_EXTRACTED in frame.bits:
            frame.set(Bit.PATHS_COMPLETE, self._engine_for(case).has_enough_paths(case))
        elif Bit.SEARCHED in frame.bits:
            for bit, key in [(Bit.SUBJECT_FOUND, frame.pattern.subject), (Bit.OBJECT_FOUND, frame.pattern.object)]:
                frame.set(bit, key is None or self._engine_for(case).is_connected(case, key))

    def _take(self, action: Action, case: Case) -> bool:
        """False if the action had nothing to do."""
        frame, engine = case.frame, self._engine_for(case)
        askers: dict[Action, Callable[[Case], Question | None]] = {
            Action.ASK_EXAMPLE: engine.example_question,
            Action.ASK_CONNECTING_LINK: engine.connecting_question,
            Action.ASK_MISSING_LINK: engine.missing_link_question,
        }
        if action in askers:
            case.inquiry.pending = askers[action](case)
            if case.inquiry.pending is None:
                return False
        elif action == Action.LOOK_UP:
            frame.set(Bit.SEARCHED)
            frame.set(Bit.RELATION_FOUND, case.knows_relation() and not self._wants_example(case))
        elif action == Action.EXTRACT_PATHS:
            engine.extract_paths(case)
            frame.set(Bit.PATHS_EXTRACTED)
        elif engine.infer(case):
            frame.set(Bit.INFERRED)
        else:
            return False
        if action == Action.ASK_MISSING_LINK or frame.actions[-1:] != [action]:  # one a3 serves both ends
            frame.actions.append(action)
        return True

    def _wants_example(self, case: Case) -> bool:
        may_ask = Bit.LIMIT_OVER not in case.frame.bits and case.may_ask(Pattern(None, case.frame.pattern.relation))
        return may_ask and not case.is_clue and self._engine_for(case).wants_example(case)
