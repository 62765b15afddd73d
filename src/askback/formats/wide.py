"""Wide tables: a row for each entity, and a column for each relation."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from askback.formats import headings
from askback.formats.contents import Collector

_IDENTIFIER = re.compile(r"(?i:(^|[\W_])(id|key|code|sku|number|no|nr|e-?mail)\W*$)|[a-z]I[dD]$")


@dataclass(frozen=True)
class Naming:
    """Which columns say what a row is about."""

    subject: int
    headings: tuple[str, ...]  # of the columns that name the row, and so are not relations
    name: int | None = None  # the subject's name, where the subject is a key
    identifier: int | None = None  # tells `namesakes` apart
    namesakes: frozenset[str] = frozenset()

    @property
    def positions(self) -> list[int]:
        return [position for position in (self.subject, self.name, self.identifier) if position is not None]


def find_naming(
    header: Sequence[str], column: Callable[[int], list[str]], *, leading: int, chosen: int | None
) -> Naming:
    """A row is about its name, or else its leading cell. An id such as E17 is a key, but 17 could be anything's."""
    name = headings.row_name_position(header) if chosen is None else chosen
    if name is None or name == leading or chosen is not None or not _IDENTIFIER.search(header[leading]):
        subject = leading if name is None else name
        return Naming(subject, (header[subject],))
    identifiers = column(leading)
    if headings.is_usual(header[leading], "key") and all(key and not key.isdecimal() for key in identifiers):
        return Naming(leading, (header[leading], header[name]), name=name)
    bearers = Counter(called.casefold() for called, _ in set(zip(column(name), identifiers, strict=True)))
    namesakes = frozenset(called for called, count in bearers.items() if called and count > 1)
    return Naming(name, (header[name],), identifier=leading, namesakes=namesakes)


def is_total(cells: Sequence[str]) -> bool:
    """Whether a table's last row only adds up the others."""
    label, *sums = [cell for cell in cells if cell.strip()]
    return headings.plain(label) in ("total", "totals", "grandtotal") and not any(map(str.isalpha, "".join(sums)))


def add_entity(
    naming: Naming, cells: Sequence[str] | Mapping[int, str], values: Sequence[tuple[str, str]], into: Collector
) -> None:
    """`values` are the row's filled cells, each with its relation."""
    subject, name = cells[naming.subject], "" if naming.name is None else cells[naming.name]
    if naming.identifier is not None and subject.casefold() in naming.namesakes:
        subject, name = f"{subject} ({cells[naming.identifier]})", subject
    subject = into.key(subject, "name of the row")
    facts = [
        (subject, into.key(relation, "heading of a column"), into.key(value, "value")) for relation, value in values
    ]
    if name:
        into.add_name(subject, name)
    into.contents.facts.extend(facts)
