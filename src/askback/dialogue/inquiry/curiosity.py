"""What is worth asking when no one has asked anything: the fact that the whole base most lacks."""

from collections.abc import Callable, Iterator
from math import isnan

import numpy as np

from askback.dialogue.inquiry import wording
from askback.dialogue.inquiry.peers import Peers
from askback.graph import Graph, View
from askback.prediction import Inference
from askback.prediction.scoring.edges import largest
from askback.values import Pattern, Question

FEW_EXAMPLES = 3  # that may share no path by chance
SMALLEST = 20  # relations to consider asking an example of
HUBS = 300  # entities to consider asking about
ROLES = 3  # of an entity's, that say what sort of thing it is


def weakness(inference: Inference, relation: int) -> float:
    """From 0 to 1, how badly a relation is predicted. 0 for an engine that does not measure it."""
    skill = inference.skill(relation)
    return 0.0 if isnan(skill) else 1 - skill


def example_value(inference: Inference, graph: Graph, relation: int) -> float:
    """What one more example would add: more if the relation is predicted badly, and less with each that there is."""
    count = int(graph.counts[relation])
    if count >= FEW_EXAMPLES and not inference.paths(relation):
        return 0.0  # such as e-mail addresses
    return weakness(inference, relation) / (count + 1)


def best_question(
    inference: Inference, view: View, peers: Peers, may_ask: Callable[[Pattern], bool]
) -> Question | None:
    options = [*_examples(inference, view.graph), *_missing_values(view, peers)]
    options.sort(key=lambda option: -option[0])
    for _, pattern, like in options:
        if may_ask(pattern):
            return wording.question(view.graph, pattern, "value" if pattern.subject else "example", like=like)
    return None


def _examples(inference: Inference, graph: Graph) -> Iterator[tuple[float, Pattern, str | None]]:
    used = np.flatnonzero(graph.counts)
    for relation in used[largest(-graph.counts[used], SMALLEST)].tolist():
        yield example_value(inference, graph, relation), Pattern(None, graph.relations.key(relation)), None


def _missing_values(view: View, peers: Peers) -> Iterator[tuple[float, Pattern, str | None]]:
    """A value that an entity's peers have and it lacks. The more facts it has, the more paths would pass through."""
    graph = view.graph
    degrees = view.adjacency.end - view.adjacency.start
    for entity in largest(degrees, min(HUBS, int(np.count_nonzero(degrees)))).tolist():
        steps, counts = np.unique(view.adjacency.of_node(entity) >> 32, return_counts=True)
        roles = [role for role in steps[largest(counts, ROLES)].tolist() if graph.counts[role >> 1] > 1]
        habits = [peers.habits(role) for role in roles]
        for step in sorted({step for habit in habits for step in habit if not step & 1}.difference(steps.tolist())):
            found = [habit[step] for habit in habits if step in habit]
            exists = sum(habit.share for habit in found) / (len(habits) + 1)  # one role alone proves little
            reach = degrees[entity] / (degrees[entity] + 5)
            pattern = Pattern(graph.entities.key(entity), graph.relations.key(step >> 1))
            yield exists * reach / found[0].values, pattern, graph.entities.name(found[0].like)
