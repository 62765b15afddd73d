"""Which columns are a row's key, and which its name."""

import re

from askback.graph import fold
from askback.ingest.tables import words
from askback.ingest.tables.sheet import Sheet

_PLAIN_NAMES = [("name",), ("full", "name"), ("name", "full"), ("entity",), ("display", "name")]
_GIVEN = {"first", "given", "fore", "f", "personal"}
_FAMILY = {"last", "family", "l", "sur"}
_OF_ANYTHING = {"official", "common", "short", "long", "legal", "english", "preferred", "item", "product"}
_OF_A_BODY = {"company", "business", "organisation", "organization", "firm", "trading"}
_EVENTS = set(
    """
    order sale purchase payment transaction invoice booking visit log event trip flight match game loan ticket
    """.split()  # noqa: SIM905
)
_ATTRIBUTES = set(
    """
    city town country state region location place address type category status colour color role owner manager
    customer author name title
    """.split()  # noqa: SIM905
)
_PROPER_NAME = re.compile(r"[^\W\d_][\w.'&-]*( [\w.'&-]+){0,3}")
_CODE = re.compile(r"[A-Z\d][A-Z\d_./-]{1,15}")
_ENOUGH_ROWS = 10  # for distinct values to be no accident
_LONGEST_NAME = 40  # of a description that may serve as one


def find_key(sheet: Sheet) -> list[int]:
    """An id that no two rows share: the table's own wherever it stands, or else the leading ones."""
    ids = [
        at for at, column in enumerate(sheet.columns) if words.is_identifier(column.heading) and _is_plain(sheet, at)
    ]
    own = [at for at in own_ids(sheet) if at in ids]
    leading = [at for place, at in enumerate(ids[:4]) if at == place]
    for positions in [*([at] for at in own), *(leading[:count] for count in range(1, len(leading) + 1))]:
        if _is_unique(sheet, positions):
            return positions
    return []


def own_ids(sheet: Sheet) -> list[int]:
    """The columns that are named as the rows' ids, whether or not they repeat."""
    return [at for at, heading in enumerate(sheet.header) if words.is_identifier(heading) and _is_own_id(sheet, at)]


def key_among_namesakes(sheet: Sheet) -> list[int]:
    """Any id will do to tell two rows of one name apart."""
    ids = (at for at, column in enumerate(sheet.columns) if words.is_identifier(column.heading))
    return next(([at] for at in ids if _is_plain(sheet, at) and _is_unique(sheet, [at])), [])


def leading_code(sheet: Sheet, name: list[int]) -> list[int]:
    """A first column of distinct codes is the key of named rows under any heading, such as `iata` or `ticker`.

    A first column of distinct years is the key of rows that have no name.
    """
    if not name and words.words(sheet.header[0]) in (("year",), ("season",)) and len(sheet.values(0)) == len(sheet):
        return [0]
    is_a_column_of_codes = sheet.columns[0].kind == "text" and all(map(_CODE.fullmatch, sheet.cells(0)))
    is_a_key = name and 0 not in name and is_a_column_of_codes and len(sheet.values(0)) == len(sheet) >= _ENOUGH_ROWS
    return [0] if is_a_key else []


def after_a_rank(sheet: Sheet) -> list[int]:
    """Where the first column ranks the rows from 1, the first of distinct texts says what is ranked."""
    texts = [at for at, column in enumerate(sheet.columns) if column.kind == "text" and column.single_valued][:1]
    is_ranked = all(cell == str(rank) for rank, cell in enumerate(sheet.cells(0), 1))
    return [at for at in texts if is_ranked and len(set(map(fold, sheet.values(at)))) == len(sheet) > 2]


