"""A pair's walks while their missing links are filled, by the user or by guessing."""

from askback.papers.ikai.context import Context
from askback.papers.ikai.settings import Settings
from askback.papers.ikai.walks import GUESSES, Link, Walk

Feature = tuple[tuple[str, str], ...]  # a complete walk's relations, each with its link's kind


def complete(walks: list[Walk]) -> list[Walk]:
    return [walk for walk in walks if all(link.kind != "missing" for link in walk)]


def features(walks: list[Walk]) -> list[Feature]:
    return list(dict.fromkeys(tuple((link.relation, link.kind) for link in walk) for walk in complete(walks)))


def likeliest_missing(walks: list[Walk], context: Context) -> Link | None:
    """The missing link whose ends are most similar."""
    missing = dict.fromkeys(link for walk in walks for link in walk if link.kind == "missing")
    return max(missing, key=lambda link: context.similarity(link.near, link.far), default=None)


def guess(near: str, far: str, context: Context, settings: Settings) -> Link:
    similarity = context.similarity(near, far)
    level = (similarity >= settings.low_similarity) + (similarity > settings.high_similarity)
    return Link(near, GUESSES[-1 if settings.guesses_blindly else level], far, "guessed")


def fill(walks: list[Walk], link: Link) -> list[Walk]:
    missing = Link(link.near, "", link.far, "missing")
    return [[link if old == missing else old for old in walk] for walk in walks]
