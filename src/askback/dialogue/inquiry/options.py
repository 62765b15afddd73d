"""The questions that could be asked about a pattern, and what each would be worth if it were answered."""

from collections.abc import Iterator
from typing import NamedTuple

from askback.dialogue.inquiry.curiosity import FEW_EXAMPLES, example_value
from askback.dialogue.inquiry.engine import Case
from askback.dialogue.inquiry.gaps import FIRST_FACT, Gap, Path, Search, reverse
from askback.dialogue.inquiry.speakers import Form
from askback.prediction import Inference
from askback.values import Pattern

UNFORESEEN = 0.3  # the chance that the two ends are linked in a way that no path predicts
ANOTHER_FACT = 0.5  # the chance that an open question has one more answer
MOST_KNOWN = 2  # a speaker seldom gives more replies than this for each fact that was expected
NEW_SUBJECT, NEW_OBJECT = -1, -2


class Option(NamedTuple):
    pattern: Pattern
    form: Form
    topic: str
    exists: float  # the chance that there is a fact to give, if the user's pattern holds
    effect: float  # the chance that it would settle the answer
    like: int | None = None  # a sample answer
    again: bool = False  # it has just been answered, and may have another answer


class Options:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference

    def example(self, case: Case) -> Option:
        relation, key = case.ids[1], case.frame.pattern.relation or ""
        effect = 1.0
        if relation is not None and case.knows_relation():
            effect = example_value(self._inference, case.graph, relation)
            if effect and (case.strangers or None in case.frame.pattern) and not self._is_lacking(case, relation):
                effect = 0.0  # the new entity, or the value itself, is what a person expects to be asked about
        return Option(Pattern(None, key), "example", key, 1, effect)

    def links(self, case: Case, *, least: float) -> list[Option]:
        """Those that are sure to have less effect than `least` may be left out."""
        relation = case.ids[1]
        if relation is None or not case.knows_relation():
            return []
        found = self._for_example(case, relation) if case.is_clue else self._for_question(case, relation, least)
        best: dict[Pattern, Option] = {}
        if answered := case.frame.notes.get("answered"):
            pattern = case.inquiry.asked[-1]
            best[pattern] = Option(pattern, answered, "again", ANOTHER_FACT, 2 * FIRST_FACT, again=True)
        for option in sorted(found, key=lambda option: -option.exists * option.effect):
            best.setdefault(option.pattern, option)
        return list(best.values())

    def own(self, case: Case) -> Option | None:
        """The user's own question, or a guess at its answer to confirm."""
        patterns = [*(Pattern(*fact) for fact in case.memo.get("guesses", [])[:1]), case.frame.pattern]
        return next((Option(pattern, "own question", "", 1, 1) for pattern in patterns if case.may_ask(pattern)), None)

    def _is_lacking(self, case: Case, relation: int) -> bool:
        """Whether a yes/no question has no path to ask along, which an example may bring."""
        return None not in case.frame.pattern and not self._inference.paths(relation)

    def _for_example(self, case: Case, relation: int) -> Iterator[Option]:
        """An example teaches only if something else joins its ends."""
        subject, key, object = case.frame.pattern
        assert subject and key and object
        if self._inference.paths(relation) and case.graph.counts[relation] < FEW_EXAMPLES:
            return
        effect = example_value(self._inference, case.graph, relation)
        asked = case.inquiry.pattern.object
        is_thing = asked is not None and case.knows(asked)  # and not a bare value, such as an e-mail address
        for end in [subject, object][: 1 + is_thing]:
            if not case.knows(end):
                yield Option(Pattern(end), "anything", key, 1, effect)
        if case.knows(subject) and case.knows(object):
            yield Option(Pattern(subject, None, object), "direct link", f"example of {key}", 0.5, effect)

    def _for_question(self, case: Case, relation: int, least: float) -> Iterator[Option]:
        subject, key, object = case.frame.pattern
        assert key
        is_blank = None in case.frame.pattern
        if case.strangers and not is_blank:
            least = 0  # any path gives a first fact
        weakest = max(least**0.5, is_blank * case.inquiry.confidence / 2)  # a weaker path cannot single an answer out
        paths = [(path, precision) for path, precision in self._inference.paths(relation) if precision >= weakest]
        gaps = self._gaps(case, relation, paths, least / MOST_KNOWN)
        yield from filter(
            None, (self._option(case, gap) for gap in gaps if gap.exists * gap.effect >= least / MOST_KNOWN)
        )
        if subject is not None and object is not None:
            yield Option(Pattern(subject, None, object), "direct link", f"unforeseen {key}", UNFORESEEN, 0.5)
            yield from (Option(Pattern(end), "anything", key, 1, FIRST_FACT) for end in case.strangers)

    def _gaps(self, case: Case, relation: int, paths: list[tuple[Path, float]], least: float = 0) -> Iterator[Gap]:
        subject, _, object = case.ids
        subject = NEW_SUBJECT if subject is None and case.frame.pattern.subject else subject
        object = NEW_OBJECT if object is None and case.frame.pattern.object else object
        search = Search(case.view, case.peers, least)
        if subject is not None:
            yield from search.gaps(subject, 2 * relation, object, paths)
        if object is not None:
            yield from search.gaps(object, 2 * relation + 1, subject, [(reverse(path), p) for path, p in paths])

    def _option(self, case: Case, gap: Gap) -> Option | None:
        subject, asked, object = case.frame.pattern
        assert asked
        ends = {NEW_SUBJECT: subject, NEW_OBJECT: object, case.ids[0]: subject, case.ids[2]: object}
        near = ends.get(gap.near) or case.graph.entities.key(gap.near)
        far = None if gap.far is None else ends.get(gap.far) or case.graph.entities.key(gap.far)
        first, last = (far, near) if gap.step & 1 else (near, far)
        relation = case.graph.relations.key(gap.step >> 1)
        if far is None:
            return Option(Pattern(first, relation, last), "value", relation, gap.exists, gap.effect, gap.like)
        if gap.near in ends and gap.far in ends:
            return Option(Pattern(subject, None, object), "direct link", asked, gap.exists, gap.effect)
        if case.may_ask(Pattern(first, relation)) and case.may_ask(Pattern(None, relation, last)):
            return Option(Pattern(first, None, last), "link", asked, gap.exists, gap.effect)
        return None  # whoever cannot say where Odile was born cannot say that it was Lyon
