"""What a link may point at."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from askback.graph import fold
from askback.ingest.tables import words
from askback.ingest.tables.sheet import Sheet


def normal(value: str) -> str:
    """The form in which a link's cell and its target's are compared. A frame writes 7 as 7.0 beside an empty cell."""
    return value if value.isdecimal() else fold(value).removesuffix(".0")


@dataclass(eq=False)
class Target:
    """Columns whose values each pick out one row: a key, a name, or another id."""

    sheet: Sheet
    positions: list[int]
    leading: list[int] = field(default_factory=list)  # of a link over several columns: the others, in its own table

    @property
    def headings(self) -> list[str]:
        return [self.sheet.header[at] for at in self.positions]

    @property
    def role(self) -> str:
        return self.sheet.columns[self.positions[0]].role

    @property
    def is_telling(self) -> bool:
        """Whether its values may show a link with no help from a heading."""
        return self.role != "value" or words.words(self.headings[0])[:1] == ("email",)

    @cached_property
    def rows(self) -> dict[str, int | None]:
        """None for a name that two rows have."""
        values = list(map(normal, self.sheet.joined(self.positions)))
        rows: dict[str, int | None] = dict(zip(values, count(), strict=False))
        if len(rows) < len(values):
            rows |= {value: None for value, times in Counter(values).items() if times > 1}
        rows.pop("", None)
        return rows

    def row(self, value: str) -> int | None:
        """Where two ids differ only in letter case, a value must be spelt as one of them."""
        row = self.rows.get(normal(value))
        return self._as_spelt.get(value) if row is None and self.role == "key" else row

    @cached_property
    def _as_spelt(self) -> dict[str, int]:
        return {id: row for row, id in enumerate(self.sheet.ids)}

    @cached_property
    def is_unique(self) -> bool:
        repeated = sum(row is None for row in self.rows.values())
        return self.role == "key" or repeated <= (0.2 * len(self.rows) if self.role == "name" else 0)

    @cached_property
    def nouns(self) -> list[words.Words]:
        """What its rows are called. A table whose key is named for something else only adds to those things."""
        return [noun for noun in (words.noun(self.sheet.type), words.stem(self.headings[0])) if noun]

    @cached_property
    def is_home(self) -> bool:
        """Whether the column is named for its own table, as `customer_id` is in `customers` and not in `orders`."""
        stem = words.stem(self.headings[0])
        return not stem or len(self.positions) > 1 or words.abbreviates(stem, words.noun(self.sheet.type))
