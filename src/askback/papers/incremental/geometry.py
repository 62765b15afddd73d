"""The two scoring functions. Each makes a query vector of a source and a relation, and measures answers against it.

The *energy* of a triple is the paper's d: the lower, the likelier. A `sign` is 1 from subject to object, -1 back.
"""

from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from askback.compiling import compiled


class Geometry(Protocol):
    def query(self, sources: Tensor, relations: Tensor, signs: Tensor) -> Tensor:
        """(n, k), (n, k) and (n, 1) to (n, k)."""

    def energy(self, queries: Tensor, answers: Tensor) -> Tensor:
        """Over the last axis."""

    def energies_on_cpu(self, queries: np.ndarray, table: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """`energy(queries[:, None], table[rows])` without the copy of the rows, which is most of PyTorch's cost."""


_kernel = compiled(fastmath=True)


class Translation:
    """TransE (Bordes et al., 2013): d = ‖h + r - t‖₁."""

    def query(self, sources: Tensor, relations: Tensor, signs: Tensor) -> Tensor:
        return torch.addcmul(sources, relations, signs)

    def energy(self, queries: Tensor, answers: Tensor) -> Tensor:
        return (queries - answers).abs().sum(-1)

    @staticmethod
    @_kernel
    def energies_on_cpu(queries: np.ndarray, table: np.ndarray, rows: np.ndarray) -> np.ndarray:
        energies = np.empty(rows.shape, np.float32)
        for i, j in np.ndindex(rows.shape):
            query, answer, total = queries[i], table[rows[i, j]], np.float32(0)
            for k in range(len(query)):
                total += abs(query[k] - answer[k])
            energies[i, j] = total
        return energies


class ComplexProduct:
    """ComplEx (Trouillon et al., 2016): d = -k Re⟨h, r, conj(t)⟩. The factor k gives unit rows TransE's range."""

    def query(self, sources: Tensor, relations: Tensor, signs: Tensor) -> Tensor:
        (a, b), (c, d) = sources.chunk(2, -1), (relations * relations.shape[-1]).chunk(2, -1)
        d = d * signs
        return torch.cat([a * c - b * d, a * d + b * c], -1)

    def energy(self, queries: Tensor, answers: Tensor) -> Tensor:
        return -(queries * answers).sum(-1)

    @staticmethod
    @_kernel
    def energies_on_cpu(queries: np.ndarray, table: np.ndarray, rows: np.ndarray) -> np.ndarray:
        energies = np.empty(rows.shape, np.float32)
        for i, j in np.ndindex(rows.shape):
            query, answer, total = queries[i], table[rows[i, j]], np.float32(0)
            for k in range(len(query)):
                total -= query[k] * answer[k]
            energies[i, j] = total
        return energies


GEOMETRIES: dict[str, Geometry] = {"transe": Translation(), "complex": ComplexProduct()}


def energies(geometry: Geometry, queries: Tensor, table: Tensor, rows: Tensor) -> Tensor:
    """Of each query (n, k) with its own answers, given as rows (n, m) of the table. No gradient."""
    if table.is_cpu:
        return torch.from_numpy(geometry.energies_on_cpu(queries.numpy(), table.numpy(), rows.numpy()))
    return geometry.energy(queries[:, None], table[rows])
