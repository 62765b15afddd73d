"""Which columns point at the rows of a table, judged from headings and values. The order of arrival plays no part."""

import os
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from askback.formats import headings
from askback.formats.wide import TOGETHER
from askback.graph import fold
from askback.ingest.tables import words
from askback.ingest.tables.composite_links import CompositeLinks
from askback.ingest.tables.sheet import Sheet
from askback.ingest.tables.targets import Target, normal

_TOO_COMMON = 12  # a value or a word that so many tables share points at none of them
_INDEXED = 2000  # rows
_JUDGED = 2000  # distinct values of a column
_PROBES = 8
_SMALL = 100  # any table may have the ids below this, so holding them is no evidence
_SAME_SORT = {"manager", "mgr", "boss", "supervisor", "report", "parent", "mentor", "superior", "super", "predecessor"}
_A_PERSON = _SAME_SORT - {"parent", "predecessor"} | {"by", "owner", "assignee", "assigned", "head", "lead", "leader"}
_A_PERSON |= {"advisor", "adviser", "rep", "author", "instructor", "teacher", "approver", "reviewer", "director"}
_A_PERSON |= {"reporter", "creator", "requester", "submitter", "editor", "coordinator", "recruiter", "interviewer"}

_MEASURES = {"age", "year", "salary", "time", "day", "hour", "score", "rating", "level"}

# The strength of a heading's evidence.
_NONE, _ROLE, _ABBREVIATION, _SAME_HEADING, _THE_TYPE = range(5)


