"""Whether a first row with no known headings is the header of a wide table, or a fact like the rest."""

import re
from collections.abc import Collection, Sequence
from typing import Literal

from askback.formats.headings import is_common_heading, plain

Verdict = Literal["header", "data", "unsure"]

_RELATION_LIKE = re.compile(
    r"""
      ^P\d+$ | ^[/_] | ^<?\w+:\S | ^[a-z]+[A-Z]                          # P27, /film/genre, rdf:type, bornIn
    | (?i: (^|[\s_]) (is|are|was|were|has|have|had|can) ([\s_]|$)        # is a, has_part
         | [\s_] (in|of|at|to|by|for|on|with|from|as|into) $             # born in
         | ^[a-z]{2,}ed$ )                                               # directed
    | ^[a-z]{2,}[^\Wsui]s$                                               # knows
    """,
    re.VERBOSE,
)
_FIELD_LIKE = re.compile(r"(?i:(^|[\W_])(id|code|name|date|number|no|details|description|#)$)|[a-z](I[Dd]|Name|Code)$")
_PERIOD = re.compile(r"(19|20)\d\d([-/]\d\d(\d\d|-\d\d)?)?")


def judge(first: Sequence[str], body: Sequence[Sequence[str]]) -> Verdict:
    """`first` has two or more cells, and each row of `body` has as many."""
    if _are_periods(first) or _names_columns(first, body) or (len(first) != 3 and _are_common(first, body)):
        return "header"
    verdict = _weigh(first, body)
    doubt = _has_no_relations(body) if verdict == "data" else len(first) == 3 and _reads_as_triples(body)
    return "unsure" if doubt else verdict


def are_labels(rows: Sequence[Sequence[str]]) -> bool:
    """Whether two columns are a form, with its headings down the left and one thing's values beside them."""
    if len(rows) < 3 or any(len(row) != 2 for row in rows) or len({label for label, _ in rows}) < len(rows):
        return False
    are_headings = [looks_like_a_heading(label) or label.endswith(":") for label, _ in rows]
    value = rows[0][1]
    is_a_header = looks_like_a_heading(value) or (value.isalpha() and not rows[0][0].endswith(":"))
    is_a_header |= {_style(cell) for _, cell in rows[1:]} == {"number"} and _style(value) != "number"
    return are_headings[0] and sum(are_headings) >= max(2, len(rows) / 3) and not is_a_header


def looks_like_a_heading(cell: str) -> bool:
    return is_common_heading(cell) or bool(_FIELD_LIKE.search(cell[:200]))


def _are_periods(first: Sequence[str]) -> bool:
    """Words, and then years or months in order: `Region, 2021, 2022`."""
    periods = [cell for cell in first[1:] if not any(map(str.isalpha, cell))]
    in_order = sorted(set(periods)) in (periods, periods[::-1])
    return first[0][:1].isalpha() and len(periods) > 1 and in_order and all(map(_PERIOD.fullmatch, periods))


def _are_common(first: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """Where the rows cannot be triples, half of the cells being usual headings is enough."""
    return 2 * sum(map(is_common_heading, first)) >= len(first) and not _recurs(first, body)


def _names_columns(first: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """Whether enough cells are headings beyond doubt: like `order_id` where no value is, or words over numbers."""
    if not all(any(map(str.isalpha, cell)) for cell in first):
        return False
    sure = set()
    for at, cell in enumerate(first):
        below = [row[at] for row in body[:20]]
        is_a_field = _FIELD_LIKE.search(cell[:200]) and not any(_FIELD_LIKE.search(value[:200]) for value in below)
        if is_a_field or ({_style(value) for value in below} == {"number"} and _style(cell) != "number"):
            sure.add(at)
    # A fact's relation may well be called `birth date`, and its object be the only one that is no number.
    return bool(sure - {1, 2}) or ((len(sure) > 1 or len(first) > 4) and not _recurs(first, body))


def _weigh(first: Sequence[str], body: Sequence[Sequence[str]]) -> Verdict:
    named = is_common_heading(first[0])
    if not body:
        return "header" if named and not _is_relation_like(first[1]) else "data"
    if _recurs(first, body):
        return "data"
    odd = [_stands_out(first, body, column) for column in range(len(first))]
    verbs_below = _mostly_relations([row[1] for row in body])
    verbs_throughout = verbs_below and _is_relation_like(first[1])
    one_style = len({_style(cell) for cell in first}) == 1 and _style(first[0]) != "number"
    if named and not verbs_throughout:
        return "header" if one_style or any(odd) or all(map(is_common_heading, first[:2])) else "unsure"
    if verbs_throughout:
        return ("header" if odd[0] else "unsure") if named else "data"
    if odd[1] and not verbs_below and (one_style or not _is_relation_like(first[1])):
        return "header"
    if not one_style:
        return "data"
    if not verbs_below and (len(first) > 3 or _ends_in_numbers(body) or (len(first) == 2 and any(odd))):
        return "header"
    if any(odd) or _style(first[1]) == "capital" or any(map(is_common_heading, first)) or _is_relation_like(first[-1]):
        return "unsure"
    return "data"


def _has_no_relations(body: Sequence[Sequence[str]]) -> bool:
    """A long column of nouns that hardly repeat holds names or values, as in a names file."""
    seconds = {row[1] for row in body}
    return len(body) >= 20 and len(seconds) > 0.7 * len(body) and not _mostly_relations(seconds)


def _reads_as_triples(body: Sequence[Sequence[str]]) -> bool:
    """A wide table names each thing once. Here things come up again, beside what look like relations."""
    things = [row[0] for row in body]
    repeats = len(set(things)) < len(things) or not set(things).isdisjoint(row[2] for row in body)
    return repeats and _mostly_relations([row[1] for row in body])


def _mostly_relations(cells: Collection[str]) -> bool:
    return 2 * sum(map(_is_relation_like, cells)) > len(cells)


def _recurs(first: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """A heading is never also a value, but a fact's relation and entities come up again."""
    relation, entities = first[1], {first[0], *first[2:3]} - {""}
    if is_common_heading(first[0]) and is_common_heading(relation):
        return False
    return any(row[1] == relation or not entities.isdisjoint((row[0], *row[2:3])) for row in body)


def _ends_in_numbers(body: Sequence[Sequence[str]]) -> bool:
    """A last column of numbers, beside cells that do not repeat as relations would."""
    return 1 < len(body) == len({row[1] for row in body}) and all(_style(row[-1]) == "number" for row in body)


def _stands_out(first: Sequence[str], body: Sequence[Sequence[str]], column: int) -> bool:
    below = {_style(row[column]) for row in body if row[column]}
    return bool(below) and _style(first[column]) not in below


def _style(cell: str) -> str:
    start = plain(cell)[:1]
    if start.isdigit():
        return "number"
    if cell.lower() in ("yes", "no", "true", "false"):
        return "flag"
    return "capital" if cell.lstrip("_")[:1].isupper() else "small"


def _is_relation_like(cell: str) -> bool:
    return bool(_RELATION_LIKE.search(cell[:200]))
