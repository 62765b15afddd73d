"""The default engine: ask what is likeliest to be known and to settle the answer, and stop when it is sure enough.

A question's *worth* is the chance that it changes the answer: that the pattern holds, that the missing fact exists,
that this speaker knows it, and that it completes a path which can be trusted.
"""

from dataclasses import dataclass, replace
from math import isnan
from typing import cast

from askback.dialogue.inquiry import stored, wording
from askback.dialogue.inquiry.curiosity import FEW_EXAMPLES, example_value
from askback.dialogue.inquiry.engine import Case
from askback.dialogue.inquiry.gaps import Gap, Search, reverse
from askback.dialogue.inquiry.peers import Peers
from askback.dialogue.inquiry.speakers import Form, Speakers
from askback.graph import Graph, Ids
from askback.inference import Inference
from askback.values import Answer, Pattern, Question, Triple

BOTHER = 0.02  # the worth below which a question is not asked
CANDIDATES = 10
NEW_SUBJECT, NEW_OBJECT = -1, -2


@dataclass
class Option:
    pattern: Pattern
    form: Form
    topic: str
    exists: float  # the chance that there is a fact to give, if the user's pattern holds
    value: float  # that chance times the fact's effect
    like: int | None = None


class Policy:
    def __init__(self, inference: Inference, graph: Graph) -> None:
        self._inference = inference
        self._speakers = Speakers()
        self._peers = Peers(graph)

    def wants_example(self, case: Case) -> bool:
        if self._is_sure(case):
            return False
        example = self._example(case)
        best = self._best(case)
        return self._worth(case, example) > max(BOTHER, self._worth(case, best) if best else 0)

    def example_question(self, case: Case) -> Question | None:
        example = self._example(case)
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
        if asked := case.frame.notes.pop("asked", None):
            self._speakers.record(case.speaker and case.speaker.name, *asked, replied=bool(facts))

    def infer(self, case: Case) -> bool:
        return case.is_clue or self.answer(case).probability is not None

    def answer(self, case: Case) -> Answer:
        if "answer" not in case.memo:
            case.memo["answer"] = self._conclude(case) or stored.nothing(case)
        return case.memo["answer"]

    def _conclude(self, case: Case) -> Answer | None:
        ids = case.view.ids(case.frame.pattern)
        if ids is None or not case.knows_relation():
            return None
        if None in ids:
            candidates = self._inference.candidates(case.view, *ids, CANDIDATES)
            return wording.choice(candidates, case.inquiry.confidence) if candidates else None
        probability, evidence = self._inference.judge(case.view, cast(Ids, ids))
        return None if isnan(probability) else wording.verdict(probability, evidence, case.inquiry.confidence)

    def _is_sure(self, case: Case) -> bool:
        """A no may only mean that a fact is missing, so it is sure when no question could be worth asking."""
        if case.is_clue:
            return False
        answer = self.answer(case)
        if answer.value is False:
            return any(item.kind == "other value" for item in answer.evidence) or self._doubt(case) < BOTHER
        return answer.value is not None

    def _doubt(self, case: Case) -> float:
        """The chance that there is a true answer to find."""
        if case.is_clue or None in case.frame.pattern:
            return 1.0
        probability = self.answer(case).probability
        return 0.5 if probability is None else probability

    def _worth(self, case: Case, option: Option) -> float:
        knows = self._speakers.knows(case.speaker and case.speaker.name, option.form, option.topic)
        return option.value * knows * (1 if option.form == "example" else self._doubt(case))

    def _best(self, case: Case) -> Option | None:
        if "best" not in case.memo:
            options = self._about_example(case) if case.is_clue else self._about_question(case)
            options.sort(key=lambda option: -self._worth(case, option))
            best = next((option for option in options if case.may_ask(option.pattern)), None)
            is_stuck = not case.is_clue and not case.frame.questions and self.answer(case).value is None
            case.memo["best"] = best if best and (is_stuck or self._worth(case, best) >= BOTHER) else None
        return case.memo["best"]

    def _ask(self, case: Case, option: Option, kind: str) -> Question:
        exists = option.exists * (self._doubt(case) if option.form in ("link", "direct link") else 1)
        case.frame.notes["asked"] = [option.form, option.topic, exists]
        like = None if option.like is None else case.graph.entities.name(option.like)
        return wording.question(
            case.graph, option.pattern, "value" if option.pattern == case.frame.pattern else kind, like=like
        )

    def _example(self, case: Case) -> Option:
        relation, key = case.ids[1], case.frame.pattern.relation or ""
        if relation is None or not case.knows_relation():
            return Option(Pattern(None, key), "example", key, 1, 1)
        return Option(Pattern(None, key), "example", key, 1, example_value(self._inference, case.graph, relation))

    def _about_example(self, case: Case) -> list[Option]:
        """An example teaches only if something else joins its ends."""
        subject, key, object = case.frame.pattern
        relation = case.ids[1]
        assert subject and key and object and relation is not None
        if self._inference.paths(relation) and case.graph.counts[relation] < FEW_EXAMPLES:
            return []
        value = example_value(self._inference, case.graph, relation)
        asked = case.inquiry.pattern.object
        ends = [subject, object] if asked and case.entity(asked) is not None else [subject]  # not a bare value
        options = [Option(Pattern(end), "anything", key, 1, value) for end in ends if not case.knows(end)]
        return [*options, Option(Pattern(subject, None, object), "direct link", f"{key} example", 0.5, value / 2)]

    def _about_question(self, case: Case) -> list[Option]:
        subject, key, object = pattern = case.frame.pattern
        if key is None or not case.knows_relation():
            return []
        options: dict[Pattern, Option] = {}
        for gap in self._gaps(case):
            option = self._option(case, gap)
            old = options.setdefault(option.pattern, option)
            if old is not option:
                options[option.pattern] = replace(
                    old, exists=max(old.exists, option.exists), value=max(old.value, option.value)
                )
        if subject is None or object is None:
            if not options:
                return [Option(pattern, "value", key, 1, 1)]
        else:
            link = Pattern(subject, None, object)
            options.setdefault(link, Option(link, "direct link", key, 0.1, 0.02))
        strangers = [end for end in (subject, object) if end is not None and not case.knows(end)]
        return [*options.values(), *(Option(Pattern(end), "anything", key, 1, 0.1) for end in strangers)]

    def _gaps(self, case: Case) -> list[Gap]:
        subject, relation, object = case.ids
        assert relation is not None
        subject = NEW_SUBJECT if subject is None and case.frame.pattern.subject else subject
        object = NEW_OBJECT if object is None and case.frame.pattern.object else object
        search, paths = Search(case.view, self._peers), self._inference.paths(relation)
        gaps: list[Gap] = []
        if subject is not None:
            gaps += search.gaps(subject, 2 * relation, object, paths)
        if object is not None:
            gaps += search.gaps(object, 2 * relation + 1, subject, [(reverse(path), p) for path, p in paths])
        return gaps

    def _option(self, case: Case, gap: Gap) -> Option:
        subject, asked, object = case.frame.pattern
        new = {NEW_SUBJECT: subject, NEW_OBJECT: object, None: None}
        near, far = (new[id] if id in new else case.graph.entities.key(id) for id in (gap.near, gap.far))
        value = gap.exists * gap.effect
        if far is None:
            key = case.graph.relations.key(gap.step >> 1)
            pattern = Pattern(None, key, near) if gap.step & 1 else Pattern(near, key, None)
            return Option(pattern, "value", key, gap.exists, value, gap.like)
        assert asked is not None
        if gap.near in (case.ids[0], case.ids[2], *new) and gap.far in (case.ids[0], case.ids[2], *new):
            return Option(Pattern(subject, None, object), "direct link", asked, gap.exists, value)
        return Option(
            Pattern(far, None, near) if gap.step & 1 else Pattern(near, None, far), "link", asked, gap.exists, value
        )
