"""A table of NumPy columns that grows at its end in amortised constant time."""

import numpy as np


class Columns:
    def __init__(self, **columns: np.ndarray) -> None:
        self._columns = columns
        self._size = self._room = len(next(iter(columns.values())))

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, name: str) -> np.ndarray:
        """The column itself, not a copy, until the table next grows."""
        return self._columns[name][: self._size]

    def reserve(self, count: int) -> None:
        """Make room for `count` more rows."""
        if (size := self._size + count) > self._room:
            self._room = size + size // 4 + 64
            for name, column in self._columns.items():
                self._columns[name] = np.zeros(self._room, column.dtype)
                self._columns[name][: self._size] = column[: self._size]

    def append(self, count: int, **values: np.ndarray | bool) -> None:
        """Add `count` rows. A column that is left out gets zeros."""
        self.reserve(count)
        for name, value in values.items():
            self._columns[name][self._size : self._size + count] = value
        self._size += count

    def state(self) -> dict[str, np.ndarray]:
        return {name: self[name] for name in self._columns}
