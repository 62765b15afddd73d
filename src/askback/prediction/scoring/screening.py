"""Rough, cheap scores that pick which queries and facts deserve a full answer."""

from collections.abc import Iterator

import numpy as np

from askback.graph.adjacency import NEIGHBOUR, Adjacency
from askback.prediction.scoring.edges import largest, largest_above_zero, spans
from askback.prediction.scoring.live_embeddings import LiveEmbeddings
from askback.prediction.scoring.paths import follow
from askback.prediction.scoring.profiles import Study, describe

STRONGEST = 8  # paths
CHUNK = 8192  # facts


def promise(
    adjacency: Adjacency, step: int, study: Study, reverse: Study, sample: int, random: np.random.Generator
) -> Iterator[tuple[int, float]]:
    """Up to `sample` sources, each with a guess at the confidence of its best missing answer."""
    everyone, rules, usual = np.arange(len(adjacency.start)), study.rules, reverse.profile
    strongest = rules.only(np.sort(largest(rules.precision, STRONGEST)))
    beginnings = {*strongest.paths[:, 0].tolist(), *usual.usual_steps[largest(usual.usual_shares, 3)].tolist()} - {-1}
    able = sum(spans(adjacency, everyone, beginning)[1] > 0 for beginning in beginnings) + np.zeros(len(everyone))
    lacking = spans(adjacency, everyone, step)[1] == 0
    priority = np.minimum(able, 2) * (1 + lacking) * random.random(len(everyone))
    sources = largest_above_zero(priority, sample)
    fits = describe(adjacency, 0, step ^ 1, sources, usual.usual_steps, usual.usual_shares)[:, 3]
    for source, fit in zip(sources.tolist(), fits.tolist(), strict=True):
        reach = follow(adjacency, strongest, source)
        reach.table[reach.row[adjacency.neighbours(source, step)], 0] = 0
        yield source, float(reach.table[:, 0].max()) + 0.3 * fit * lacking[source] * (1 - study.profile.novelty)


def oddness(
    adjacency: Adjacency, facts: np.ndarray, study: Study, reverse: Study, vectors: LiveEmbeddings | None
) -> np.ndarray:
    """For facts of one relation: ends unlike its others, a rare second value, and a poor score by the embedding."""
    odd = np.zeros(len(facts))
    for backward, profile in enumerate([study.profile, reverse.profile]):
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
