"""Links over several columns, as from an order and a line's number to that line. The last column carries the link."""

from collections import defaultdict
from collections.abc import Iterator

from askback.formats import headings
from askback.ingest.tables import words
from askback.ingest.tables.sheet import Sheet
from askback.ingest.tables.targets import Target, normal

_MOST_COLUMNS = 3  # of a key that nobody declared


class CompositeLinks:
    def __init__(self, sheets: list[Sheet]) -> None:
        self._by_heading: dict[str, list[Target]] = defaultdict(list)
        for sheet in sheets:
            for target in _targets(sheet):
                self._by_heading[headings.plain(target.headings[-1])].append(target)

    def find(self, sheet: Sheet, at: int) -> Target | None:
        """The table that is keyed by this column and others with the same headings, and has nine in ten of its rows."""
        own = {headings.plain(heading): place for place, heading in enumerate(sheet.header)}
        found = []
        for target in self._by_heading.get(headings.plain(sheet.header[at]), ()):
            leading = [own[plain] for plain in map(headings.plain, target.headings[:-1]) if plain in own]
            if target.sheet.header == sheet.header or len(leading) < len(target.positions) - 1:
                continue
            values = [
                normal(id) for id, last in zip(sheet.joined([*leading, at]), sheet.cells(at), strict=True) if last
            ]
            distinct = set(values)
            leads_back = len(distinct) == len(values) and _standing(sheet, at) > _standing(
                target.sheet, at=target.positions[-1]
            )
            if distinct and len(distinct & target.rows.keys()) >= 0.9 * len(distinct) and not leads_back:
                found.append(Target(target.sheet, target.positions, leading))
        return max(found, key=lambda target: _standing(target.sheet, target.positions[-1]), default=None)


def _targets(sheet: Sheet) -> Iterator[Target]:
    """Its key, or else its leading columns, if the last of them means nothing without the others."""
    key = sheet.with_role("key")
    leading = (list(range(count)) for count in range(2, min(_MOST_COLUMNS, len(sheet.columns)) + 1))
    for positions in [key] if key else leading:
        if len(positions) > 1 and words.is_identifier(sheet.header[positions[-1]]):
            target = Target(sheet, positions)
            if len(set(sheet.cells(positions[-1]))) < len(sheet) == len(target.rows) and _is_dependent(
                sheet, positions
            ):
                yield target
                return


def _is_dependent(sheet: Sheet, positions: list[int]) -> bool:
    """The last column is named for the table's own rows, or counts from one again within each group."""
    groups: dict[str, list[str]] = defaultdict(list)
    for group, cell in zip(sheet.joined(positions[:-1]), sheet.cells(positions[-1]), strict=True):
        groups[group].append(cell)
    counts = all(set(cells) == set(map(str, range(1, len(cells) + 1))) for cells in groups.values())
    is_a_number = words.words(sheet.header[positions[-1]])[-1] != "id"
    return _is_named_for(sheet, positions[-1]) or (counts and is_a_number)


def _is_named_for(sheet: Sheet, at: int) -> bool:
    """`room_number` in `classrooms`. In `student_courses`, a `course_id` is that of a course."""
    stem, noun = "".join(words.stem(sheet.header[at])), words.noun(sheet.type)
    is_an_id = words.words(sheet.header[at])[-1:] == ("id",)
    return bool(stem) and "".join(noun).endswith(stem) and (len(noun) == 1 or not is_an_id)


def _standing(sheet: Sheet, at: int) -> tuple[bool, int, int, str]:
    return _is_named_for(sheet, at), len(sheet), len(sheet.columns), sheet.type