def find_name(sheet: Sheet, key: list[int]) -> list[int]:
    """By the headings alone. One column, or a given name and a family name."""
    usable = {
        at: words.words(column.heading)
        for at, column in enumerate(sheet.columns)
        if at not in key and column.single_valued and column.kind == "text" and any(sheet.cells(at)[:100])
    }
    nouns = [words.noun(sheet.type), *(words.stem(sheet.columns[at].heading) for at in key if len(key) == 1)]
    names = {at: own[:-1] for at, own in usable.items() if own[-1:] in (("name",), ("title",), ("label",))}
    names = {
        at: stem for at, stem in names.items() if not sheet.header[at].lower().endswith("labels")
    }  # these are tags
    given = [at for at, own in usable.items() if _is_part(own, _GIVEN, "forename")]
    family = [at for at, own in usable.items() if _is_part(own, _FAMILY, "surname")]
    stems = {at: stem for at, stem in names.items() if at not in given + family}
    choices = [
        [at for at, own in usable.items() if own in _PLAIN_NAMES][:1],
        [at for at, stem in stems.items() if usable[at][-1] == "name" and _names_rows(stem, nouns)][:1],
        given[:1] + family[:1] if given and family else [],
        [at for at, stem in stems.items() if (not stem and _is_varied(sheet, at)) or _names_rows(stem, nouns)][:1],
        [at for at, own in usable.items() if own in nouns and _is_varied(sheet, at)][:1],
        [at for at, own in usable.items() if own[-1:] and own[-1] in _OF_ANYTHING and key and _is_sku(sheet, key)][:1],
        [at for at, stem in stems.items() if (not key or _OF_ANYTHING & set(stem[:1])) and _is_varied(sheet, at)][:1],
        [at for at, own in usable.items() if key == [at - 1] and _stands_for_a_name(sheet, at, own, nouns)],
        [at for at, own in usable.items() if key == [at - 1] and _holds_proper_names(sheet, at, own)],
    ]
    return next(filter(None, choices), [])


def _stands_for_a_name(sheet: Sheet, at: int, heading: words.Words, nouns: list[words.Words]) -> bool:
    """Straight after the key, `company name` or a brief `description` will do. `customer name` is someone else's."""
    *stem, last = heading or ("",)
    is_a_description = last in ("description", "desc") and (not stem or _names_rows(tuple(stem), nouns))
    is_a_name = last in ("username", "nickname") or (last == "name" and bool(_OF_A_BODY & set(stem)))
    is_brief = max(map(len, sheet.cells(at))) <= _LONGEST_NAME
    return (is_a_name or (is_a_description and is_brief)) and _is_varied(sheet, at)


def _holds_proper_names(sheet: Sheet, at: int, heading: words.Words) -> bool:
    """Under a heading of its own, such as `individual`. An order is not named by its buyer, nor a shop by its town."""
    if (
        {*heading, *words.noun(sheet.type)} & _EVENTS
        or set(heading) & _ATTRIBUTES
        or words.is_identifier(sheet.header[at])
    ):
        return False
    values = sheet.values(at)
    are_proper = sum(bool(_PROPER_NAME.fullmatch(value)) and value[0].isupper() for value in values[:200])
    return (
        len(values) == len(sheet) >= 3 and are_proper >= 0.9 * len(values[:200]) and not sheet.columns[at].declared_link
    )


def _is_part(heading: words.Words, marks: set[str], whole: str) -> bool:
    """`surname`, `last name` or `name_last`."""
    ending = set(heading[-2:])
    return heading[-1:] == (whole,) or ("name" in ending and bool(marks & ending))


def _names_rows(stem: words.Words, nouns: list[words.Words]) -> bool:
    """Whether `<stem> name` names such rows, as `employee name` does in a table of staff."""
    are_people = bool(words.PEOPLE & set(stem[-1:])) and any(words.PEOPLE & set(noun[-1:]) for noun in nouns)
    return are_people or any(words.abbreviates(stem, noun) for noun in nouns)


def _is_own_id(sheet: Sheet, at: int) -> bool:
    heading = words.words(sheet.columns[at].heading)
    if stem := words.stem(sheet.columns[at].heading):
        return heading[-1] in ("id", "key", "#") and _names_rows(stem, [words.noun(sheet.type)])
    return heading[-1] in ("id", "key", "sku", "uuid", "guid", "identifier")


def _is_sku(sheet: Sheet, key: list[int]) -> bool:
    return words.words(sheet.columns[key[0]].heading) == ("sku",)


def _is_plain(sheet: Sheet, at: int) -> bool:
    return sheet.columns[at].single_valued and sheet.columns[at].kind not in ("date", "flag")


def _is_unique(sheet: Sheet, positions: list[int]) -> bool:
    """A few rows may still lack their id."""
    filled = list(filter(None, sheet.joined(positions)))
    return len(set(filled)) == len(filled) >= 0.6 * len(sheet)


def _is_varied(sheet: Sheet, at: int) -> bool:
    """Unlike a job's title, a name seldom comes twice."""
    return len(sheet.values(at)) >= 0.9 * len(sheet)
