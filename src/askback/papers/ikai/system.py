"""IKAI's six actions. The machine in `askback.dialogue.inquiry` decides when each is taken."""

from collections import Counter
from collections.abc import Iterable
from typing import cast

import numpy as np

from askback.dialogue.inquiry import Action, Bit, Case, stored, wording
from askback.dialogue.inquiry.state import CLUE_QUESTIONS
from askback.english import encoder, generation
from askback.graph import Graph, View
from askback.papers.ikai import paths
from askback.papers.ikai.context import Context, Encode
from askback.papers.ikai.paths import Feature
from askback.papers.ikai.settings import Settings
from askback.papers.ikai.tasks import Tasks
from askback.papers.ikai.walks import Link, Walk, walks_between
from askback.values import Answer, Evidence, Fact, Pattern, Question, Triple

VALIDATES = 7  # one example in this many, as in the paper's split of 60% and 10%
STORED_EXAMPLES = 350  # taken from the graph when a relation is first asked about
CORRUPTIONS = 20  # tried in search of one that is not stored
SHOWN = 3  # paths as evidence

Labelled = Iterable[tuple[Triple, bool]]


class Ikai:
    """What it learns lives in this object; the facts that it is told go to the ledger like any others."""

    def __init__(self, settings: Settings | None = None, *, encode: Encode = encoder.encode) -> None:
        self.settings = settings or Settings()
        self._encode = encode

    def start(self, graph: Graph) -> None:
        """Forget everything, and serve this graph."""
        self.strategies: Counter[tuple[int, ...]] = Counter()  # of the questions answered so far
        self._random = np.random.default_rng(self.settings.seed)
        self._context = Context(graph, self._encode)
        self._tasks = Tasks(self.settings, self._random)
        self._clues: Counter[str] = Counter()

    def study(self, view: View, training: Labelled, validation: Labelled) -> None:
        """The initial training phase."""
        for labelled, validates in [(training, False), (validation, True)]:
            for triple, holds in labelled:
                self._tasks.add(_task(view, triple), self._features(view, triple), holds=holds, validates=validates)
        self._tasks.train_all()

    def wants_example(self, case: Case) -> bool:
        is_poor = self.settings.learns_past_tasks and self._tasks.is_poorly_learned(_task(case.view, _triple(case)))
        return is_poor and self._random.random() < self.settings.clue_chance

    def example_question(self, case: Case) -> Question | None:
        if Action.ASK_EXAMPLE in case.frame.actions:
            return None
        return wording.question(case.graph, Pattern(None, case.frame.pattern.relation), "example")

    def is_connected(self, case: Case, key: str) -> bool:
        return case.knows(key) or any(guess[0] == key for guess in case.frame.notes.get("guesses", ()))

    def connecting_question(self, case: Case) -> Question | None:
        for key in _triple(case)[::2]:
            if not self.is_connected(case, key) and (nearest := self._context.nearest(case.view, key)):
                return wording.question(case.graph, Pattern(key, None, nearest), "connecting link")
        return None

    def extract_paths(self, case: Case) -> None:
        guesses = case.frame.notes.get("guesses", [])
        walks = walks_between(case.view, _triple(case), guesses, self._context, self.settings, self._random)
        _keep(case, walks)

    def has_enough_paths(self, case: Case) -> bool:
        return len(paths.features(_walks(case))) >= self.settings.enough_paths

    def missing_link_question(self, case: Case) -> Question | None:
        link = paths.likeliest_missing(_walks(case), self._context)
        return link and wording.question(case.graph, Pattern(link.near, None, link.far), "missing link")

    def hear(self, case: Case, question: Question, facts: list[Triple]) -> None:
        if question.subject is None or question.object is None:
            return  # an example, which the machine puts on the stack
        for fact in facts:
            self._learn(case.view, fact, self._features(case.view, fact))
        link = self._link(case, question.subject, question.object)
        if question.kind == "missing link":
            _keep(case, paths.fill(_walks(case), link))
        elif not case.knows(question.subject):
            link = paths.guess(link.near, link.far, self._context, self.settings)
            case.frame.notes.setdefault("guesses", []).append(list(link[:3]))

    def infer(self, case: Case) -> bool:
        triple, features = _triple(case), paths.features(_walks(case))
        if not features:
            return False
        task = _task(case.view, triple)
        if case.is_clue:
            self._learn(case.view, triple, features)
        elif not self._tasks.is_learned(task):
            self._learn_stored(case)
        self._tasks.train(task)
        if not case.is_clue:
            case.frame.notes["probability"] = self._tasks.predict(task, features)
            self.strategies[*map(int, case.frame.actions), int(Action.INFER)] += 1
        return True

    def answer(self, case: Case) -> Answer:
        if Bit.INFERRED not in case.frame.bits:
            return stored.nothing(case)
        told = [walk for walk in _walks(case) if all(link.kind in ("forward", "backward") for link in walk)]
        evidence = [_evidence(case.graph, walk) for walk in sorted(told, key=len)[:SHOWN]]
        probability = case.frame.notes["probability"]
        return wording.verdict(probability, evidence if probability >= 0.5 else [], case.inquiry.confidence)

    def _link(self, case: Case, near: str, far: str) -> Link:
        """A stored link between two entities, or else a guess."""
        for kind, pattern in [("forward", Pattern(near, None, far)), ("backward", Pattern(far, None, near))]:
            ids = case.view.ids(pattern)
            for subject, relation, object in case.view.match(*ids).tolist() if ids else ():
                if (subject, relation, object) != case.ids:
                    return Link(near, case.graph.relations.key(relation), far, kind)  # type: ignore[arg-type]
        return paths.guess(near, far, self._context, self.settings)

    def _features(self, view: View, triple: Triple) -> list[Feature]:
        """Of a triple that no one is asked about: its missing links are guessed, as many as a clue may ask for."""
        if view.ids(triple) is None:
            return []
        walks = walks_between(view, triple, [], self._context, self.settings, self._random)
        for _ in range(CLUE_QUESTIONS):
            is_enough = len(paths.features(walks)) >= self.settings.enough_paths
            if not is_enough and (link := paths.likeliest_missing(walks, self._context)):
                walks = paths.fill(walks, paths.guess(link.near, link.far, self._context, self.settings))
        return paths.features(walks)

    def _learn(self, view: View, triple: Triple, features: list[Feature]) -> None:
        """Put a true triple in the buffer, with a false one made by corrupting its subject or its object."""
        task, ids = _task(view, triple), view.ids(triple)
        self._clues[task] += 1
        validates = self._clues[task] % VALIDATES == 0
        self._tasks.add(task, features, holds=True, validates=validates)
        for entity in self._random.integers(len(view.graph.entities), size=CORRUPTIONS).tolist() if ids else ():
            corrupted = list(cast(tuple[int, ...], ids))
            corrupted[2 * int(self._random.integers(2))] = entity
            subject, relation, object = corrupted
            if subject != object and view.degree(entity) and not view.holds((subject, relation, object)):
                false = view.graph.fact((subject, relation, object))
                self._tasks.add(task, self._features(view, false), holds=False, validates=validates)
                return

    def _learn_stored(self, case: Case) -> None:
        found = case.view.match(None, case.ids[1], None)
        for fact in case.graph.facts(found[self._random.permutation(len(found))[:STORED_EXAMPLES]]):
            self._learn(case.view, fact, self._features(case.view, fact))


def _triple(case: Case) -> Triple:
    return cast(Triple, case.frame.pattern)  # the machine gives an engine no blanks


def _task(view: View, triple: Triple) -> str:
    relation = view.graph.relations.find(triple[1])
    return triple[1] if relation is None else view.graph.relations.key(relation)


def _walks(case: Case) -> list[Walk]:
    return [[Link(*link) for link in walk] for walk in case.frame.notes["walks"]]


def _keep(case: Case, walks: list[Walk]) -> None:
    case.frame.notes["walks"] = [list(map(list, walk)) for walk in walks]


def _evidence(graph: Graph, walk: Walk) -> Evidence:
    facts = tuple(Fact(*link[:3] if link.kind == "forward" else link[2::-1]) for link in walk)
    clauses = [generation.state(*wording.names(graph, fact)) for fact in facts]
    return Evidence("path", generation.sentence(generation.join(clauses)), facts)
