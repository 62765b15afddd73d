"""Other names for the values that data sets most often spell in their own way: countries, and sexes."""

from functools import cache
from importlib.resources import files

from askback.search.name_index import loose

_SEXES = [
    ("female", "f", "woman", "women", "girl", "girls", "females"),
    ("male", "m", "man", "men", "boy", "boys", "males"),
]


def of(name: str) -> list[str]:
    """The loose names that a loose name may stand for: "french" and "uk" give their countries' names."""
    return next((list(names[:2]) for names in _SEXES if name in names), None) or _countries()[1].get(name, [])


def is_country(name: str) -> bool:
    return loose(name) in _countries()[0]


@cache
def _countries() -> tuple[set[str], dict[str, list[str]]]:
    countries, aliases = set[str](), dict[str, list[str]]()
    for line in files(__package__).joinpath("aliases.txt").read_text(encoding="utf-8").splitlines()[1:]:
        names, people = ([loose(name) for name in half.split(", ")] for half in line.split(": "))
        countries.update(names)
        aliases |= dict.fromkeys([*names, *people], names)
    return countries, aliases
