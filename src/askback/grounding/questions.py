"""From a question to its best reading: each way to find its names, each way to parse the rest, tried on the graph."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

from askback.grounding import hops, mentions, shapes, suggestions, thesaurus
from askback.grounding.context import Choice
from askback.grounding.findings import Finding, fact_of
from askback.grounding.mentions import Template
from askback.grounding.reading import Reading
from askback.grounding.requests import requests
from askback.grounding.scope import Scope
from askback.grounding.senses import IS, Phrase, Words
from askback.grounding.shapes import Linked, Request
from askback.grounding.solving import Solver
from askback.language.lexicon import ARTICLES, word_set
from askback.values import Pattern

FEW_TEMPLATES = 3
MOST_BINDINGS = 12  # ways to choose among namesakes
AS_LIKELY = 0.5  # templates whose weights differ by less have the same capitalised names
_OTHERS = word_set("also other another else")


@dataclass(frozen=True)
class Attempt:
    reading: Reading
    ids: tuple[int | None, ...]
    misfits: int
    is_empty: bool
    doubt: Choice | None = None

    @property
    def is_idle(self) -> bool:
        """It gives no answer, and nothing to infer or ask."""
        return self.is_empty and self.reading.pattern is None and self.doubt is None

    @property
    def rank(self) -> tuple[bool, int, bool]:
        return self.doubt is not None, self.misfits, self.is_empty


def template_key(words: Words) -> str:
    """The form in which a taught question's template is stored."""
    return " ".join("..." if word == "X0" else thesaurus.first_synonym(word) for word in words if word not in ARTICLES)


