"""Questions to try, drawn from what a base holds."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from askback.dialogue import Parts
from askback.english import generation
from askback.formats import ENTITY_TYPE, OBSERVATION
from askback.graph import View
from askback.search import entities
from askback.values import Speaker

SUGGESTED = 4
LONGEST = 80  # characters


def suggested(parts: Parts, speaker: Speaker | None) -> list[str]:
    """Facts, taught answers and tables take turns."""
    view = parts.view(speaker)
    taught = (pair.question for pair in parts.teacher.pairs(speaker) if pair.confirmed)
    counts = (f"How many {type} are there?" for type in parts.schema.tables(view) if type.endswith("s"))
    mixed = chain.from_iterable(zip_longest(_of_facts(view), taught, islice(counts, 1)))
    return list(islice((question for question in mixed if question and len(question) <= LONGEST), SUGGESTED))


def _of_facts(view: View) -> Iterator[str]:
    """One for each of the largest relations, about a thing that has a name."""
    graph = view.graph
    for place, relation in enumerate(entities.relations(graph)[: 5 * SUGGESTED]):
        found = view.match(None, graph.relations.find_key(relation.key), None)
        if len(found) and relation.key not in (OBSERVATION, ENTITY_TYPE) and not relation.name.lower().endswith("id"):
            subject, value = map(graph.entities.name, found[(len(found) // 2 + place) % len(found), ::2].tolist())
            if not any(map(str.isdigit, subject)):
                yield generation.ask(subject, relation.name, None, like=value)
