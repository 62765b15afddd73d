"""Facts that disagree. Both sides stay in the ledger; this only finds them."""

import numpy as np

from askback.graph import Graph, codes
from askback.graph.graph import FEW, Outcome
from askback.values import Conflict


def caused_by(graph: Graph, outcome: Outcome) -> list[Conflict]:
    reversals = [
        Conflict(
            graph.fact(triple), (), f"It had been {'told' if triple in graph.denied else 'denied'}; the latest wins."
        )
        for triple in codes.as_ids(outcome.reversed)
    ]
    gained = outcome.gained if len(outcome.gained) <= FEW else codes.within(outcome.gained, _not_alone(graph))
    return reversals + _second_values(graph, gained)


def standing(graph: Graph) -> list[Conflict]:
    """Every subject with more than one value of a single-valued relation."""
    return _second_values(graph, _not_alone(graph))


def _not_alone(graph: Graph) -> np.ndarray:
    facts = graph.holding()
    single = np.array([graph.single_valued(relation) for relation in range(len(graph.relations))], np.bool_)
    facts = facts[single[codes.relations_of(facts)]]
    slots = facts >> codes.ENTITY_BITS
    ordered = np.sort(slots)
    return facts[codes.among(slots, ordered[1:][ordered[1:] == ordered[:-1]])]


def _second_values(graph: Graph, facts: np.ndarray) -> list[Conflict]:
    latest = {(subject, relation): object for subject, relation, object in codes.as_ids(facts)}
    found = []
    for (subject, relation), object in latest.items():
        if graph.single_valued(relation) and graph.adjacency.fan_out(subject, 2 * relation) > 1:
            values = graph.adjacency.neighbours(subject, 2 * relation).tolist()
            others = tuple(graph.fact((subject, relation, value)) for value in values if value != object)
            who, what = graph.entities.name(subject), graph.relations.name(relation)
            reason = f"{who} has {len(values)} values of {what!r}, where one is usual. All are kept."
            found.append(Conflict(graph.fact((subject, relation, object)), others, reason))
    return found
