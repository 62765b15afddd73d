"""Learns what a wording means from pairs whose answers the graph already yields.

That an answer is reachable proves little: someone may have died where they were born. So a path is surely a
template's meaning only if pairs with different answers bear it out, or the matcher reads the question so anyway.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from askback.qa import connections, matcher, wordings
from askback.qa.context import Context
from askback.qa.mentions import Mention, Question
from askback.qa.wordings import Wordings
from askback.qa.words import stem, stems
from askback.query import Catalog, Step, chains
from askback.query.wording import describe
from askback.values import Triple

Steps = tuple[int, ...]

SEARCHED = 4  # examples of a template in which to look for its path
AGREEING = 0.7  # the share of a template's pairs that must bear its path out
READ_SO = 1.5  # the matcher's logit from which a path needs no teaching
MOST_WORDS = 30


class Induced(NamedTuple):
    """The texts of the wording entries that a pair teaches, and whether the graph surely yields it."""

    entries: list[Triple]
    is_yielded: bool
    has_facts: bool = True  # not if it is yielded, or is about a path of several relations


class _Example(NamedTuple):
    position: int
    question: Question
    slot: Mention
    answers: frozenset[int]

    @property
    def others(self) -> frozenset[int]:
        return self.answers - {self.slot.entities[0]}


class Induction:
    def __init__(self, catalog: Catalog, known: Wordings, context: Context) -> None:
        self._catalog, self._known, self._context = catalog, known, context

    def of(self, pairs: Sequence[tuple[str, frozenset[int]]], analyse: Callable[[str], Question]) -> list[Induced]:
        """Each pair has its answers as entities, or none if the graph lacks any of them."""
        found = [Induced([], False)] * len(pairs)
        by_template = defaultdict[str, list[_Example]](list)
        for position, (text, answers) in enumerate(pairs):
            if not answers or text.count(" ") >= MOST_WORDS:
                continue
            question = analyse(text)
            names = [one for one in question.mentions if one.entities and one.sort == "name"]
            for slot in sorted(names, key=lambda one: (-one.weight, one.start - one.end))[:2]:
                by_template[wordings.template(question, [slot])].append(_Example(position, question, slot, answers))
        for template, examples in sorted(by_template.items(), key=lambda item: -len(item[1])):
            examples = [example for example in examples if found[example.position].has_facts]
            for example, induced in self._of_template(template, examples):
                found[example.position] = induced
        return found

    def _of_template(self, template: str, examples: list[_Example]) -> Iterator[tuple[_Example, Induced]]:
        """Each example that the path explains carries the entries, so that forgetting one leaves the rest."""
        earlier = self._known.get("template", template, self._context) or {}
        paths = dict.fromkeys(path for example in examples[:SEARCHED] for path in self._paths(example))
        votes = {path: [one for one in examples if self._ends(one, path) == one.others] for path in paths}
        most = max(map(len, votes.values()), default=0)
        if most < max(1, AGREEING * len(examples)):
            return
        tied = sorted((path for path in votes if len(votes[path]) == most), key=len)[:SEARCHED]
        checks = {path: self._check(votes[path][0], path) for path in tied} if tied[1:] or most == 1 else {tied[0]: 0.0}
        if most == 1 and not earlier and len(examples[0].answers) == 1:  # some long path reaches almost anything
            checks = {path: check for path, check in checks.items() if not path[1:] or check >= READ_SO}
        if not checks:
            return
        path = max(checks, key=lambda path: checks[path] - len(path))
        first, graph = votes[path][0], self._catalog.graph
        steps, topic = (
            [[graph.relations.key(step // 2), bool(step % 2)] for step in path],
            graph.entities.key(first.slot.entities[0]),
        )
        is_again = earlier.get("steps") == steps and (earlier["sure"] or earlier["of"] != topic)
        is_sure = is_again or len({example.answers for example in votes[path]}) > 1 or checks[path] >= READ_SO
        entries = [
            (template, json.dumps({"steps": steps, "sure": is_sure, "of": topic}, ensure_ascii=False), "template")
        ]
        phrase = [word for word in template.split() if stem(word)]
        if (
            is_sure
            and len(steps) == len(phrase) == 1
            and not stems(phrase[0]) & stems(graph.relations.name(path[0] // 2))
        ):
            entries.append((phrase[0], json.dumps(steps, ensure_ascii=False), "asking"))
        for example in examples:
            if example in votes[path]:
                yield example, Induced(entries, is_sure, has_facts=not is_sure and not path[1:])
            elif is_sure:  # it gives some of the answers, or more than the graph has
                is_part = example.others <= self._ends(example, path)
                yield example, Induced([], is_part, has_facts=not is_part and not path[1:])

    def _paths(self, example: _Example) -> list[Steps]:
        view = self._catalog.view
        answer = min(example.answers, key=view.degree)
        found = (
            hops
            for n in range(1, min(connections.LONGEST, len(example.question.words) // 2) + 1)
            for hops in connections.of_length(view, example.slot.entities[0], answer, n)
        )
        return sorted({tuple(step for step, _ in hops) for hops in found})

    def _ends(self, example: _Example, path: Steps) -> set[int]:
        catalog, topic = self._catalog, example.slot.entities[0]
        steps = tuple(Step(catalog.untyped(step // 2), bool(step % 2)) for step in path)
        return set(chains.walk(catalog, np.array([topic]), steps).ends.tolist()) - {topic}

    def _check(self, example: _Example, path: Steps) -> float:
        catalog = self._catalog
        query = wordings.path_query(catalog, catalog.graph.entities.key(example.slot.entities[0]), path)
        return matcher.shipped().check(
            example.question, f"{describe(catalog, query)}: {catalog.graph.entities.name(min(example.answers))}"
        )
