"""A question beside the taught questions that are nearest to it, of which one may be the same in other words."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np

from askback.qa.mentions import Question
from askback.qa.pairs.paraphrase import reading
from askback.qa.schema_linking import vector
from askback.qa.words import split
from training.matcher import domains, templates
from training.matcher.examples import Examples
from training.matcher.worlds import read_domain
from training.paraphrase import episodes
from training.paraphrase.episodes import Episode, Taught

LARGEST = 2_000  # taught questions; more take long to encode
RIVALS = 3
# The share of a source's questions that one draw takes.
SHARES = {"banking": 0.2, "clinc": 0.4, "faq": 0.4, "squad edited": 0.3, "roles": 0.3, "domains": 0.6}
SHARES |= {"spider": 0, "webquestions": 0}  # they hold questions that the matcher is measured on
SHARES |= {"products": 0}  # these differ by their topics, which it is not shown


def add(examples: Examples, data: Path) -> None:
    rng = examples.rng
    for source, taught, asked in [*episodes.all_episodes(data, vector, rng), *_of_domains(rng), *_of_wordings(rng)]:
        asked = [one for one in asked if rng.random() < SHARES.get(source, 1) and len(taught) <= LARGEST]
        vectors = np.array([vector(one.question) for one in taught]) if asked else None
        for text, answer in asked:
            nearest: dict[str | None, str] = {}
            for at in np.argsort(-vectors @ vector(text)):
                nearest.setdefault(taught[at].answer, taught[at].question)
            kept = sorted(list(nearest)[:RIVALS], key=lambda other: other != answer)
            readings = [reading(nearest[one]) for one in kept]
            examples.add_check(Question(text, split(text), []), readings, has_right=answer in kept)


def _of_domains(rng: Random) -> Iterator[Episode]:
    for type in (type for path in domains.files("train") for type in read_domain(path).types.values()):
        name, groups = rng.choice(type.things), defaultdict(list)
        for number, line in enumerate(type.questions):
            text, _, label = line.replace("{}", name).partition(" => ")
            if "{" not in text:
                groups[f"{name in text} {label} {number * (label in ('none', '?', '*'))}"].append(text)
        yield from _episode("domains", groups, rng)


def _of_wordings(rng: Random) -> Iterator[Episode]:
    by_owner: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for (template, asks, backward), relation in templates.written("train"):
        if asks == "values" and not backward:
            owner = relation.split("/")[2]
            by_owner[owner][relation].append(template.replace("{}", f"the {owner.replace('_', ' ')}"))
    for groups in by_owner.values():
        yield from _episode("wordings", {one: rng.sample(some, min(5, len(some))) for one, some in groups.items()}, rng)


def _episode(source: str, groups: dict[str, list[str]], rng: Random) -> Iterator[Episode]:
    """One wording of most meanings is taught, and some others are asked."""
    taught = [Taught(rng.choice(some), meaning) for meaning, some in groups.items() if some[1:] or rng.random() < 0.8]
    asked = [
        (text, meaning) for meaning, some in groups.items() for text in some if Taught(text, meaning) not in taught
    ]
    if taught:
        yield Episode(source, rng.sample(taught, max(1, len(taught) * 9 // 10)), asked)
