"""One LSTM for all relations: P(r | s, t) = sigmoid(mean over the paths p of cos(v_r, LSTM(p)))."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from askback.papers.ikai.paths import Feature
from askback.papers.ikai.settings import Settings

ROWS = 64  # of the first table of relation vectors, which doubles when it is full


class Example(NamedTuple):
    relation: int
    paths: np.ndarray  # (paths, longest), padded with -1
    holds: bool


class Predictor:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._rows: dict[tuple[str, str], int] = {}
        torch.manual_seed(settings.seed)
        self._lstm = nn.LSTM(settings.dimensions, settings.dimensions, batch_first=True, device=settings.device)
        self._vectors = torch.empty(0, settings.dimensions, device=settings.device)
        self._grow(ROWS)

    def example(self, relation: str, features: Sequence[Feature], holds: bool) -> Example:
        paths = np.full((len(features), self._settings.longest_path), -1)
        for row, feature in zip(paths, features, strict=True):
            row[: len(feature)] = list(map(self._row, feature))
        return Example(self._row((relation, "forward")), paths, holds)

    def train(self, examples: Sequence[Example], epochs: int, random: np.random.Generator) -> None:
        size = self._settings.batch
        for _ in range(epochs if examples else 0):
            shuffled = [examples[i] for i in random.permutation(len(examples))]
            batches = _Batches(shuffled, self._settings.device)
            for start in range(0, len(shuffled), size):
                logits = self._logits(batches, start, min(start + size, len(shuffled)), self._settings.dropout)
                loss = nn.functional.binary_cross_entropy_with_logits(logits, batches.labels[start : start + size])
                self._optimiser.zero_grad()
                loss.backward()  # type: ignore[no-untyped-call]
                self._optimiser.step()

    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        with torch.no_grad():
            logits = self._logits(_Batches(examples, self._settings.device), 0, len(examples), dropout=0)
        return logits.sigmoid().cpu().numpy()

    def _logits(self, batches: "_Batches", start: int, stop: int, dropout: float) -> torch.Tensor:
        rows = slice(batches.offsets[start], batches.offsets[stop])
        vectors = nn.functional.embedding(batches.tokens[rows], self._vectors)
        states, _ = self._lstm(nn.functional.dropout(vectors[:, 1:], dropout))
        paths = (states * batches.is_last[rows]).sum(dim=1)
        cosines = nn.functional.cosine_similarity(paths, vectors[:, 0]) * batches.shares[rows]
        return cosines.new_zeros(stop - start).index_add(0, batches.owners[rows] - start, cosines)

    def _row(self, token: tuple[str, str]) -> int:
        row = self._rows.setdefault(token, len(self._rows))
        if row == len(self._vectors):
            self._grow(row)
        return row

    def _grow(self, rows: int) -> None:
        dimensions, device = self._settings.dimensions, self._settings.device
        fresh = torch.randn(rows, dimensions, device=device) / dimensions**0.5
        self._vectors = torch.cat([self._vectors.detach(), fresh]).requires_grad_()
        parameters = [self._vectors, *self._lstm.parameters()]
        self._optimiser = torch.optim.Adam(parameters, lr=self._settings.learning_rate, fused=True)


class _Batches:
    """Examples as flat tensors with a row for each path, moved to the device at once."""

    def __init__(self, examples: Sequence[Example], device: str) -> None:
        counts = np.array([len(example.paths) for example in examples])
        paths = np.concatenate([example.paths for example in examples])
        relations = np.repeat([example.relation for example in examples], counts)
        is_last = np.arange(paths.shape[1]) == (paths >= 0).sum(axis=1, keepdims=True) - 1
        self.offsets = [0, *np.cumsum(counts).tolist()]
        self.tokens = torch.tensor(np.column_stack([relations, paths.clip(0)]), device=device)
        self.is_last = torch.tensor(is_last[:, :, None], dtype=torch.float32, device=device)
        self.owners = torch.tensor(np.repeat(np.arange(len(examples)), counts), device=device)
        self.shares = torch.tensor(np.repeat(1 / counts, counts), dtype=torch.float32, device=device)
        self.labels = torch.tensor([example.holds for example in examples], dtype=torch.float32, device=device)
