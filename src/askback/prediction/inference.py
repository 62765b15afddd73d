"""The one object that the rest of the package asks. Hold `records.lock` around every call but `train`."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, partial
from typing import cast

import numpy as np

from askback.errors import InputError
from askback.graph import View
from askback.graph.adjacency import Ids
from askback.ledger import Records
from askback.ledger.schema import Schema
from askback.prediction import doubts, rules, suggestions, training
from askback.prediction.candidates import ScoredAnswer, guess_entities, guess_relations
from askback.prediction.current_model import CurrentModel
from askback.prediction.evaluation import FUSED, Evaluation, evaluate
from askback.prediction.evidence import Explainer
from askback.prediction.scoring.paths import lengths
from askback.prediction.tables import Tables
from askback.prediction.verdicts import INAPPLICABLE, weigh
from askback.prediction.vetoes import Vetoes
from askback.values import Candidate, Evidence, Pattern, Report, Rule, Speaker, Triple

RETRAIN_AFTER = 0.2  # changes, as a share of the facts at the last training
WELL_KNOWN = 256  # facts of a relation
IN_FULL, EXPLAINED = 1, 10  # candidates that get all their evidence, and that get one reason
WORTH_EXPLAINING = 0.3  # the probability from which any gets all of it


class Inference:
    def __init__(self, records: Records, schema: Schema | None = None) -> None:
        self._records, self._schema = records, schema
        self._loaded: tuple[int, CurrentModel] | None = None  # with the head's count of models at the time

    def score(self, view: View, triples: Iterable[Triple]) -> np.ndarray:
        """P(true) of each: 1 if stored, 0 if denied, NaN if there is nothing to go on."""
        found = [view.ids(triple) for triple in triples]
        known = [(cast(Ids, ids), place) for place, ids in enumerate(found) if ids]
        model, scores = self._current(), np.full(len(found), np.nan)
        rank = lru_cache(maxsize=16)(partial(model.rank, view))
        for triple, place in sorted(known, key=lambda item: item[0][1:]):  # so that neighbours share a query
            if (holds := view.holds(triple)) is not None:
                scores[place] = holds
            elif verdict := weigh(model, view, triple, rank):
                scores[place] = verdict.probability
        return scores

    def judge(self, view: View, triple: Ids) -> tuple[float, list[Evidence]]:
        """The probability that `score` gives, and for an inference its evidence."""
        if (holds := view.holds(triple)) is not None:
            return float(holds), []
        verdict = weigh(self._current(), view, triple)
        if not verdict or math.isnan(probability := verdict.probability):
            return math.nan, []
        return probability, verdict.evidence()

    def predict(self, view: View, pattern: Pattern, top: int) -> list[Candidate]:
        if pattern.count(None) != 1:
            raise InputError(
                f"To predict, leave exactly one part of the pattern blank (None), not {pattern.count(None)}."
            )
        ids = view.ids(pattern)
        return self.candidates(view, *ids, top) if ids else []

    def candidates(
        self, view: View, subject: int | None, relation: int | None, object: int | None, top: int
    ) -> list[Candidate]:
        """For the one blank, best first, neither stored nor denied."""
        model = self._current()
        if relation is None:
            return self._explained(
                view, guess_relations(model, view, cast(int, subject), cast(int, object), top), blank=1
            )
        source, step = (cast(int, object), 2 * relation + 1) if subject is None else (subject, 2 * relation)
        guesses = guess_entities(model, view, model.rank(view, source, step), top) if view.degree(source) else []
        return self._explained(view, guesses, blank=0 if subject is None else 2)

    def objection(self, view: View, source: int, step: int) -> Evidence | None:
        """Why a step does not seem to apply to an entity at all, if it does not."""
        ranking = self._current().rank(view, source, step) if view.degree(source) else None
        if ranking and ranking.absence and ranking.applies < INAPPLICABLE:
            return Explainer(view).lacking(ranking.query, ranking.absence)
        return None

    def paths(self, relation: int) -> list[tuple[tuple[int, ...], float]]:
        """The steps from subject to object that predict a relation, each with its precision, best first."""
        model = self._current()
        found, vetoed = (
            model.study(2 * relation).rules,
            {rule.path for rule in model.vetoes.of(relation) if rule.answer is None},
        )
        best = np.argsort(-found.precision, kind="stable")
        paths = zip(found.paths[best].tolist(), lengths(found.paths[best]).tolist(), strict=True)
        trimmed = zip([tuple(path[:length]) for path, length in paths], found.precision[best].tolist(), strict=True)
        return [(path, precision) for path, precision in trimmed if path and path not in vetoed]

    def skill(self, relation: int) -> float:
        """From 0 to 1: as measured in training, or else as the relation's examples and its best path suggest."""
        model = self._current()
        if model.trained and relation < len(model.trained.skill) and not np.isnan(model.trained.skill[relation]):
            return float(model.trained.skill[relation])
        facts = model.graph.counts[relation]
        best = 0.5 if facts > WELL_KNOWN else model.study(2 * relation).rules.precision.max(initial=0)
        return float(best * facts / (facts + 4))

    def suggest(self, view: View, pattern: Pattern, top: int) -> list[Candidate]:
        """The likeliest missing facts that fit a pattern. Each probability allows that no answer may be missing."""
        if not (ids := view.ids(pattern)):
            return []
        blank = 0 if pattern.subject is None and pattern.object is not None else 2
        return self._explained(view, suggestions.suggest(self._current(), view, ids, top), blank=blank)

    def doubts(self, view: View, pattern: Pattern, top: int) -> list[Candidate]:
        """The stored facts that the others speak against, each with its probability if it had not been told."""
        _relation(view, pattern.relation)
        ids, entities = view.ids(pattern), view.graph.entities
        return [
            replace(
                self._candidate(view, doubt.triple, doubt.triple[2], doubt.probability, doubt.evidence),
                instead=None if doubt.instead is None else entities.key(doubt.instead),
            )
            for doubt in (doubts.find(self._current(), view, ids, top) if ids else [])
        ]

    def rules(self, view: View, relation: str | None, top: int, *, vetoed: bool = False) -> list[Rule]:
        """The surest rules in use, or those that have been vetoed."""
        return rules.listed(self._current(), view, _relation(view, relation), top, vetoed=vetoed)

    def veto(self, rule: Rule | str, speaker: Speaker | None, *, undo: bool = False) -> Report:
        """Stop using a rule, given as itself, its id or its text."""
        records = self._records
        with records.lock:
            records.refresh()
            graph, found = records.graph, rules.named(self._current(), records.graph.shared(), rule)
        with records.writing(speaker, experts_only="veto a rule") as draft:
            if draft.graph is not graph:  # its ids have changed
                found = rules.named(self._current(), draft.graph.shared(), rule)
            vetoes = self._current().vetoes
            (vetoes.lift if undo else vetoes.impose)(draft, found)
        return draft.report

    def train(
        self,
        *,
        held_out: Iterable[Triple] | None = None,
        negatives: Iterable[Triple] | None = None,
        seconds: float | None = None,
        seed: int = 0,
        device: str = "cpu",
    ) -> training.TrainingSummary:
        """Nothing changes until it has finished, so it can be interrupted at any time."""
        return training.train(
            self._records, held_out=held_out or (), negatives=negatives or (), seconds=seconds, seed=seed, device=device
        )

    def evaluate(self, view: View, triples: Iterable[Triple], also_true: Iterable[Triple] = ()) -> Evaluation:
        return evaluate(view, triples, also_true, partial(self.scores, view))

    def scores(self, view: View, source: int, step: int) -> dict[str, np.ndarray]:
        """What `evaluate` ranks by. Fused, entities are in the order that `predict` gives, after the stored answers."""
        ranking = self._current().rank(view, source, step)
        alone = ranking.query.alone()
        fused = ranking.beyond(alone).astype(np.float64)
        fused[ranking.entities] = 1e4 + ranking.log_shares.astype(np.float64)
        for scores in (fused, *alone.values()):
            scores[ranking.query.known] = np.inf
        return {FUSED: fused, **alone}

    def needs_training(self) -> bool:
        model = self._loaded_model()
        changes, facts = model.graph.version - model.trained_at, model.graph.counts.sum()
        return bool(facts >= training.FEWEST_FACTS and changes > RETRAIN_AFTER * model.trained_counts.sum())

    def _loaded_model(self) -> CurrentModel:
        records = self._records
        if not self._loaded or self._loaded[0] != records.head.models or self._loaded[1].graph is not records.graph:
            checkpoint = training.model_cache(records).load() if records.head.models else None
            # Another process may have trained on facts that this one is yet to read. The head will then move on.
            usable = checkpoint if checkpoint and checkpoint["version"] <= records.graph.version else None
            self._loaded = (
                records.head.models,
                CurrentModel(
                    records.graph, usable, Vetoes(records), Tables(records.graph, self._schema or Schema(records))
                ),
            )
        return self._loaded[1]

    def _current(self) -> CurrentModel:
        model = self._loaded_model()
        model.follow()
        return model

    @staticmethod
    def _explained(view: View, guesses: list[ScoredAnswer], *, blank: int) -> list[Candidate]:
        """`blank` is the place in the triple that names each candidate."""
        explainer, names, candidates = Explainer(view), view.graph.relations if blank == 1 else view.graph.entities, []
        for place, (ranking, answer, probability) in enumerate(guesses):
            triple, evidence = guesses[place].triple, []
            if place < IN_FULL or probability >= WORTH_EXPLAINING:
                evidence = explainer.some_reason(ranking.query, answer) + explainer.objections(ranking, answer)
            elif place < EXPLAINED:
                evidence = explainer.some_reason(ranking.query, answer, 1)
            fact = view.graph.fact(triple)
            candidates.append(Candidate(fact[blank], names.name(triple[blank]), fact, probability, evidence))
        return candidates

    @staticmethod
    def _candidate(view: View, triple: Ids, answer: int, probability: float, evidence: list[Evidence]) -> Candidate:
        entities = view.graph.entities
        return Candidate(entities.key(answer), entities.name(answer), view.graph.fact(triple), probability, evidence)


def _relation(view: View, name: str | None) -> int | None:
    id = None if name is None else view.graph.relations.find(name)
    if name is not None and (id is None or not view.knows_relation(id)):
        raise InputError(f"No relation is called {name!r}. Check the spelling.")
    return id
