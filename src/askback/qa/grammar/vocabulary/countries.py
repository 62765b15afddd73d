"""The countries and continents, which tell "which country" from "which city" in a graph that has no types."""

from functools import cache
from importlib.resources import files

from askback.search.name_index import loose

CONTINENTS = frozenset(["africa", "antarctica", "asia", "europe", "north america", "oceania", "south america"])


def names_of(country: str) -> list[str]:
    """Every loose name of a country, given one. Empty if it is no country."""
    return _read()[0].get(country, [])


def of_people(adjective: str) -> list[str]:
    """The loose names of the country that "french" is said of."""
    return _read()[1].get(adjective, [])


@cache
def _read() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    by_name: dict[str, list[str]] = {}
    by_people: dict[str, list[str]] = {}
    for line in files(__package__).joinpath("countries.txt").read_text(encoding="utf-8").splitlines()[1:]:
        names, people = ([loose(name) for name in half.split(", ")] for half in line.split(": "))
        by_name |= dict.fromkeys(names, names)
        by_people |= dict.fromkeys(people, names)
    return by_name, by_people
