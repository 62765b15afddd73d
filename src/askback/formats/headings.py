"""The usual names of columns and fields."""

import re
from collections.abc import Sequence
from functools import lru_cache

Roles = dict[str, int]  # what a column is for, and its position

TRIPLE = ("subject", "relation", "object")
PAIR = ("question", "answer")
NAME_COLUMNS = ("subject name", "relation name", "object name")


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Best first: beside `subject`, a column named `source` is a citation.
_PLAIN_RELATION = _words("relation predicate relationship relationtype relationshiptype rel pred edge edgetype verb")
_USUAL = {
    "subject": _words("subject head subj s h headentity entity1 node1 sourceentity from source src startid entity"),
    "relation": _PLAIN_RELATION + _words("property attribute p r label type link"),
    "object": _words("object tail obj o t tailentity entity2 node2 targetentity target to dst destination endid value"),
    "question": _words("question questions questiontext q query faq prompt"),
    "answer": _words("answer answers answertext a response reply completion"),
    "key": _words("key id identifier iri uri"),
    "name": _words("name label fullname"),
    "description": _words("description"),
    "aliases": _words("aliases alias"),
}
_UNMISTAKABLE = {
    "subject": _words("subject head source"),
    "relation": _PLAIN_RELATION,
    "object": _words("object tail target"),
}
_QUALIFIED = re.compile(r"\A(subject|head|source|relation|predicate|object|tail|target)(id|name|label|node)\Z")
_PLACEHOLDER = re.compile(r"(col|column|field|v)?[01]")
_ROW_NAMES = _words("name fullname entity")
_COMMON = frozenset(
    _ROW_NAMES
    + _USUAL["key"]
    + _words("""
        subject title item thing person people employee customer client user username member student author contact
        product sku code company organisation organization team department project country city town place location
        book film movie firstname lastname surname email phone address age date year price
        status category type role colour color owner manager supplier vendor model brand office region group term
        abbreviation acronym meaning definition explanation
    """)
)
_YES = frozenset(_words("yes y true 1 x ok accept accepted ✓ ✔"))
_NO = frozenset(_words("no n false 0 reject rejected ✗ ✘"))


@lru_cache(maxsize=4096)
def plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading[:100].casefold())


def find_roles(headings: Sequence[str]) -> Roles | None:
    """The columns of a table of facts, pairs or names, if the headings name them."""
    words = [plain(heading) for heading in headings]
    if "source" in words and "target" in words:  # then `from` is a date
        words = ["since" if word == "from" else word for word in words]
    stems = [_QUALIFIED.sub(r"\1", word) for word in words]
    if len(triple := _roles(TRIPLE, stems) | _roles(TRIPLE, words)) == 3 and not _is_wide(triple, words):
        named = {f"{role} name": at for at, word in enumerate(words) for role in TRIPLE if _names(word, role)}
        return (
            triple | {role: at for role, at in named.items() if at not in triple.values()} | marks_and_names(headings)
        )
    pair = _roles(PAIR, [_last_word(heading) for heading in headings]) | _roles(PAIR, words)
    if len(pair) == 2 and (sum(map(bool, words)) == 2 or len(words[pair["question"]]) > 1):
        return pair
    naming = name_roles(headings)
    return naming if naming and len(naming) == sum(map(bool, words)) else None


def _names(word: str, role: str) -> bool:
    """Whether a heading such as `head_label` gives the names of a triple's part."""
    return bool((match := _QUALIFIED.match(word)) and match[2] in ("name", "label") and match[1] in _USUAL[role])


def _is_wide(triple: Roles, words: list[str]) -> bool:
    """In `employee, from, to, type`, three of the headings only happen to be a triple's."""
    is_led = 0 not in triple.values() and is_common_heading(words[0]) and words[0] not in _USUAL["key"]
    has_more = words[triple["subject"]] == "from" and len(set(words) - {"", "id"}) > 4
    return words[triple["relation"]] not in _PLAIN_RELATION and (is_led or has_more)


def _last_word(heading: str) -> str:
    """What makes "Customer question" a question's heading."""
    words = heading[:100].split()
    return plain(words[-1]) if len(words) == 2 and plain(words[-1]) in PAIR and heading[-1].isalpha() else ""


def missing_role(headings: Sequence[str]) -> str | None:
    """What headings lack that are plainly meant for facts or pairs, and so are not a wide table's."""
    words = [plain(heading) for heading in headings]
    if "name" in words or sum(map(bool, words)) > 3:
        return None
    if "question" in words or "answer" in words or "answers" in words:
        return "answer" if "question" in words else "question"
    found = {role for role in TRIPLE if any(word in _UNMISTAKABLE[role] for word in words)}
    return next(role for role in TRIPLE if role not in found) if len(found) == 2 else None


def name_roles(headings: Sequence[str]) -> Roles:
    """The columns of a names file, or nothing if the headings lack a key or a name."""
    roles = _roles(("key", "name", "description", "aliases"), [plain(heading) for heading in headings])
    return roles if "key" in roles and "name" in roles else {}


def marks_and_names(headings: Sequence[str]) -> Roles:
    """The columns that may stand beside a triple's."""
    words = [plain(heading) for heading in headings]
    return {role: words.index(plain(role)) for role in ("holds", "accept", *NAME_COLUMNS) if plain(role) in words}


def _roles(wanted: Sequence[str], words: list[str]) -> Roles:
    return {role: position for role in wanted if (position := _position(_USUAL[role], words)) is not None}


def _position(usual: Sequence[str], words: list[str]) -> int | None:
    return next((words.index(word) for word in usual if word in words), None)


def row_name_position(headings: Sequence[str]) -> int | None:
    """Which column of a wide table says what each row is about, if a heading tells."""
    return _position(_ROW_NAMES, [plain(heading) for heading in headings])


def is_usual(heading: str, role: str) -> bool:
    return plain(heading) in _USUAL[role]


def are_in_order(headings: Sequence[str]) -> bool:
    """Whether three headings of the user's own stand over triples: `person, relation, thing`."""
    _, middle, last = map(plain, headings)
    return (
        middle in _PLAIN_RELATION
        or (middle in ("attribute", "property") and last == "value")
        or are_placeholders(headings)
    )


def are_placeholders(headings: Sequence[str]) -> bool:
    """What pandas, R or a spreadsheet calls columns that nobody named: 0, 1, 2 or Column1, Column2, Column3."""
    words = [plain(heading) for heading in headings]
    stem = words[0][:-1]
    return bool(_PLACEHOLDER.fullmatch(words[0])) and any(
        words == [f"{stem}{start + step}" for step in range(len(words))] for start in ((0, 1) if stem else (0,))
    )


def is_counter(heading: str) -> bool:
    """Whether a column of numbers under this heading only counts the rows."""
    return plain(heading) in ("", "unnamed0", "index", "row", "no", "nr", "n")


def is_common_heading(heading: str) -> bool:
    word = plain(heading)
    return word in _COMMON or word.removesuffix("name") in _COMMON or word.removesuffix("id") in _COMMON


def yes_or_no(mark: str) -> bool | None:
    word = mark.strip().casefold().removesuffix(".0").rstrip(".!")
    return True if word in _YES else False if word in _NO else None
