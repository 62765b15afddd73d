"""Wide tables: a row for each entity, and a column for each relation."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from askback.errors import InputError
from askback.formats import headings
from askback.formats.contents import Collector
from askback.values import Triple

_IDENTIFIER = re.compile(r"(?i:(^|[\W_])(id|key|code|sku|number|no|nr|e-?mail)\W*$)|[a-z]I[dD]$")


Cells = Sequence[str] | Mapping[int, str]


@dataclass(frozen=True)
class Naming:
    """Which columns say what a row is about."""

    name: tuple[int, ...]  # one column, or a first name's and a last name's
    identifier: int | None = None
    is_key: bool = False  # the identifier is the row's key; otherwise it only tells `namesakes` apart
    namesakes: frozenset[str] = frozenset()
    is_chosen: bool = False  # by the user, who then means rows with one name to be about one thing

    @property
    def positions(self) -> list[int]:
        return [*self.name] if self.identifier is None else [*self.name, self.identifier]

    @property
    def not_relations(self) -> list[int]:
        return self.positions if self.is_key else [*self.name]

    def key_and_name(self, cells: Cells) -> tuple[str, str]:
        """The name is empty where the key is all there is to it."""
        name = _joined(cells[position] for position in self.name)
        if self.identifier is not None and self.is_key:
            return cells[self.identifier], name
        if self.identifier is not None and name.casefold() in self.namesakes:
            return f"{name} ({cells[self.identifier]})", name
        return name, ""


def find_naming(
    header: Sequence[str], column: Callable[[int], list[str]], *, leading: int, chosen: int | None
) -> Naming:
    """A row is about its name, or else its leading cell. An id such as E17 is a key, but 17 could be anything's."""
    name = _name_columns(header, leading) if chosen is None else (chosen,)
    if leading in name or chosen is not None or not _IDENTIFIER.search(header[leading]):
        return Naming(name, is_chosen=chosen is not None)
    identifiers = column(leading)
    is_key = headings.is_usual(header[leading], "key") or headings.plain(header[leading]) == "sku"
    if is_key and all(key and not key.isdecimal() for key in identifiers):
        return Naming(name, leading, is_key=True)
    names = map(_joined, zip(*map(column, name), strict=True))
    bearers = Counter(called.casefold() for called, _ in set(zip(names, identifiers, strict=True)))
    return Naming(
        name, leading, namesakes=frozenset(called for called, count in bearers.items() if called and count > 1)
    )


def _name_columns(header: Sequence[str], leading: int) -> tuple[int, ...]:
    if (name := headings.row_name_position(header)) is not None:
        return (name,)
    words = [headings.plain(heading) for heading in header]
    first = [position for position, word in enumerate(words) if word in ("firstname", "givenname", "forename")]
    last = [position for position, word in enumerate(words) if word in ("lastname", "familyname", "surname")]
    if first and last:
        return first[0], last[0]
    following = "".join(words[leading + 1 : leading + 2])
    # The id's own noun names the row in "Product ID, Product" and "SKU, Item", but not in "Order ID, Customer".
    is_its_noun = following in ("product", "item") if words[leading] == "sku" else words[leading].startswith(following)
    follows_id = (
        following and _IDENTIFIER.search(header[leading]) and (following.endswith(("name", "title")) or is_its_noun)
    )
    return (leading + 1 if follows_id else leading,)


def _joined(parts: Iterable[str]) -> str:
    return " ".join(filter(None, parts))


def is_total(cells: Sequence[str]) -> bool:
    """Whether a table's last row only adds up the others."""
    label, *sums = [cell for cell in cells if cell.strip()]
    return headings.plain(label) in ("total", "totals", "grandtotal") and not any(map(str.isalpha, "".join(sums)))


def add_entity(naming: Naming, cells: Cells, values: Sequence[tuple[str, str]], into: Collector) -> None:
    """`values` are the row's filled cells, each with its relation."""
    key, name = naming.key_and_name(cells)
    subject = into.key(key, "name of the row")
    facts = [
        (subject, into.key(relation, "heading of a column"), into.key(value, "value")) for relation, value in values
    ]
    if not naming.is_chosen and subject in into.first_rows:
        _check_is_the_same_thing(subject, into.contents.facts[into.first_rows[subject]], facts)
    if name:
        into.add_name(subject, name)
    into.first_rows.setdefault(subject, slice(len(into.contents.facts), len(into.contents.facts) + len(facts)))
    into.contents.facts.extend(facts)


def _check_is_the_same_thing(subject: str, earlier: list[Triple], facts: list[Triple]) -> None:
    """A second row may add a value. If it differs in two columns, the facts would not say which values go together."""
    differing = sorted({fact[1] for fact in set(facts) - set(earlier)} & {fact[1] for fact in earlier})
    if len(differing) > 1:
        raise InputError(
            f"An earlier row is also about {subject!r}, with another {differing[0]} and {differing[1]}. "
            "Put an id column first, or say with --columns which column the rows are about."
        )