class Links:
    """Indexes every target by its words and its values, so that a column is compared with only a few."""

    def __init__(self, sheets: list[Sheet]) -> None:
        self._of_sheet = {sheet: list(_targets(sheet)) for sheet in sheets}
        self._composite = CompositeLinks(sheets)
        self._by_word: dict[str, list[Target]] = defaultdict(list)
        self._by_type: dict[str, list[Sheet]] = defaultdict(list)
        self._by_value: dict[str, list[Target]] = defaultdict(list)
        self._large: list[Target] = []  # too long to be worth indexing, and too few to need it
        for sheet, targets in self._of_sheet.items():
            self._by_type[headings.plain(sheet.type)].append(sheet)
            for target in targets:
                nouns = [word for noun in target.nouns for word in (noun[-1], noun[0])] + [
                    headings.plain(target.headings[0])
                ]
                for word in {word[:size] for word in nouns for size in (1, 2, 100)}:
                    self._by_word[word].append(target)
                if target.is_telling and len(sheet) > _INDEXED:
                    self._large.append(target)
                elif target.is_telling:
                    for value in target.rows:
                        self._by_value[value].append(target)

    def find(self, sheet: Sheet, at: int) -> Target | None:
        column = sheet.columns[at]
        if column.declared_link is not None:
            return self._declared(sheet, at, column.declared_link) if column.declared_link else None
        return self._likeliest(sheet, at) or (self._composite.find(sheet, at) if column.single_valued else None)

    def _likeliest(self, sheet: Sheet, at: int) -> Target | None:
        column = sheet.columns[at]
        is_called_a_name = words.words(column.heading)[-1:] in (("name",), ("title",), ("description",))
        has_own_key = column.role == "name" and (
            len(sheet.name_columns) > 1
            or (sheet.with_role("key") and (is_called_a_name or Target(sheet, [at]).is_home))
        )
        if column.kind not in ("text", "number") or has_own_key or not (values := sheet.values(at)):
            return None
        values = list(dict.fromkeys(map(normal, values[:: len(values) // _JUDGED + 1])))
        judged = [(_merit(sheet, at, values, target), target) for target in self._candidates(sheet, at, values)]
        ranked = sorted(((merit, target) for merit, target in judged if merit), key=lambda item: item[0], reverse=True)
        is_a_toss_up = ranked[1:] and ranked[0][0][:-1] == ranked[1][0][:-1] and ranked[0][0][0] < _SAME_HEADING
        return (
            ranked[0][1]
            if ranked and not (is_a_toss_up and ranked[0][1].sheet.type != ranked[1][1].sheet.type)
            else None
        )

    def _candidates(self, sheet: Sheet, at: int, values: list[str]) -> list[Target]:
        heading = sheet.header[at]
        stem = words.stem(heading)
        keys = [*stem, headings.plain(heading), *(word[:2] for word in stem[-1:] if len(word) <= 4)]
        keys += sorted(words.PEOPLE) if _A_PERSON & set(stem) else []
        lists = [self._by_word.get(key, [])[: 4 * _TOO_COMMON] for key in keys]
        probes = (self._by_value.get(value, []) for value in values[:: len(values) // _PROBES + 1])
        lists += [targets for targets in probes if len(targets) <= _TOO_COMMON]
        return list(
            dict.fromkeys([*self._of_sheet[sheet], *self._large, *(target for targets in lists for target in targets)])
        )

    def _declared(self, sheet: Sheet, at: int, link: str) -> Target | None:
        """`link` is a type, and perhaps a heading or several after a full stop."""
        type, heading = (link, "") if headings.plain(link) in self._by_type else link.rpartition(".")[::2]
        leading = _positions(sheet, sheet.columns[at].declared_with)
        values, targets = set(map(normal, sheet.joined([*leading, at]) if leading else sheet.values(at))), []
        for other in self._by_type.get(headings.plain(type), []):
            named = _positions(other, heading.split(TOGETHER)) if heading else []
            if leading and len(named := named or other.with_role("key")) == len(leading) + 1:
                targets.append(Target(other, named, leading))
            elif not leading:
                targets += [Target(other, named[:1])] if named else self._of_sheet[other]
        return max(targets, key=lambda t: (len(values & t.rows.keys()), _nearness(sheet, t.sheet)), default=None)


def _positions(sheet: Sheet, wanted: list[str]) -> list[int]:
    own = list(map(headings.plain, sheet.header))
    return [own.index(plain) for plain in map(headings.plain, wanted) if plain in own]


def _targets(sheet: Sheet) -> Iterator[Target]:
    key = sheet.with_role("key")
    yield from (
        Target(sheet, positions) for positions in (key if len(key) == 1 else [], sheet.name_columns) if positions
    )
    for at, column in enumerate(sheet.columns):
        stem = words.stem(column.heading)
        is_own = (
            stem in ((), ("email", "address"))
            or words.abbreviates(stem, words.noun(sheet.type))
            or (at == len(key) and not words.is_identifier(column.heading))
        )
        is_an_id = words.is_identifier(column.heading) or (bool(stem) and column.kind == "text") or at == 0
        if (
            column.role == "value"
            and column.single_valued
            and column.kind in ("text", "number")
            and is_own
            and is_an_id
        ):
            yield Target(sheet, [at])


def _merit(sheet: Sheet, at: int, values: list[str], target: Target) -> tuple[float, ...] | None:
    """Greater for a likelier link, and None for an unlikely one."""
    column, other = sheet.columns[at], target.sheet
    if other.header == sheet.header and (other is not sheet or column.role != "value"):
        return None
    are_numbers = column.kind == "number" or all(value.isdecimal() for value in values if value in target.rows)
    if (at in target.positions and other is sheet) or (are_numbers and words.is_a_count(column.heading)):
        return None
    evidence = _evidence(sheet, at, target)
    if (not target.is_telling and evidence < _SAME_HEADING) or not target.is_unique:
        return None
    held = [value for value in values if value in target.rows]
    share = len(held) / len(values)
    if evidence:
        is_sure = share >= (0.9 if are_numbers and evidence < _SAME_HEADING else 0.5)
    elif are_numbers:
        is_sure = share >= 0.9 and target.role == "key" and _are_no_accident(column.heading, held, target)
    else:
        is_telling = len(held) >= 5 or (len(held) >= 2 and max(map(len, held)) > 2)
        is_sure = is_telling and share >= (0.5 if other is sheet else 0.9)
    if not is_sure or (_is_a_copy(sheet, at, target) if other is sheet else _leads_back(sheet, at, target, evidence)):
        return None
    return (
        evidence,
        target.is_home,
        target.role != "value",
        share,
        _nearness(sheet, other),
        other is sheet,
        len(target.rows),
    )


def _evidence(sheet: Sheet, at: int, target: Target) -> int:
    """What a column's heading says for a link to this target."""
    column, noun = sheet.columns[at], words.noun(target.sheet.type)
    own, stem, theirs = words.words(column.heading), words.stem(column.heading), words.words(target.headings[0])
    is_its_own_id = column.role == "key" and stem == words.noun(sheet.type) and stem != noun
    if is_its_own_id or (sheet is target.sheet and own == noun):
        return _NONE
    head = tuple(takewhile(_is_not_a_preposition, (word for word in stem if word.isalpha() and word != "fk")))
    is_an_id, their_stem = words.is_identifier(column.heading), words.stem(target.headings[0])
    if _ends_with(stem, noun) or _ends_with(head, noun):
        return _THE_TYPE if own[-1] in ("id", *theirs[-1:]) or target.role != "value" else _NONE
    if _ends_with(noun, head) and is_an_id and target.role == "key":
        return _SAME_HEADING
    if their_stem and (_ends_with(own, theirs) or _ends_with(head, their_stem)):
        if column.kind == "number" and not words.is_identifier(target.headings[0]):  # both only measure something
            return _NONE
        return _ROLE if target.role == "name" and not target.is_home else _SAME_HEADING
    if is_an_id and any(words.abbreviates(head[-1:], known) for known in target.nouns):
        return _ABBREVIATION
    if own == theirs and target.role == "key" and column.kind == "text":
        return _ABBREVIATION if own != ("id",) or not sheet.name_columns else _NONE
    nouns = target.nouns if target.sheet.name_columns else [noun]
    is_a_person = _A_PERSON & {*stem[-1:], *stem[:1]} and any(words.PEOPLE & set(known[-1:]) for known in nouns)
    is_of_its_sort = target.sheet is sheet and _SAME_SORT & set(stem)
    return _ROLE if (is_of_its_sort or is_a_person) and not _MEASURES & set(stem) else _NONE


def _is_not_a_preposition(word: str) -> bool:
    return word not in ("in", "of", "for", "at")


def _ends_with(longer: words.Words, ending: words.Words) -> bool:
    return bool(ending) and any("".join(longer[start:]) == "".join(ending) for start in range(len(longer)))


def _are_no_accident(heading: str, held: list[str], target: Target) -> bool:
    """Whether numbers alone show a link: their neighbours are seldom ids too, or the ids start far from one."""
    numbers = [int(value) for value in held if value.isdecimal() and len(value) < 19]
    if not numbers or max(numbers) < _SMALL or "year" in words.words(heading):
        return False
    neighbours = [str(number + step) in target.rows for number in numbers for step in (-3, -2, -1, 1, 2, 3)]
    chance = (sum(neighbours) + 0.5) / (len(neighbours) + 0.5)
    is_far_out = min(numbers) >= 10 * max(_SMALL, len(target.rows)) and len(numbers) >= 2
    return is_far_out or (chance < 0.5 and chance ** len(numbers) < 2e-3)


def _is_a_copy(sheet: Sheet, at: int, target: Target) -> bool:
    """A column that only repeats the row's own name or id."""
    pairs = zip(sheet.cells(at), sheet.joined(target.positions), strict=True)
    return 2 * sum(fold(cell) == fold(own) for cell, own in pairs if cell) > sum(map(bool, sheet.cells(at)))


def _leads_back(sheet: Sheet, at: int, target: Target, evidence: int) -> bool:
    """Where two tables list the same things, the link runs to the one that is their home, or else to the larger."""
    own = next((own for own in _targets(sheet) if own.positions == [at]), None)
    if own is None or not own.is_unique or evidence == _THE_TYPE:
        return False
    are_both_named = sheet.name_columns and target.sheet.name_columns
    if own.role == "key" and sheet.columns[at].kind == "text" and are_both_named and not evidence:
        return True  # the A1 of a product is not the A1 of a supplier
    return _standing(own) > _standing(target)


def _standing(target: Target) -> tuple[int, bool, int, int, str]:
    sheet = target.sheet
    stem = words.stem(target.headings[0])
    is_named_for_it = (target.is_home and bool(stem)) + (stem == words.noun(sheet.type))
    return is_named_for_it, bool(sheet.name_columns), len(sheet), len(sheet.columns), sheet.type


def _nearness(sheet: Sheet, other: Sheet) -> int:
    """Tables of one workbook, and then of one folder, belong together."""
    first, second = sheet.source or "", other.source or ""
    return (first == second) + (os.path.dirname(first) == os.path.dirname(second))  # noqa: PTH120
