"""Finds where a sentence gives a second name for something: "Robert Chen, also known as Bob"."""

import re
from itertools import pairwise

from askback.english import phrases

_NAME = r"[\"'\u201c\u2018]?(?P<{}>\0\d+\0)[,\"'\u201d\u2019]*"
_LONG, _SHORT = _NAME.format("long"), _NAME.format("short")
_ASIDE = r"(?: ?\([^)]*\)|,[^,\0]*,|[^\0.;]{0,40}(?:,|and|but))?"  # "Robert Chen, our CFO, goes by Bob"
_FILLER = (
    r"[ ,(\u2013\u2014-]*(?:(?:who|he|she|it|is|'s|also|usually|just|often|better|now|always|mostly"
    r"|otherwise|sometimes) ?)*"
)
_CONSTRUCTIONS = [
    re.compile(construction, re.IGNORECASE)
    for construction in (
        rf"{_LONG}{_ASIDE}{_FILLER}(?:(?:every(?:one|body) |we )?know[ns]? (?:to \w+ )?as|a\.?k\.?a\.?"
        r"|go(?:es)? by|nicknamed"
        rf"|(?:prefers|likes) to be called|called) {_SHORT}",
        rf"{_LONG}{_ASIDE}[ ,(]*(?:[\w ]{{0,20}} )?calls? (?:him|her|it|them|(?P=long)) (?:just )?{_SHORT}",
        rf"calls? {_LONG},? {_SHORT}",
        rf"{_LONG}'s (?:nickname|alias|codename) is {_SHORT}",
        rf"{_SHORT} (?:is (?:just )?(?:short for|(?:a |the |another )(?:nick)?name for"
        rf"|the same (?:person |thing )?as)|stands for) {_LONG}",
        rf"{_SHORT}'s (?:full|real|legal) name is {_LONG}",
        rf"{_LONG} and {_SHORT} are the same",
        rf"{_LONG} (?:\w+ )?(?:changed (?:\w+|(?P=long)'s) name to|(?:was|been) renamed(?: to)?) {_SHORT}",
        rf"{_LONG}(?:,| \() ?(?:formerly|previously|n[e\u00e9]e) {_SHORT}",
        rf"{_LONG} \({_SHORT} for short\)",
    )
]
_CALLED = re.compile(r"\b([Cc]alls? (?:[A-Z]\w+ )+?)([A-Z]\w+)(?=\W*$| [a-z])")
_INSIDE = re.compile(r"\b([A-Z]\w+) [\"'\u201c(]([A-Z]\w+)[\"'\u201d)] ([A-Z]\w+)")  # Elizabeth "Liz" Warren


def marked(text: str) -> str:
    """Or else "calls Margaret Peggy" would have one name in it."""
    match = _CALLED.search(text)
    is_naming = (
        match
        and (match.start() or not phrases.is_surname(match[2]) or len(match[2]) < 5)
        and not re.search(r"\b(?:to|will|should|please) $", text[: match.start()])
    )
    return _CALLED.sub(r'\1"\2"', text) if is_naming else text


def aliases_in(text: str) -> list[list[str]]:
    """Each is the usual name, and then the other."""
    found = [[f"{match[1]} {match[3]}", match[2]] for match in _INSIDE.finditer(text)]
    text = text.replace("\u2019s", "'s")
    if spelt := re.fullmatch(r"([A-Z]{2,6}) (?:is|=|means) (?:the )?([\w &]+)\.?", text):
        found += [[spelt[2], spelt[1]]] * _is_short_for(spelt[1], spelt[2].title())
    names = phrases.names_in(text)
    bracketed = (
        (name.text, short.text)
        for name, short in pairwise(names)
        if text[name.end : short.end + 1] == f" ({short.text})"
    )
    found += [[name, short] for name, short in bracketed if _is_short_for(short, name)]
    for name in reversed(names):
        number = [one.text for one in names].index(name.text)
        text = f"{text[: name.start]}\0{number}\0{text[name.end :]}"
    if match := next(filter(None, (construction.search(text) for construction in _CONSTRUCTIONS)), None):
        found.append([names[int(match[part].strip("\0"))].text for part in ("long", "short")])
    return [pair for pair in found if pair[0] != pair[1]]


def _is_short_for(short: str, name: str) -> bool:
    first, initials = name.split()[0], "".join(word[0] for word in name.split())
    return (
        short == initials or phrases.may_be_short_for(short, first) or (short != first and first.startswith(short[:3]))
    )
