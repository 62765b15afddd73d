"""A table of NumPy columns that grows at its end in amortised constant time."""

import numpy as np


class Columns:
    def __init__(self, **columns: np.ndarray) -> None:
        self._columns = columns
        self._size = len(next(iter(columns.values())))

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, name: str) -> np.ndarray:
        """The column itself, not a copy, until the table next grows."""
        return self._columns[name][: self._size]

    def append(self, count: int, **values: np.ndarray) -> None:
        """Add `count` rows. A column that is left out gets zeros."""
        size = self._size + count
        for name, column in self._columns.items():
            if size > len(column):
                self._columns[name] = np.zeros(size + size // 4 + 64, column.dtype)
                self._columns[name][: self._size] = column[: self._size]
            if name in values:
                self._columns[name][self._size : size] = values[name]
        self._size = size

    def state(self) -> dict[str, np.ndarray]:
        return {name: self[name] for name in self._columns}
