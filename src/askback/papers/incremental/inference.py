"""The paper's model behind the default's interface. `suggest`, `doubts` and blank relations stay the default's."""

import math
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from askback.errors import StoreError
from askback.graph import Ids, View, codes
from askback.ledger import Records
from askback.ledger.caches import Cache
from askback.papers.incremental.calibration import SHORTLIST
from askback.papers.incremental.model import EmbeddingModel, open_answers, standings
from askback.papers.incremental.settings import Settings
from askback.papers.incremental.training import Summary, fit
from askback.prediction import Inference
from askback.prediction.evaluation import FUSED
from askback.prediction.evidence import Explainer, triple_of
from askback.prediction.inference import RETRAIN_AFTER
from askback.prediction.scoring.budget import Clock
from askback.prediction.scoring.devices import device_named
from askback.prediction.scoring.edges import largest
from askback.prediction.scoring.reasoner import EXCEPTION
from askback.prediction.training import check_options, store, unstored
from askback.prediction.verdicts import is_second_value
from askback.values import Candidate, Evidence, Triple

FIRST_SECONDS = 20  # for the training that a question sets off, where there has been none


class EmbeddingInference(Inference):
    def __init__(self, records: Records, settings: Settings) -> None:
        super().__init__(records)
        self._settings = settings
        self._held: tuple[int, EmbeddingModel] | None = None  # with the head's count of models when it was loaded

    def score(self, view: View, triples: Iterable[Triple]) -> np.ndarray:
        found = map(view.ids, triples)
        return np.array([self.judge(view, ids)[0] if ids else math.nan for ids in found])  # type: ignore[arg-type]

    def judge(self, view: View, triple: Ids) -> tuple[float, list[Evidence]]:
        subject, relation, object = triple
        if (holds := view.holds(triple)) is not None:
            return float(holds), []
        if subject == object or not (model := self._model_for(view, relation, subject, object)):
            return math.nan, []
        if triple in model.removed:
            return math.nan, []
        ends = standings(model.embedding, view.adjacency, triple)
        probability = model.calibration.of_triple(ends)
        if is_second_value(view, subject, 2 * relation):
            values = view.adjacency.neighbours(subject, 2 * relation)
            return min(probability, EXCEPTION), [Explainer(view).other_values(subject, 2 * relation, values)]
        return probability, self._reason(ends[0].rank)

    def candidates(
        self, view: View, subject: int | None, relation: int | None, object: int | None, top: int
    ) -> list[Candidate]:
        if relation is None:
            return super().candidates(view, subject, relation, object, top)
        source, step = (object, 2 * relation + 1) if subject is None else (subject, 2 * relation)
        assert source is not None
        if not (model := self._model_for(view, relation, source)):
            return []
        answers = open_answers(model.embedding, view.adjacency, source, step)
        scores = model.embedding.scores(source, step)[answers]
        barred = len(model.removed) + len(view.graph.denied) + len(view.overlay)
        best = largest(scores, max(SHORTLIST, top + barred))
        found: list[Candidate] = []
        for answer, p in zip(answers[best].tolist(), model.calibration.of_answers(scores[best]).tolist(), strict=True):
            triple = triple_of(source, step, answer)
            if len(found) < top and view.holds(triple) is None and triple not in model.removed:
                p *= EXCEPTION if is_second_value(view, source, step) else 1
                found.append(self._candidate(view, triple, answer, p, self._reason(len(found) + 1)))
        return found

    def scores(self, view: View, source: int, step: int) -> dict[str, np.ndarray]:
        """By the vectors alone, as in the paper: a stored fact does not rank first for being stored."""
        if not (model := self._model_for(view, step // 2, source)):
            return {}
        scores = np.full(len(view.adjacency.start), -np.inf, np.float32)
        known = model.embedding.scores(source, step)[: len(scores)]
        scores[: len(known)] = known
        return {FUSED: scores}

    def paths(self, relation: int) -> list[tuple[tuple[int, ...], float]]:
        """None, so the dialogue turns to the expert for the answer itself, as in section 3.4."""
        return []

    def skill(self, relation: int) -> float:
        """Unmeasured, so that no example is asked for on its account: the paper asks for none."""
        return math.nan

    def train(
        self,
        *,
        held_out: Iterable[Triple] | None = None,
        negatives: Iterable[Triple] | None = None,
        seconds: float | None = None,
        seed: int = 0,
        device: str = "cpu",
    ) -> Summary:
        check_options(seconds, seed)
        device_named(device)
        records, clock = self._records, Clock(seconds)
        with records.lock:
            records.refresh()
            graph, cache = records.graph, self._cache()
            facts, version = graph.adjacency.triples(), graph.version
            true, false = unstored(graph, held_out or ()), unstored(graph, negatives or ())
        given = codes.decode(true), codes.decode(codes.without(false, true))
        embedding, calibration, summary = fit(self._settings, facts, *given, clock=clock, seed=seed, device=device)
        if len(facts):
            store(cache, EmbeddingModel(embedding, calibration, version=version, seed=int(seed)).checkpoint())
        return summary

    def needs_training(self) -> bool:
        model, version = self._stored(), self._records.graph.version
        return version > (1 + RETRAIN_AFTER) * (model.trained_at if model else 0)

    def _reason(self, rank: int) -> list[Evidence]:
        """Vectors point to no stored fact, so the rank is all that there is to show."""
        return [Evidence("similar", f"It is {type(self._settings).__name__}'s guess number {rank:,}.", weight=0.0)]

    def _model_for(self, view: View, relation: int, *entities: int) -> EmbeddingModel | None:
        """None unless it has learned them all. It learns shared facts only, not those that await confirmation."""
        graph, shared = view.graph, view.graph.adjacency
        if not graph.counts[relation] or not all(id < len(shared.start) and len(shared.of_node(id)) for id in entities):
            return None
        model = self._stored() or self._first_model()
        self._held = None  # if the teaching is interrupted, the next call starts again from the checkpoint
        model.follow(graph)
        self._held = self._records.head.models, model
        # A newer checkpoint from another process may lack what was removed meanwhile.
        is_known = relation < len(model.embedding.relations) and max(entities) < len(model.embedding.entities)
        return model if is_known else None

    def _stored(self) -> EmbeddingModel | None:
        models = self._records.head.models
        if not self._held or self._held[0] != models:
            checkpoint = self._cache().load()
            self._held = (models, EmbeddingModel.of(checkpoint, self._settings)) if checkpoint else None
        return self._held[1] if self._held else None

    def _first_model(self) -> EmbeddingModel:
        graph, none = self._records.graph, np.zeros((0, 3), np.int64)
        embedding, calibration, _ = fit(
            self._settings, graph.adjacency.triples(), none, none, clock=Clock(FIRST_SECONDS), seed=0, device="cpu"
        )
        model = EmbeddingModel(embedding, calibration, version=graph.version, seed=0)
        with suppress(StoreError):  # a base that may only be read can still answer
            store(self._cache(), model.checkpoint())
        return model

    def _cache(self) -> Cache:
        return self._records.cache(self._settings.name, made_by=["askback.papers.incremental"])
