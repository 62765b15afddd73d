"""The data buffer, and continual learning from it. A *task* is one relation."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import ceil
from typing import TYPE_CHECKING

import numpy as np

from askback.errors import ModelError
from askback.papers.ikai.paths import Feature
from askback.papers.ikai.settings import Settings

if TYPE_CHECKING:
    from askback.papers.ikai.predictor import Example


@dataclass
class Task:
    training: list["Example"] = field(default_factory=list)
    validation: list["Example"] = field(default_factory=list)
    score: float | None = None  # macro-F1 on `validation`; None until it has been trained on


class Tasks:
    def __init__(self, settings: Settings, random: np.random.Generator) -> None:
        try:
            from askback.papers.ikai.predictor import Predictor
        except ModuleNotFoundError as error:
            raise ModelError("IKAI's engine needs PyTorch. Install askback with the `torch` extra.") from error
        self._settings, self._random = settings, random
        self._predictor = Predictor(settings)
        self._tasks: defaultdict[str, Task] = defaultdict(Task)

    def add(self, relation: str, features: list[Feature], *, holds: bool, validates: bool) -> None:
        if features:
            task = self._tasks[relation]
            (task.validation if validates else task.training).append(self._predictor.example(relation, features, holds))

    def is_learned(self, relation: str) -> bool:
        return self._tasks[relation].score is not None

    def is_poorly_learned(self, relation: str) -> bool:
        scores = {key: task.score for key, task in self._tasks.items() if task.score is not None}
        worst = sorted(scores, key=scores.__getitem__)[: ceil(self._settings.poorly_learned * len(scores))]
        return relation in worst

    def train_all(self) -> None:
        examples = [example for task in self._tasks.values() for example in task.training]
        self._predictor.train(examples, self._settings.initial_epochs, self._random)
        for task in self._tasks.values():
            self._validate(task)

    def train(self, relation: str) -> None:
        """Learn a new task, or recollect an old one, from a sample of the buffer."""
        task, settings = self._tasks[relation], self._settings
        if task.score is not None and not settings.learns_past_tasks:
            return
        sample = []
        for label in (True, False):
            examples = [example for example in task.training if example.holds == label]
            sample += [examples[i] for i in self._random.permutation(len(examples))[: settings.sample]]
        epochs = settings.epochs_if_new if task.score is None else settings.epochs_if_learned
        self._predictor.train(sample, epochs, self._random)
        self._validate(task)

    def predict(self, relation: str, features: list[Feature]) -> float:
        return float(self._predictor.predict([self._predictor.example(relation, features, holds=True)])[0])

    def _validate(self, task: Task) -> None:
        if task.validation:
            truth = np.array([example.holds for example in task.validation])
            task.score = macro_f1(truth, self._predictor.predict(task.validation) >= 0.5)
        elif task.training:
            task.score = 0.0


def f1(truth: np.ndarray, predicted: np.ndarray) -> float:
    return float(2 * (truth & predicted).sum() / max(1, truth.sum() + predicted.sum()))


def macro_f1(truth: np.ndarray, predicted: np.ndarray) -> float:
    return (f1(truth, predicted) + f1(~truth, ~predicted)) / 2
