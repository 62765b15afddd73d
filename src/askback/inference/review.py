"""Where to look, when the question is the whole graph. Each function picks a bounded number of places, cheaply."""

import numpy as np

from askback import progress
from askback.graph import View
from askback.graph.adjacency import NEIGHBOUR, Adjacency, Ids
from askback.graph.view import Blanks
from askback.inference.learnt import Learnt
from askback.reasoning import screening
from askback.reasoning.edges import largest
from askback.reasoning.reasoner import Ranking
from askback.reasoning.walks import BUCKETS

RELATIONS = 300  # the largest that are searched
LOOKS = 1000  # queries or facts that get a full answer, beyond those asked for
SCREENED = 40_000  # sources


def promising_queries(learnt: Learnt, view: View, pattern: Blanks, top: int) -> list[tuple[int, int]]:
    """The (source, step) pairs likeliest to have a missing answer that can be guessed."""
    subject, relation, object = pattern
    if subject is not None or object is not None:
        source, backward = (object, 1) if subject is None else (subject, 0)
        assert source is not None
        fit = _steps_around(view.adjacency, source, len(view.graph.relations))[backward::2]
        relations = [relation] if relation is not None else largest(fit, min(60, np.count_nonzero(fit))).tolist()
        return [(source, 2 * r + backward) for r in relations if view.degree(source)]
    relations, random = [relation] if relation is not None else _largest_relations(view), np.random.default_rng(0)
    counts, queries = view.graph.counts[relations] + 1, {}
    for done, (r, share) in enumerate(zip(relations, counts / counts.sum(), strict=True)):
        for step in (2 * r, 2 * r + 1):
            studies, sample = (learnt.study(step), learnt.study(step ^ 1)), int(20 + share * SCREENED / 2)
            queries |= {
                (source, step): p for source, p in screening.promise(view.adjacency, step, *studies, sample, random)
            }
        progress.report("Looking for missing facts", (done + 1) / len(relations))
    return sorted(queries, key=lambda query: -queries[query])[: LOOKS + 2 * top]


def discounted(learnt: Learnt, ranking: Ranking, answer: int, probability: float) -> float:
    """The ranker assumes that an answer is missing. Allow that the source, or the answer, already has all of its own."""
    query, reverse = ranking.query, learnt.study(ranking.query.step ^ 1).profile
    row = query.reach.row[answer]
    path = query.rules.steps(query.reach.cells[row, 0] // BUCKETS) if row else ()
    if len(query.known):
        missing = max(query.profile.another(len(query.known)), query.reach.table[row, 0])
    elif path:  # of the entities that can begin this path, the share that take the step
        both = reverse.usual_shares[reverse.usual_steps == path[0]].sum() * query.profile.sizes[1]
        missing = min(1, both / max(1, learnt.study(path[0]).profile.sizes[1]))
    else:
        missing = query.votes.fit
    holders = query.adjacency.fan_out(answer, query.step ^ 1)
    return float(probability * missing * (min(1, 3 * reverse.another(holders)) if holders else 1))


def odd_facts(learnt: Learnt, view: View, top: int) -> list[Ids]:
    facts, count = view.match(None, None, None), 2 * LOOKS + 2 * top
    if len(facts) > count:
        oddness = np.zeros(len(facts))
        for relation in _largest_relations(view):
            rows = np.flatnonzero(facts[:, 1] == relation)
            studies = learnt.study(2 * relation), learnt.study(2 * relation + 1)
            oddness[rows] = screening.oddness(view.adjacency, facts[rows], *studies, learnt.vectors)
        facts = facts[largest(oddness, count)]
    return [(subject, relation, object) for subject, relation, object in facts.tolist()]


def fitting_relations(view: View, subject: int, object: int, top: int) -> list[int]:
    """Those that entities like the subject have, and that lead to entities like the object."""
    outgoing, incoming = (_steps_around(view.adjacency, end, len(view.graph.relations)) for end in (subject, object))
    fit = (outgoing[::2] + 0.01) * (incoming[1::2] + 0.01) * (view.graph.counts > 0)
    return largest(fit, min(12 + top, np.count_nonzero(fit))).tolist()


def _largest_relations(view: View) -> list[int]:
    return largest(view.graph.counts, min(RELATIONS, np.count_nonzero(view.graph.counts))).tolist()


def _steps_around(adjacency: Adjacency, entity: int, relations: int) -> np.ndarray:
    """For each step: 1 if the entity takes it, plus the share of a sample of its peers that do."""
    traits = adjacency.of_node(entity)
    groups = (adjacency.neighbours(t & NEIGHBOUR, t >> 32 ^ 1) for t in traits[:: 1 + len(traits) // 16].tolist())
    peers = [peer for group in groups for peer in group[:: 1 + len(group) // 8].tolist()]
    shares = np.zeros(2 * relations)
    for node, weight in [(entity, 1.0), *((peer, 1 / len(peers)) for peer in peers)]:
        shares[adjacency.of_node(node) >> 32] += weight
    return shares
