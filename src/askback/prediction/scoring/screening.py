"""Rough, cheap scores that pick which queries and facts deserve a full answer."""

from collections.abc import Sequence

import numpy as np

from askback.graph.adjacency import NEIGHBOUR, Adjacency
from askback.prediction.scoring.edges import largest, largest_above_zero, spans
from askback.prediction.scoring.live_embeddings import LiveEmbeddings
from askback.prediction.scoring.profiles import Profile, Study, describe
from askback.prediction.scoring.walks import best_missing, start_at

RELATIONS = 300  # the largest that are searched
STRONGEST = 8  # paths
CHUNK = 8192  # facts


def largest_relations(counts: np.ndarray) -> list[int]:
    return largest_above_zero(counts, RELATIONS).tolist()


def promise(
    adjacency: Adjacency, step: int, study: Study, sample: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Up to `sample` sources, and for each a guess at the confidence of its best missing answer."""
    everyone, (rules, profile, dependencies) = np.arange(len(adjacency.start)), study
    strongest = rules.only(np.sort(largest(rules.precision, STRONGEST)))
    usual = largest_above_zero(dependencies.takers, 3)
    shares = dependencies.takers[usual] / (dependencies.members[usual] + 1)
    beginnings = {*strongest.paths[:, 0].tolist(), *dependencies.columns[usual].tolist()} - {-1}
    begun = {beginning: spans(adjacency, everyone, beginning)[1] > 0 for beginning in beginnings}
    lacking = spans(adjacency, everyone, step)[1] == 0
    able = sum(begun.values(), np.zeros(len(everyone))) * (lacking | (profile.another(1) > 0.05))
    sources = largest_above_zero(np.minimum(able, 2) * (1 + lacking) * random.random(len(everyone)), sample)
    fits = sum(
        (begun[column] * share for column, share in zip(dependencies.columns[usual], shares, strict=True)), 0 * able
    )
    hopes = 0.1 * fits * lacking * (1 - profile.novelty)
    best = best_missing(adjacency, start_at(0), strongest.paths, strongest.confidence.ravel(), sources, step)
    return sources, best + hopes[sources]


def sole_ends(adjacency: Adjacency, sources: np.ndarray, path: tuple[int, ...]) -> np.ndarray:
    """Where a path leads from each source, if it never forks. Otherwise -1."""
    ends = sources.copy()
    for step in path:
        lows, counts = spans(adjacency, ends.clip(0), step)
        ends = np.where((ends >= 0) & (counts == 1), adjacency.edges.take(lows, mode="clip") & NEIGHBOUR, -1)
    return ends


def oddness(
    adjacency: Adjacency, facts: np.ndarray, profiles: Sequence[Profile], vectors: LiveEmbeddings | None
) -> np.ndarray:
    """For facts of one relation: ends unlike its others, a rare second value, and a poor score by the embedding."""
    odd = np.zeros(len(facts))
    for backward, profile in enumerate(profiles):
        step, sources, answers = 2 * int(facts[0, 1]) + backward, facts[:, 2 * backward], facts[:, 2 - 2 * backward]
        distinct, places = np.unique(answers, return_inverse=True)
        fit = describe(adjacency, 0, step, distinct, profile.usual_steps, profile.usual_shares)[places, 3]
        odd -= np.log(fit / np.median(fit))
        odd += 2 * (spans(adjacency, sources.copy(), step)[1] > 1) * (profile.per_source < 1.2)
        if vectors and vectors.taught(step):
            scores = np.concatenate(
                [
                    _margins(vectors, sources[at : at + CHUNK], step, answers[at : at + CHUNK], profile.common)
                    for at in range(0, len(facts), CHUNK)
                ]
            )
            odd += np.clip(np.median(scores) - scores, -10, 10) / 2
    return odd


def steps_around(adjacency: Adjacency, entity: int, relations: int) -> np.ndarray:
    """For each step: 1 if the entity takes it, plus the share of a sample of its peers that do."""
    traits = adjacency.of_node(entity)
    groups = (adjacency.neighbours(t & NEIGHBOUR, t >> 32 ^ 1) for t in traits[:: 1 + len(traits) // 16].tolist())
    peers = [peer for group in groups for peer in group[:: 1 + len(group) // 8].tolist()]
    shares = np.zeros(2 * relations)
    for node, weight in [(entity, 1.0), *((peer, 1 / len(peers)) for peer in peers)]:
        shares[adjacency.of_node(node) >> 32] += weight
    return shares


def _margins(
    vectors: LiveEmbeddings, sources: np.ndarray, step: int, answers: np.ndarray, rivals: np.ndarray
) -> np.ndarray:
    """How far each answer's score lies above the best of the step's common answers."""
    table = vectors.tables[0]
    asked = table.queries(sources, step)
    best = (asked @ table.rows(rivals).T + table.offset[rivals]).max(axis=1, initial=-100)
    return np.einsum("ij,ij->i", asked, table.rows(answers)) + table.offset[answers] - best