class Reader:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._unread: list[tuple[Phrase, Finding]] = []

    def read(self, text: str) -> Reading | Choice | None:
        """The first template that suits the graph or, if none does, the one that comes closest."""
        attempts = []
        lightest = -math.inf
        for template in islice(mentions.templates(self._scope, text), FEW_TEMPLATES if self._scope.is_vast else None):
            if template.weight < lightest:
                break
            if attempt := self.attempt(template):
                attempts.append(attempt)
                if not attempt.misfits and not attempt.is_empty:
                    break
                lightest = max(lightest, template.weight - AS_LIKELY) if not attempt.misfits else lightest
        best = min(attempts, key=lambda attempt: (attempt.misfits, attempt.is_empty, attempt.is_idle), default=None)
        return best and (best.doubt or best.reading)

    def suggestion(self) -> Choice | None:
        """After a failed reading: what the one phrase that was not understood may mean."""
        for phrase, source in sorted(self._unread, key=lambda unread: len(unread[0].sense.split()))[:2]:
            steps = suggestions.similar(self._scope, phrase, list(islice(source.proofs, 2)))
            if choice := suggestions.choice(self._scope, phrase, steps):
                return choice
        return None

    def attempt(self, template: Template) -> Attempt | None:
        """Of namesakes, the one that suits the question. If several do, the user is asked."""
        bindings = islice(product(*(referent.ids or (None,) for referent in template.referents)), MOST_BINDINGS)
        attempts = [attempt for ids in bindings if (attempt := self._with_names(template, ids))]
        if not attempts:
            return None
        fewest = min(attempt.misfits for attempt in attempts)
        attempts = [attempt for attempt in attempts if attempt.misfits == fewest]
        if attempts[0].reading.mode == "verify" and sum(not attempt.is_empty for attempt in attempts) == 1:
            attempts = [attempt for attempt in attempts if not attempt.is_empty]  # "Is Springfield in Oregon?"
        for slot, referent in enumerate(template.referents):
            rivals = {id for attempt in attempts if (id := attempt.ids[slot]) is not None}
            if len(topical := [id for id in rivals if self._scope.key(id) in self._scope.context.topics]) == 1:
                attempts = [attempt for attempt in attempts if attempt.ids[slot] == topical[0]]
            elif len(rivals) > 1 or referent.certainty == "possible":
                return replace(attempts[0], doubt=self._scope.entities.choice(self._scope.view, referent, rivals))
        return attempts[0]

    def _with_names(self, template: Template, ids: tuple[int | None, ...]) -> Attempt | None:
        texts = [referent.text for referent in template.referents]
        keys = {text: text if id is None else self._scope.key(id) for text, id in zip(texts, ids, strict=True)}
        taught = (
            self._scope.remembered.get("template", template_key(template.words), self._scope.context)
            if len(ids) == 1
            else None
        )
        if taught and (steps := self._scope.steps(taught["steps"])):
            found = Solver(self._scope, texts, ids, others=taught["others"]).along(steps)
            pattern = self._blank(found) if taught["sure"] else None
            return Attempt(
                Reading(pattern, keys, things=found, sure=taught["sure"]), ids, found.misfits, not found.proofs
            )
        solver = Solver(self._scope, texts, ids, others=not _OTHERS.isdisjoint(template.words))
        attempts = list(self._attempts(solver, template.words, keys, ids))
        if not attempts:
            self._note_unread(solver, template.words)
        return min(attempts, key=lambda attempt: attempt.rank, default=None)

    def _attempts(
        self, solver: Solver, words: Words, keys: dict[str, str], ids: tuple[int | None, ...]
    ) -> Iterator[Attempt]:
        for request in requests(words):
            if request.mode == "define" and self._scope.is_vast:  # stray facts about a thing do not say what it is
                request = Request("list", Linked(IS, request.things))
            things = solver.solve(request.things)
            subject = solver.solve(request.subject) if things and request.subject else None
            if things is None or (request.subject and subject is None):
                continue
            parts = [things, subject] if subject else [things]
            pattern, misfits = self._pattern(request, things, subject)
            is_empty = not things.proofs
            if request.mode == "verify" and subject:
                is_empty = subject.proofs.keys().isdisjoint([*things.proofs, *(things.refuted or ())])
            reading = Reading(pattern, keys, request.negated, request.mode, things, subject)
            doubt = next((part.doubt for part in parts if part.doubt), None)
            attempt = Attempt(reading, ids, misfits + sum(part.misfits for part in parts), is_empty, doubt)
            yield attempt
            if not any(attempt.rank):
                return

    def _pattern(self, request: Request, things: Finding, subject: Finding | None) -> tuple[Pattern | None, int]:
        """The one triple that a request comes to, if it does, and whether its subject is a misfit."""
        if request.mode in ("about", "define"):
            return (Pattern(key) if (key := self._only(things)) else None), 0
        if request.mode == "verify" and subject:
            return self._triple(things, subject)
        return (self._blank(things) if request.mode == "list" else None), 0

    def _blank(self, things: Finding) -> Pattern | None:
        """A longer path comes to one triple too, when all but its last step is known."""
        if not things.whole or things.vague or things.source is None or (things.proofs and things.source.name is None):
            return None
        if (source := self._only(things.source)) is None:
            return None
        relation = self._scope.view.graph.relations.key(things.steps[0] // 2)
        return Pattern(None, relation, source) if things.steps[0] % 2 else Pattern(source, relation, None)

    def _triple(self, things: Finding, subject: Finding) -> tuple[Pattern | None, int]:
        if (
            things.vague
            or subject.vague
            or things.source is None
            or None in (start := self._only(things.source), end := self._only(subject))
        ):
            return None, 0
        view, steps = self._scope.view, things.steps
        pairs = list(product(things.source.proofs, subject.proofs))
        told = [step for step in steps for a, b in pairs if view.holds(fact_of(a, step, b)) is not None]
        proof = next((things.proofs[id] for id in subject.proofs if id in things.proofs), ())
        is_direct = subject.name is not None and things.source.name is not None
        if (proof and not (is_direct and told)) or (
            told and not proof and view.holds(fact_of(pairs[0][0], told[0], pairs[0][1]))
        ):
            return None, 0  # shown by several facts, or told but not of the kind that was asked
        fitting = [step for step in steps if hops.fits(self._scope, subject, step ^ 1)]
        step = (told or fitting or steps)[0]
        relation = view.graph.relations.key(step // 2)
        return (Pattern(end, relation, start) if step % 2 else Pattern(start, relation, end)), not (told or fitting)

    def _only(self, found: Finding) -> str | None:
        if found.name is not None:
            return found.name
        return self._scope.key(next(iter(found.proofs))) if len(found.proofs) == 1 else None

    def _note_unread(self, solver: Solver, words: Words) -> None:
        for request in requests(words):
            phrases = shapes.chain(request.things) or []
            unknown = [phrase for phrase in phrases if not hops.candidates(self._scope, phrase)]
            if len(unknown) == 1 and unknown[0] in solver.unread and solver.unread[unknown[0]].proofs:
                self._unread.append((unknown[0], solver.unread[unknown[0]]))
