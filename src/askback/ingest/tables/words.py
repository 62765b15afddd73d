"""The words of headings and table names."""

import re
from functools import lru_cache

Words = tuple[str, ...]

ID_WORDS = frozenset("id ids key code sku number num no nr # ssn isbn uuid guid email ref identifier iri uri".split())  # noqa: SIM905
PEOPLE = frozenset("person staff employee emp member user contact roster personnel worker faculty".split())  # noqa: SIM905
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[^\W_a-zA-Z]+|[A-Z]|#")
_JOINED_ON = re.compile(r"(.+?)(id|name|code|num|(?<=[^aeiouhr])no)")
_WHOLE_WORDS = re.compile(r".*(pa|val|gr|ac|flu|b|vo|ra|av|br|qu|sol|rap|hum|lip|ro|cov|yram|k)id|(sur|nick|user)name")
_IRREGULAR = {"people": "person", "children": "child", "men": "man", "women": "woman", "movies": "movie"}
_IRREGULAR |= {"series": "series", "species": "species", "news": "news", "statuses": "status", "campuses": "campus"}
_TABLE_SUFFIXES = ("list", "table", "data", "export", "sheet", "directory", "final")
_TABLE_PREFIXES = ("ref", "tbl", "dim", "lu")


def singular(word: str) -> str:
    if word.lower() in _IRREGULAR:
        return _IRREGULAR[word.lower()]
    return re.sub(r"(?<=..)ies$", "y", re.sub(r"(?<=ss|ch|sh|.x)es$|(?<=..[^sui])(?<!ie)s$", "", word))


@lru_cache(maxsize=4096)
def words(heading: str) -> Words:
    """`hostCityID`, `Host_Cities_id` and `host cityid` all give host, city, id."""
    found = [word.lower() for word in _WORD.findall(heading[:100].replace("E-", "E").replace("e-m", "em"))]
    joined = found and found[-1] not in ID_WORDS and _JOINED_ON.fullmatch(found[-1])
    if joined and (len(found[-1]) < 4 or not _WHOLE_WORDS.fullmatch(found[-1])) and found[-1] not in ("bid", "kid"):
        found[-1:] = joined.groups()
    return tuple(map(singular, found))


def is_identifier(heading: str) -> bool:
    own = _unnumbered(heading)
    is_dialled = bool({"phone", "telephone", "mobile", "fax"} & set(own)) and "id" not in own
    return bool(own) and (own[-1] in ID_WORDS or own[0] == "id") and not is_dialled


def is_a_count(heading: str) -> bool:
    """As `number of loans` and `home games` are, which say how many and not which."""
    own, last = words(heading), "".join(_WORD.findall(heading[:100])[-1:]).lower()
    is_plural = singular(last) != last and not is_identifier(heading)
    return (
        is_plural
        or bool({"count", "total", "qty", "quantity"} & set(own))
        or (own[1:2] == ("of",) and own[0] in ID_WORDS)
    )


def _unnumbered(heading: str) -> Words:
    """`club_id_2` is an id as much as `club_id` is."""
    own = words(heading)
    return own[:-1] if own[1:] and own[-1].isdecimal() and own[-2] in ID_WORDS else own


def stem(heading: str) -> Words:
    """What a heading is the id or the name of: `customer` for `customer_id`, and nothing for `id`."""
    own = list(_unnumbered(heading))
    while own and (own[-1] in ID_WORDS or own[-1] in ("name", "title")):
        own.pop()
    return tuple(own[1:] if own[:1] == ["id"] else own)


def noun(type: str) -> Words:
    """What a table's rows are: `payment method` for `Ref_Payment_Methods`."""
    own = stem(type) or words(type)
    while own[1:] and (own[-1].isdecimal() or own[-1] in _TABLE_SUFFIXES):
        own = own[:-1]
    return own[1:] if own[1:] and own[0] in _TABLE_PREFIXES else own


def abbreviates(short: Words, full: Words) -> bool:
    """Whether these name one thing: `stu` and `student`, `dept` and `department`, `order` and `customer order`."""
    letters = "".join(short)
    if not letters or not full:
        return False
    if letters in ("".join(full[start:]) for start in range(len(full))) or full[-1].startswith(letters):
        return True
    if len(short) == len(full) and all(word.startswith(part) for part, word in zip(short, full, strict=True)):
        return True
    contraction = re.compile(".*".join(map(re.escape, letters[:4])))
    return len(letters) <= 4 and letters not in full and any(map(contraction.match, (full[-1], "".join(full))))
