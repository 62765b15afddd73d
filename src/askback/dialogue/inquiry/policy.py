"""The default engine: ask what is likeliest to be known and to settle the answer, and stop when it is sure enough.

A question's *worth* is the chance that it changes the answer: that the user's pattern holds, that the missing fact
exists, that this speaker knows it, and that it completes a path which can be trusted.
"""

from math import isnan
from typing import cast

from askback.dialogue.inquiry import stored, wording
from askback.dialogue.inquiry.curiosity import weakness
from askback.dialogue.inquiry.engine import Case
from askback.dialogue.inquiry.options import Option, Options
from askback.dialogue.inquiry.speakers import Speakers
from askback.graph import Ids
from askback.prediction import Inference
from askback.values import Answer, Evidence, Question, Triple

BOTHER = 0.02  # the worth below which a question is not asked
PATIENCE = 0.4  # what each "I don't know" leaves of the next question's worth
WORTH_A_GUESS = 0.2  # the probability below which a who or what question's best candidate is not mentioned
WORTH_A_CHECK = 0.4  # and from which the user is asked to confirm it
SKETCHY = 0.1  # a share of its peers' facts; also the least chance of a fact about an entity with no more
FEW_FACTS = 10
CANDIDATES = 10


class Policy:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._options = Options(inference)
        self._speakers = Speakers()

    def wants_example(self, case: Case) -> bool:
        if self._is_sure(case):
            return False
        worth = self._worth(case, self._options.example(case))
        return worth >= BOTHER and not ((best := self._best(case)) and self._worth(case, best) > worth)

    def example_question(self, case: Case) -> Question | None:
        """With no facts to build on, an example would settle little, so the answer itself is asked for first."""
        is_empty = not case.graph.counts.any() and not case.view.added
        if (is_empty or (case.strangers and None in case.frame.pattern)) and (own := self._options.own(case)):
            return self._ask(case, own, "value")
        example = self._options.example(case)
        return self._ask(case, example, "example") if case.may_ask(example.pattern) else None

    def is_connected(self, case: Case, key: str) -> bool:
        return case.knows(key)

    def connecting_question(self, case: Case) -> Question | None:
        best = None if self._is_sure(case) else self._best(case)
        return best and self._ask(case, best, "connecting link")

    def extract_paths(self, case: Case) -> None:
        """Nothing to keep: inference reads the live view each time."""

    def has_enough_paths(self, case: Case) -> bool:
        return self._is_sure(case)

    def missing_link_question(self, case: Case) -> Question | None:
        best = self._best(case)
        return best and self._ask(case, best, "missing link")

    def hear(self, case: Case, question: Question, facts: list[Triple]) -> None:
        notes = case.frame.notes
        form, topic, exists, before = notes.pop("asked", ("own question", "", 0, 0))  # none if another engine asked
        self._speakers.record(case.speaker, form, topic, exists, replied=bool(facts))
        notes["passes"] = notes.get("passes", 0) + (not facts and form != "own question")
        is_open = question.relation is None and facts and _facts_about(case, question.subject) > before
        notes["answered"] = form if is_open and not case.is_clue else None

    def infer(self, case: Case) -> bool:
        return case.is_clue or self.answer(case).probability is not None

    def answer(self, case: Case) -> Answer:
        if "answer" not in case.memo:
            case.memo["answer"] = self._conclude(case) or stored.nothing(case)
        return case.memo["answer"]

    def _conclude(self, case: Case) -> Answer | None:
        ids, confidence = case.view.ids(case.frame.pattern), case.inquiry.confidence
        if ids is None or not case.knows_relation():
            return None
        if None in ids:
            candidates = self._inference.candidates(case.view, *ids, 2)  # explaining each is most of the cost
            if len(candidates) == 2 and candidates[1].probability >= confidence:
                candidates = self._inference.candidates(case.view, *ids, CANDIDATES)
            case.memo["guesses"] = [
                candidate.fact for candidate in candidates if candidate.probability >= WORTH_A_CHECK
            ]
            is_guess = candidates and candidates[0].probability >= WORTH_A_GUESS
            if objection := None if case.memo["guesses"] else self._objection(case):
                case.memo["inapplicable"] = True
                return wording.inapplicable(stored.nothing(case), objection)
            return wording.choice(candidates, confidence) if is_guess else None
        probability, evidence = self._inference.judge(case.view, cast(Ids, ids))
        return None if isnan(probability) else wording.verdict(probability, evidence, confidence)

    def _objection(self, case: Case) -> Evidence | None:
        subject, relation, object = case.ids
        source = object if subject is None else subject
        assert source is not None and relation is not None
        return self._inference.objection(case.view, source, 2 * relation + (subject is None))

    def _is_sure(self, case: Case) -> bool:
        """A no may only mean that a fact is missing, so it is sure when no question could be worth asking."""
        if case.is_clue:
            return False
        answer = self.answer(case)
        if "inapplicable" in case.memo:
            return True
        return self._hope(case) < BOTHER if answer.value is False else answer.value is not None

    def _hope(self, case: Case) -> float:
        """The chance that there is a true answer to find."""
        if "hope" not in case.memo:
            case.memo["hope"] = 1.0 if case.is_clue else max(self._chance_of_truth(case), BOTHER / 2)
        return case.memo["hope"]

    def _chance_of_truth(self, case: Case) -> float:
        relation = case.ids[1]
        if case.strangers or relation is None:
            return 0.5
        probability = self.answer(case).probability
        if None in case.frame.pattern:
            return 0.5 * (1 - (probability or 0))  # that there is one, and it is not the best guess
        # Where a relation is predicted well, a true fact between known entities would have left some trace.
        chance = 0.5 * weakness(self._inference, relation) if probability is None else probability
        return max(chance, SKETCHY) if _is_sketchy(case, relation) else chance

    def _worth(self, case: Case, option: Option) -> float:
        replies = min(1, option.exists * self._speakers.knows(case.speaker, option.form, option.topic))
        worth = replies * option.effect * PATIENCE ** case.frame.notes.get("passes", 0)
        # An example serves later questions too, so it is held back only when this one is all but settled.
        return worth * (min(1, 4 * self._hope(case)) if option.form == "example" else self._hope(case))

    def _best(self, case: Case) -> Option | None:
        if "best" not in case.memo:
            options = self._options.links(case, least=BOTHER / self._hope(case))
            options.sort(key=lambda option: -self._worth(case, option))
            best = next((option for option in options if option.again or case.may_ask(option.pattern)), None)
            case.memo["best"] = best if best and self._worth(case, best) >= BOTHER else self._last_resort(case, best)
        return case.memo["best"]

    def _last_resort(self, case: Case, best: Option | None) -> Option | None:
        """Rather than give up unasked: anything about a new entity, or else a guess to confirm, or the very value."""
        pattern = case.frame.pattern
        has_asked = any(asked.subject or asked.object for asked in case.inquiry.asked)
        if case.is_clue or has_asked or self.answer(case).value is not None or not case.knows_relation():
            return None
        if None not in pattern:
            return best if case.strangers else None
        return self._options.own(case)

    def _ask(self, case: Case, option: Option, kind: str) -> Question:
        is_conditional = option.form in ("link", "direct link")  # there is seldom a link unless the pattern holds
        exists = option.exists * self._hope(case) ** is_conditional
        case.frame.notes["asked"] = [option.form, option.topic, exists, _facts_about(case, option.pattern.subject)]
        if option.form == "own question":
            kind = "value" if None in option.pattern else "confirm"
            return wording.question(case.graph, option.pattern, kind, like=case.sample_value)
        like = None if option.like is None else case.graph.entities.name(option.like)
        again = option.again or (case.is_clue and option.form == "direct link")  # an example is a link already
        return wording.question(case.graph, option.pattern, kind, like=like, again=again)


def _facts_about(case: Case, key: str | None) -> int:
    id = case.entity(key)
    return 0 if id is None else case.view.degree(id)


def _is_sketchy(case: Case, relation: int) -> bool:
    """Whether an end has so few facts beside its peers that their silence says little."""
    degrees = [_facts_about(case, key) for key in case.frame.pattern[::2]]
    return any(d < FEW_FACTS and d < SKETCHY * case.peers.degree(2 * relation + end) for end, d in enumerate(degrees))
