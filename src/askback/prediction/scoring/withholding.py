"""Which facts to hold out, so that they are missing in the way that the graph's own are."""

import numpy as np

from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.edges import largest_above_zero, spans

RELATIONS = 40  # the largest, that are compared
UNIFORM = 0.9  # the share of subjects that have the very same number of values, for that to be the full set
LACKING = 0.05, 0.5  # the share of their peers that have none: enough to matter, and too few to be another kind


def shuffled(facts: np.ndarray, entities: int, random: np.random.Generator) -> np.ndarray:
    """The rows of the facts in a random order, except that those that go missing together stay together."""
    lots, adjacency = random.random(len(facts)), Adjacency.of(facts, entities)
    for relation in missing_whole(facts, adjacency):
        rows = np.flatnonzero(facts[:, 1] == relation)
        rows = rows[(random.random(entities) < 0.5)[facts[rows, 0]]]  # half, so that both ways are tried
        lots[rows] = random.random(entities)[facts[rows, 0]]
    return np.argsort(lots, kind="stable")


def missing_whole(facts: np.ndarray, adjacency: Adjacency) -> list[int]:
    """The relations whose subjects have either a full set of several values or none."""
    found, everyone = [], np.arange(len(adjacency.start))
    relations = largest_above_zero(np.bincount(facts[:, 1]), RELATIONS).tolist()
    values = [spans(adjacency, everyone, 2 * relation)[1] for relation in relations]
    for relation, own in zip(relations, values, strict=True):
        for peers in (own[other > 0] for other in values if other is not own):
            none, one, *several = np.bincount(peers, minlength=3)
            if max(several) > UNIFORM * (one + sum(several)) and LACKING[0] < none / len(peers) < LACKING[1]:
                found.append(relation)
                break
    return found
