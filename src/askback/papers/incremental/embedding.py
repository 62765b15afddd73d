"""The embedding model of section 3.2, and Algorithm 1, by which it learns more. Integers and arrays only."""

from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from askback.papers.incremental.geometry import GEOMETRIES, energies
from askback.papers.incremental.settings import Settings


class Table:
    """Rows of unit length, moved by Adagrad with one accumulator a row: a new row moves far, a settled one little."""

    def __init__(self, rows: np.ndarray, squares: np.ndarray, device: str) -> None:
        self.rows = torch.tensor(rows, dtype=torch.float32, device=device)
        self.squares = torch.tensor(squares, dtype=torch.float32, device=device)

    def __len__(self) -> int:
        return len(self.rows)

    def grow(self, size: int, random: np.random.Generator) -> None:
        if size > len(self):
            new = self.rows.new_tensor(random.uniform(-1, 1, (size - len(self), self.rows.shape[1])))
            self.rows = torch.cat([self.rows, normalize(new)])
            self.squares = torch.cat([self.squares, self.squares.new_zeros(len(new))])

    def descend(self, ids: Tensor, rows: Tensor, gradient: Tensor, rate: float) -> None:
        """`rows` is a copy of the rows `ids`, which are distinct. It is spoiled."""
        squares = self.squares[ids] + gradient.norm(dim=1).square()
        rows.addcmul_(gradient, (squares + 1e-9).rsqrt()[:, None], value=-rate)
        self.rows.index_copy_(0, ids, rows.div_(rows.norm(dim=1, keepdim=True).clamp_(1e-9)))
        self.squares[ids] = squares


class Embedding:
    def __init__(self, settings: Settings, device: str, state: dict[str, np.ndarray] | None = None) -> None:
        self._settings = settings
        self._device = device
        self._geometry = GEOMETRIES[settings.name]
        self.entities, self.relations = (
            Table(state[name], state[f"{name} squares"], device)
            if state
            else Table(np.zeros((0, settings.dimensions)), np.zeros(0), device)
            for name in ("entities", "relations")
        )

    def state(self) -> dict[str, np.ndarray]:
        tensors = {
            "entities": self.entities.rows,
            "entities squares": self.entities.squares,
            "relations": self.relations.rows,
            "relations squares": self.relations.squares,
        }
        return {name: tensor.cpu().numpy() for name, tensor in tensors.items()}

    def scores(self, source: int, step: int) -> np.ndarray:
        """Equation 1's phi for every entity. The step is 2r from subject to object, and 2r + 1 back."""
        table = self.entities.rows
        sign = table.new_full((1, 1), -1 if step & 1 else 1)
        query = self._geometry.query(table[source, None], self.relations.rows[step >> 1, None], sign)
        everyone = torch.arange(len(table), device=self._device)[None]
        return -energies(self._geometry, query, table, everyone)[0].cpu().numpy()

    def teach(self, triples: np.ndarray, random: np.random.Generator) -> None:
        """Algorithm 1: a random row for whatever is new, then training on these facts alone."""
        for _ in self.train(triples, self._settings.teaching_epochs, random):
            pass

    def train(
        self, triples: np.ndarray, epochs: int, random: np.random.Generator, *, hurry: Callable[[], float] = lambda: 0
    ) -> Iterator[float]:
        """Minimise equation 2, yielding the epochs done after each batch.

        The rate falls to zero as the epochs run out or, if that is sooner, as `hurry` goes from 0 to 1.
        """
        if not len(triples):
            return
        self.entities.grow(int(triples[:, ::2].max()) + 1, random)
        self.relations.grow(int(triples[:, 1].max()) + 1, random)
        batches, head_chances = -(-len(triples) // self._settings.batch), _head_chances(triples)
        true = self._code(torch.from_numpy(triples).to(self._device)).sort().values
        orders = (np.array_split(random.permutation(len(triples)), batches) for _ in range(epochs))
        for step, batch in enumerate(chain.from_iterable(orders)):
            if (left := 1 - max(step / (epochs * batches), hurry())) <= 0:
                return
            backward = random.random(len(batch)) < head_chances[batch]
            negatives = random.integers(len(self.entities), size=(len(batch), self._settings.negatives))
            drawn = (torch.from_numpy(array).to(self._device) for array in (triples[batch], backward, negatives))
            self._learn(*drawn, true=true, rate=left * self._settings.learning_rate)
            yield (step + 1) / batches

    def _learn(self, facts: Tensor, backward: Tensor, negatives: Tensor, *, true: Tensor, rate: float) -> None:
        """One step. Equation 3: each fact's tail, or if `backward` its head, is replaced by each of its negatives."""
        geometry, table, backward = self._geometry, self.entities.rows, backward[:, None]
        triples, signs = torch.where(backward, facts.flip(1), facts), torch.where(backward, -1.0, 1.0)
        sources, relations, answers = triples.T
        queries = geometry.query(table.index_select(0, sources), self.relations.rows.index_select(0, relations), signs)
        wanted = self._settings.margin + geometry.energy(queries, table.index_select(0, answers))
        # Only the corrupted triples within the margin have a gradient, and they are soon few.
        owners, places = (energies(geometry, queries, table, negatives) < wanted[:, None]).nonzero().T
        corrupted = torch.column_stack([triples[owners, :2], negatives[owners, places]])
        codes = self._code(torch.where(backward[owners], corrupted.flip(1), corrupted))
        false = true[torch.searchsorted(true, codes).clamp(max=len(true) - 1)] != codes
        used, owners, counts = owners[false].unique_consecutive(return_inverse=True, return_counts=True)
        if len(used):
            self._descend(triples[used], signs[used], counts, corrupted[false, 2], owners, rate)

    def _code(self, triples: Tensor) -> Tensor:
        """One number for each. The graph's limits on entities and relations keep them distinct in 64 bits."""
        return (triples[:, 1] * len(self.entities) + triples[:, 0]) * len(self.entities) + triples[:, 2]

    def _descend(
        self, triples: Tensor, signs: Tensor, counts: Tensor, negatives: Tensor, owners: Tensor, rate: float
    ) -> None:
        """Each triple has `counts` negatives within the margin, and `owners` says whose each negative is."""
        geometry, sizes = self._geometry, [len(triples), len(triples), len(negatives)]
        entity_ids, places = torch.unique(torch.cat([triples[:, 0], triples[:, 2], negatives]), return_inverse=True)
        relation_ids, relation_places = torch.unique(triples[:, 1], return_inverse=True)
        entities = self.entities.rows.index_select(0, entity_ids).requires_grad_()
        relations = self.relations.rows.index_select(0, relation_ids).requires_grad_()
        with torch.enable_grad():
            sources, answers, wrong = entities.index_select(0, places).split_with_sizes(sizes)
            queries = geometry.query(sources, relations.index_select(0, relation_places), signs)
            true, false = geometry.energy(queries, answers), geometry.energy(queries.index_select(0, owners), wrong)
            gradients = torch.autograd.grad((counts * true).sum() - false.sum(), [entities, relations])
        self.entities.descend(entity_ids, entities.detach(), gradients[0], rate)
        self.relations.descend(relation_ids, relations.detach(), gradients[1], rate)


def _head_chances(triples: np.ndarray) -> np.ndarray:
    """How often to replace each fact's head, not its tail (Wang et al., 2014).

    In a relation of many heads and few tails, another head would often make a true triple, so the tail is replaced.
    """
    relations = triples[:, 1]
    heads, tails = (np.bincount(np.unique(relations << 32 | ends) >> 32)[relations] for ends in triples.T[::2])
    return tails / (heads + tails)
