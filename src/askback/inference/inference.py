"""The one object that the rest of the package asks. Hold `records.lock` around every call but `train`."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache, partial

import numpy as np

from askback.errors import InputError
from askback.graph import View
from askback.graph.adjacency import Ids
from askback.inference import review, training
from askback.inference.evaluation import FUSED, Evaluation, evaluate
from askback.inference.evidence import Explainer, triple_of
from askback.inference.learnt import Learnt
from askback.inference.verdicts import Denials, Verdict, is_second_value
from askback.reasoning.network import sigmoid
from askback.reasoning.reasoner import EXCEPTION, Ranking, exception, log_odds
from askback.records import Records
from askback.values import Candidate, Evidence, Pattern, Triple

RETRAIN_AFTER = 0.2  # changes, as a share of the facts at the last training
WELL_KNOWN = 256  # facts of a relation


class Inference:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._loaded: tuple[int, Learnt, Denials] | None = None

    def score(self, view: View, triples: Iterable[Triple]) -> np.ndarray:
        """P(true) of each: 1 if stored, 0 if denied, NaN if there is nothing to go on."""
        found = [view.ids(triple) for triple in triples]
        scores = np.full(len(found), np.nan)
        rank = lru_cache(maxsize=16)(partial(self._learnt().rank, view))
        known = [(ids, place) for place, ids in enumerate(found) if ids]
        for ids, place in sorted(known, key=lambda item: item[0][1:]):  # so that neighbours share a query
            verdict = self._verdict(view, ids, rank)  # type: ignore[arg-type]
            scores[place] = verdict if isinstance(verdict, float) else verdict.probability
        return scores

    def judge(self, view: View, triple: Ids) -> tuple[float, list[Evidence]]:
        """The probability that `score` gives, and for an inference its evidence."""
        verdict = self._verdict(view, triple, partial(self._learnt().rank, view))
        if isinstance(verdict, float):
            return verdict, []
        probability = verdict.probability
        return probability, [] if math.isnan(probability) else verdict.evidence(view)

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
        if relation is None:
            assert subject is not None and object is not None
            return self._relations_between(view, subject, object, top)
        source, step = (object, 2 * relation + 1) if subject is None else (subject, 2 * relation)
        assert source is not None
        if not view.degree(source):
            return []
        ranking, explainer = self._learnt().rank(view, source, step), Explainer(view)
        return [
            self._candidate(
                view, triple_of(source, step, answer), answer, p, explainer.some_reason(ranking.query, answer)
            )
            for answer, p in self._guesses(view, ranking, top)
        ]

    def paths(self, relation: int) -> list[tuple[tuple[int, ...], float]]:
        """The steps from subject to object that predict a relation, each with its precision, best first."""
        rules = self._learnt().study(2 * relation).rules
        best = np.argsort(-rules.precision, kind="stable")
        paths = zip(rules.paths[best].tolist(), rules.precision[best].tolist(), strict=True)
        return [(tuple(path[: path.index(-1)] if path[-1] < 0 else path), p) for path, p in paths if path[0] >= 0]

    def skill(self, relation: int) -> float:
        """From 0 to 1: as measured in training, or else as the relation's examples and its best path suggest."""
        learnt = self._learnt()
        if learnt.model and relation < len(learnt.model.skill) and not np.isnan(learnt.model.skill[relation]):
            return float(learnt.model.skill[relation])
        facts = learnt.graph.counts[relation]
        best = 0.5 if facts > WELL_KNOWN else learnt.study(2 * relation).rules.precision.max(initial=0)
        return float(best * facts / (facts + 4))

    def suggest(self, view: View, pattern: Pattern, top: int) -> list[Candidate]:
        """The likeliest missing facts that fit a pattern. Each probability allows that no answer may be missing."""
        learnt, found = self._learnt(), {}
        if not (ids := view.ids(pattern)):
            return []
        for source, step in review.promising_queries(learnt, view, ids, top):
            ranking = learnt.rank(view, source, step)
            for answer, p in self._guesses(view, ranking, min(top, len(ranking.entities))):
                triple = triple_of(source, step, answer)
                fits = all(wanted in (None, id) for wanted, id in zip(ids, triple, strict=True))
                if fits and ranking.query.support(answer):
                    found[triple] = max(
                        found.get(triple, (0,)), (review.discounted(learnt, ranking, answer, p), source, step, answer)
                    )
        explainer, candidates = Explainer(view), []
        for triple, (p, source, step, answer) in sorted(found.items(), key=lambda item: -item[1][0])[:top]:
            evidence = explainer.some_reason(learnt.rank(view, source, step).query, answer)
            candidates.append(
                self._candidate(view, triple, triple[0 if ids[0] is None and ids[2] is not None else 2], p, evidence)
            )
        return candidates

    def doubts(self, view: View, top: int) -> list[Candidate]:
        """The stored facts that the others make least likely, each with that probability."""
        learnt, doubted = self._learnt(), []

        def without(triple: Ids) -> tuple[View, Verdict | float]:
            rest = view.supposing(hidden=[triple])
            return rest, self._verdict(rest, triple, partial(learnt.rank, rest))

        for triple in review.odd_facts(learnt, view, top):
            if isinstance(verdict := without(triple)[1], Verdict):
                doubted.append((verdict.raw, verdict.log_odds, triple))
        candidates = []
        for probability, _, triple in sorted(doubted)[:top]:
            rest, verdict = without(triple)
            assert isinstance(verdict, Verdict)
            candidates.append(self._candidate(view, triple, triple[2], probability, verdict.evidence(rest)))
        return candidates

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
        ranking = self._learnt().rank(view, source, step)
        alone = ranking.query.alone()
        fused = ranking.beyond(alone)
        fused[ranking.entities] = 1e5 - np.arange(len(ranking.entities))
        for scores in (fused, *alone.values()):
            scores[ranking.query.known] = np.inf
        return {FUSED: fused, **alone}

    def needs_training(self) -> bool:
        learnt = self._state()[0]
        changes, facts = learnt.graph.version - learnt.trained_at, learnt.graph.counts.sum()
        return bool(facts >= training.FEWEST_FACTS and changes > RETRAIN_AFTER * learnt.trained_counts.sum())

    def _state(self) -> tuple[Learnt, Denials]:
        records = self._records
        if not self._loaded or self._loaded[0] != records.head.models or self._loaded[1].graph is not records.graph:
            checkpoint = records.ledger.load_checkpoint(training.CHECKPOINT) if records.head.models else None
            # Another process may have trained on facts that this one is yet to read. The head will then move on.
            usable = checkpoint if checkpoint and checkpoint["version"] <= records.graph.version else None
            self._loaded = records.head.models, Learnt(records.graph, usable), Denials(records.graph)
        return self._loaded[1:]

    def _learnt(self) -> Learnt:
        learnt, denials = self._state()
        learnt.follow()
        denials.follow()
        return learnt

    def _verdict(self, view: View, triple: Ids, rank: Callable[[int, int], Ranking]) -> Verdict | float:
        """A plain number if there is nothing to infer, or nothing to infer from."""
        subject, relation, object = triple
        if (holds := view.holds(triple)) is not None:
            return float(holds)
        second_value = is_second_value(view, subject, 2 * relation)
        if not (view.degree(subject) and (view.degree(object) or second_value)):
            return math.nan
        forward, backward = rank(subject, 2 * relation), rank(object, 2 * relation + 1)
        if subject == object and not (second_value or forward.query.support(object) >= 0.5):
            return math.nan
        return Verdict(forward, backward, log_odds(forward, backward) + self._state()[1].shift(triple), second_value)

    def _guesses(self, view: View, ranking: Ranking, top: int) -> list[tuple[int, float]]:
        """Answers and their probabilities, allowing for what people have denied."""
        query, denials = ranking.query, self._state()[1]
        discount = exception(query.profile.sizes[1]) if is_second_value(view, query.source, query.step) else 1
        # Denials may strike candidates out and reorder the shortlist, so take enough to spare.
        spare = denials.count(query.source, query.step) + len(view.overlay)
        answers, probabilities = ranking.best(max(top + spare, len(ranking.entities) if view.graph.denied else 0))
        guesses = []
        for answer, p in zip(answers.tolist(), probabilities.tolist(), strict=True):
            triple = triple_of(query.source, query.step, answer)
            if view.overlay.get(triple, triple not in view.graph.denied) is not False:
                odds = p * math.exp(denials.shift(triple))
                guesses.append((answer, odds / (odds + 1 - p) * discount))
        return sorted(guesses, key=lambda guess: -guess[1])[:top]

    def _relations_between(self, view: View, subject: int, object: int, top: int) -> list[Candidate]:
        learnt, explainer, found = self._learnt(), Explainer(view), []
        for relation in review.fitting_relations(view, subject, object, top):
            triple = subject, relation, object
            verdict = self._verdict(view, triple, partial(learnt.rank, view))
            if isinstance(verdict, Verdict) and not math.isnan(verdict.probability):
                # The judge assumes that half of its triples are true. Here, about one of many relations is.
                p = float(sigmoid(np.float64(verdict.log_odds - 2))) * (EXCEPTION if verdict.excluded() else 1)
                found.append((p, triple, verdict))
        relations = view.graph.relations
        return [
            Candidate(
                relations.key(t[1]),
                relations.name(t[1]),
                view.graph.fact(t),
                p,
                explainer.some_reason(v.forward.query, object),
            )
            for p, t, v in sorted(found, key=lambda item: -item[0])[:top]
        ]

    @staticmethod
    def _candidate(view: View, triple: Ids, answer: int, probability: float, evidence: list[Evidence]) -> Candidate:
        entities = view.graph.entities
        return Candidate(entities.key(answer), entities.name(answer), view.graph.fact(triple), probability, evidence)
