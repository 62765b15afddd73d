"""The answers that the rows of one table have for a step."""

from typing import NamedTuple

import numpy as np

from askback.prediction.scoring.dependencies import Dependencies
from askback.prediction.scoring.edges import among
from askback.prediction.scoring.paths import PathRules
from askback.prediction.scoring.profiles import Study


class Domain(NamedTuple):
    table: str
    within: np.ndarray  # a mask of its rows
    rows: int
    takers: int  # rows that take the step
    values: np.ndarray  # sorted
    holders: np.ndarray  # of each value, among the rows
    targets: np.ndarray  # sorted: the rows of the table that a link leads to
    single_valued: bool
    is_own_column: bool
    is_a_column: bool  # of this table or another
    dependencies: Dependencies  # among the rows
    study: Study | None  # of the rows alone, where another table uses the same heading
    restating: int | None  # the relation that says a table of two links again, from one link to the other

    def fair(self, rules: PathRules) -> PathRules:
        """Less the paths that read a row's cell back from its restatement, which goes missing when the cell does."""
        return rules if self.restating is None else rules.only((rules.paths >> 1 != self.restating).all(axis=1))

    def holders_of(self, entities: np.ndarray) -> np.ndarray:
        return np.append(self.holders, 0)[self.values.searchsorted(entities)] * among(entities, self.values)

    def admits(self, entities: np.ndarray, reached: np.ndarray) -> np.ndarray:
        """A mask of those of the right kind. Only a path can show that a new value is one, and never for a link."""
        return among(entities, self.values) | (among(entities, self.targets) if len(self.targets) else reached)
