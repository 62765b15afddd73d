"""From a question to its best reading: each way to find its names, each way to parse the rest, tried on the graph."""

import math
from dataclasses import dataclass, replace
from itertools import islice, product

from askback.english.lexicon import ARTICLES, word_set
from askback.qa.context import Choice
from askback.qa.grammar.linking import suggestions
from askback.qa.grammar.linking.scope import Scope
from askback.qa.grammar.reading import Reading
from askback.qa.grammar.solving import hops, patterns
from askback.qa.grammar.solving.findings import Finding, joined
from askback.qa.grammar.solving.solver import Solver
from askback.qa.grammar.syntax import logical_form, mentions
from askback.qa.grammar.syntax.logical_form import Linked, Request
from askback.qa.grammar.syntax.mentions import Template
from askback.qa.grammar.syntax.requests import requests
from askback.qa.grammar.vocabulary import thesaurus
from askback.qa.grammar.vocabulary.senses import IS, Phrase, Words

FEW_TEMPLATES = 3
MOST_BINDINGS = 12  # ways to choose among namesakes
AS_LIKELY = 0.5  # templates whose weights differ by less have the same capitalised names
_OTHERS = word_set("also other another else")

Binding = tuple[int | None, ...]  # the entity that each name stands for, or None if it is new


@dataclass(frozen=True)
class Attempt:
    reading: Reading
    ids: Binding
    misfits: int
    is_empty: bool
    doubt: Choice | None = None

    @property
    def is_idle(self) -> bool:
        """It gives no answer, and nothing to infer or ask."""
        return self.is_empty and self.reading.pattern is None and self.doubt is None

    @property
    def rank(self) -> tuple[bool, int, bool, bool]:
        return self.doubt is not None, self.misfits, self.is_empty, self.is_idle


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
        return None if best is None else best.doubt or best.reading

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
        for slot, referent in enumerate(template.referents):
            rivals = {id for attempt in attempts if (id := attempt.ids[slot]) is not None}
            topics = self._scope.context.topics
            topical = sorted(
                (id for id in rivals if self._scope.key(id) in topics), key=lambda id: topics.index(self._scope.key(id))
            )
            if len(topical) == 1 or (topical and self._scope.key(topical[0]) == topics[0]):
                attempts = [attempt for attempt in attempts if attempt.ids[slot] == topical[0]]
            elif len(rivals) > 1 or referent.certainty == "possible":
                return replace(attempts[0], doubt=self._scope.entities.choice(self._scope.view, referent, rivals))
        return attempts[0]

    def _with_names(self, template: Template, ids: Binding) -> Attempt | None:
        texts = [referent.text for referent in template.referents]
        keys = {text: text if id is None else self._scope.key(id) for text, id in zip(texts, ids, strict=True)}
        if len(ids) == 1 and (attempt := self._as_taught(template, keys, ids)):
            return attempt
        solver = Solver(self._scope, texts, ids, others=not _OTHERS.isdisjoint(template.words))
        attempts = []
        for request in requests(template.words):
            if attempt := self._as_requested(solver, request, keys, ids):
                attempts.append(attempt)
                if not any(attempt.rank):
                    break
        if not attempts:
            self._note_unread(solver, template.words)
        return min(attempts, key=lambda attempt: attempt.rank, default=None)

    def _as_taught(self, template: Template, keys: dict[str, str], ids: Binding) -> Attempt | None:
        scope = self._scope
        taught = scope.remembered.get("template", template_key(template.words), scope.context)
        if not taught or not (steps := scope.steps(taught["steps"])):
            return None
        found = Solver(scope, list(keys), ids, others=taught["others"]).along(steps)
        pattern = patterns.with_blank(scope, found) if taught["sure"] else None
        return Attempt(Reading(pattern, keys, things=found, sure=taught["sure"]), ids, found.misfits, not found.proofs)

    def _as_requested(self, solver: Solver, request: Request, keys: dict[str, str], ids: Binding) -> Attempt | None:
        scope = self._scope
        if request.mode == "define" and ids == (None,) and " of " in next(iter(keys)):
            return None  # "the CFO of Volta" is likelier a relation than a name
        if request.mode == "define" and scope.is_vast:  # stray facts about a thing do not say what it is
            request = Request("list", Linked(IS._replace(past=True), request.things))
        things = solver.solve(request.things)
        subject = solver.solve(request.subject) if things and request.subject else None
        if things is None or (request.subject and subject is None):
            return None
        pattern, is_misfit, is_empty = None, False, not things.proofs
        if request.mode == "verify" and subject:
            pattern, is_misfit = patterns.to_verify(scope, things, subject)
            is_empty = subject.proofs.keys().isdisjoint([*things.proofs, *(things.refuted or ())])
        elif request.mode in ("about", "define"):
            pattern = patterns.about(scope, things)
        elif request.mode == "list":
            pattern = patterns.with_blank(scope, things)
        both = joined({}, things, *([subject] if subject else []))
        reading = Reading(pattern, keys, request.negated, request.mode, things, subject)
        return Attempt(reading, ids, both.misfits + is_misfit, is_empty, both.doubt)

    def _note_unread(self, solver: Solver, words: Words) -> None:
        for request in requests(words):
            phrases = logical_form.chain(request.things) or []
            unknown = [phrase for phrase in phrases if not hops.candidates(self._scope, phrase)]
            if len(unknown) == 1 and unknown[0] in solver.unread and solver.unread[unknown[0]].proofs:
                self._unread.append((unknown[0], solver.unread[unknown[0]]))
