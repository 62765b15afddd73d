"""Each compiled kernel against a slow, exact oracle, on graphs too small for any of them to sample."""

import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from askback.graph.adjacency import Adjacency
from askback.prediction.scoring import (
    confidence,
    dependencies,
    edges,
    neighbours,
    path_mining,
    profiles,
    proximity,
    screening,
    walks,
)
from askback.prediction.scoring.embeddings import COMPLEX, Embedding
from askback.prediction.scoring.live_embeddings import QuantisedEmbedding
from askback.prediction.scoring.tfidf import Words

ENTITIES, STEPS = 8, 6
entities, steps = st.integers(0, ENTITIES - 1), st.integers(0, STEPS - 1)
paths = st.lists(steps, min_size=1, max_size=3).map(tuple)


class Oracle:
    def __init__(self, facts):
        self.adjacency = Adjacency.of(np.array(sorted(facts)), ENTITIES)
        self.next = defaultdict(set)
        for subject, relation, object in facts:
            self.next[subject, 2 * relation].add(object)
            self.next[object, 2 * relation + 1].add(subject)

    def walks(self, trail, path, mass=1.0):
        """Each that visits no entity twice, with the chance that a random walker takes it."""
        if not path:
            yield trail, mass
            return
        choices = self.next[trail[-1], path[0]]
        for node in choices - set(trail):
            yield from self.walks([*trail, node], path[1:], mass / len(choices))

    def traits(self, source):
        return [(step, node) for step in range(STEPS) for node in sorted(self.next[source, step])]

    def __repr__(self):
        return repr(self.adjacency.triples().tolist())


graphs = st.sets(st.tuples(entities, st.integers(0, STEPS // 2 - 1), entities), min_size=8, max_size=30).map(Oracle)


def padded(some_paths):
    return np.array([[*path, *[-1] * (walks.LONGEST - len(path))] for path in some_paths])


@given(graphs, entities, st.sets(paths, min_size=1, max_size=12).map(sorted))
def test_arrivals_and_traces(graph, source, some_paths):
    cells, reached = walks.arrivals(graph.adjacency, padded(some_paths), source)
    for number, path in enumerate(some_paths):
        masses, own = Counter(), cells // walks.BUCKETS == number
        for trail, mass in graph.walks([source], path):
            masses[trail[-1]] += mass
        buckets = {end: sum(mass < 0.4 / 3**n for n in range(walks.BUCKETS - 1)) for end, mass in masses.items()}
        assert dict(zip(reached[own].tolist(), (cells[own] % walks.BUCKETS).tolist(), strict=True)) == buckets
        for end in masses:
            assert walks.trace(graph.adjacency, path, source, end) in [
                trail for trail, _ in graph.walks([source], path)
            ]


@settings(max_examples=25)
@given(graphs, entities, entities)
def test_mining_finds_every_path_and_no_other(graph, source, target):
    found = path_mining.discover(graph.adjacency, np.array([[source, target]]), steps=STEPS, longest=3, count=1000)
    every = [path for length in (1, 2, 3) for path in np.ndindex(*[STEPS] * length)]
    joining = {path for path in every if any(trail[-1] == target for trail, _ in graph.walks([source], path))}
    assert {tuple(step for step in path if step >= 0) for path in found.tolist()} == joining


@given(graphs, entities, steps)
def test_votes_and_groups(graph, source, step):
    adjacency, best = graph.adjacency, Counter()
    for column, value in graph.traits(source):
        peers = graph.next[value, column ^ 1] - {source}
        takers = [peer for peer in peers if graph.next[peer, step]]
        for answer, hits in Counter(answer for peer in takers for answer in graph.next[peer, step]).items():
            best[answer] = max(best[answer], (hits - 0.7) / (len(takers) + 1.5))
            counted = neighbours.count_group(adjacency, column << 32 | value, step, answer, source, edges.ANYWHERE, 99)
            assert counted == (
                len(peers),
                len(takers),
                hits,
                min(peer for peer in takers if answer in graph.next[peer, step]),
            )
    columns = dependencies.survey(adjacency, step, STEPS, 0.1)[0]
    votes = neighbours.vote(adjacency, source, step, adjacency.of_node(source), columns, 8.0, edges.ANYWHERE)
    assert dict(zip(votes.entities[1:].tolist(), votes.table[1:, 0].tolist(), strict=True)) == pytest.approx(dict(best))


@given(graphs, steps, st.lists(st.booleans(), min_size=ENTITIES, max_size=ENTITIES).map(np.array))
def test_the_survey(graph, step, within):
    columns, rules = dependencies.survey(graph.adjacency, step, STEPS, 0.1, within)
    rows, expected = set(np.flatnonzero(within).tolist()), set()
    for column in set(range(STEPS)) - {step}:
        members = {row for row in rows if graph.next[row, column]}
        counts = [columns.of(field, np.array([column]), 0)[0] for field in (columns.members, columns.takers)]
        assert counts == [len(members), sum(bool(graph.next[member, step]) for member in members)]
        for value in range(ENTITIES):
            group = graph.next[value, column ^ 1] & rows
            takers = [member for member in group if graph.next[member, step]]
            answers = Counter(answer for taker in takers for answer in graph.next[taker, step])
            majorities = [(answer, hits) for answer, hits in answers.items() if hits > max(1, len(takers) / 2)]
            majorities += [(dependencies.NO_ANSWER, 0)] * (len(group) >= dependencies.SMALLEST_LACKING and not takers)
            expected |= {(column << 32 | value, *majority, len(takers), len(group)) for majority in majorities}
    assert set(zip(*(field.tolist() for field in rules), strict=True)) == expected


@given(graphs, entities, steps, paths)
def test_descriptions_and_sole_ends(graph, source, step, path):
    everyone = np.arange(ENTITIES)
    table = profiles.describe(graph.adjacency, source, step, everyone, everyone[:0], np.zeros(0, np.float32))
    ends = screening.sole_ends(graph.adjacency, everyone, path)
    for entity in range(ENTITIES):
        traits, at = graph.traits(entity), {entity}
        assert table[entity, :3].tolist() == [
            len(graph.next[entity, step ^ 1]),
            len(traits),
            sum(node == source for _, node in traits),
        ]
        for taken in path:
            at = graph.next[min(at), taken] if len(at) == 1 else set()
        assert ends[entity] == (min(at) if len(at) == 1 else -1)


@given(st.lists(st.integers(-5, 5), max_size=300), st.integers(0, 80), st.sampled_from([np.float32, np.float64]))
def test_largest(values, count, dtype):
    assert (
        edges.largest(np.array(values, dtype), count).tolist()
        == sorted(range(len(values)), key=lambda at: -values[at])[:count]
    )


@given(st.integers(0, 40), st.integers(0, 10), st.floats(0.01, 0.9), st.integers(1, 500))
def test_significance_is_a_bayes_factor(hits, misses, chance, tried):
    real, luck = stats.betabinom.pmf(hits, hits + misses, 0.5, 0.5), stats.binom.pmf(hits, hits + misses, chance)
    expected = real / (real + tried * luck) if hits > chance * (hits + misses) else 0
    assert confidence.significance(float(hits), float(hits + misses), chance, float(tried)) == pytest.approx(
        expected, abs=1e-9
    )


def test_scanning_bytes_agrees_with_complex_numbers():
    random = np.random.default_rng(0)
    rows, bias, turns = (random.normal(size=shape).astype(np.float32) for shape in [(50, 32), (50, 1), (2, 32)])
    table = QuantisedEmbedding.of(COMPLEX, Embedding(rows, bias, turns, 0 * turns), np.ones(50, bool))
    numbers, turn = rows.view(np.complex64), turns.view(np.complex64)[1]
    np.testing.assert_allclose(
        table.scores(3, 1, 50), (numbers.conj() @ (numbers[3] * turn)).real + bias[:, 0], atol=0.25
    )


@given(st.lists(st.sets(st.integers(0, 5), min_size=1), min_size=ENTITIES, max_size=ENTITIES), graphs)
def test_cosines_of_words(names, graph):
    uses = np.array([(entity, word) for entity, name in enumerate(names) for word in sorted(name)])
    likeness = Words.of(uses[:, 0], uses[:, 1], np.ones(len(uses)), ENTITIES).likeness(graph.adjacency, 0, 0)
    users = Counter(word for name in names for word in name)
    squares = [{word: math.log(1 + ENTITIES / users[word]) ** 2 for word in name} for name in names]
    expected = [
        sum(own[word] for word in name & names[0]) / math.sqrt(sum(own.values()) * sum(squares[0].values()))
        for name, own in zip(names, squares, strict=True)
    ]
    found = (likeness.features(np.arange(1, ENTITIES))[:, 0] / 2) ** 2 if likeness else np.zeros(ENTITIES - 1)
    np.testing.assert_allclose(found, expected[1:], atol=1e-5)


@given(graphs, entities)
def test_diffusion(graph, source):
    mass, expected = Counter({source: 1.0}), []
    for _ in range(proximity.DISTANCES[-1]):
        before, mass = mass, Counter()
        for node, own in before.items():
            for _, to in graph.traits(node):
                mass[to] += own / len(graph.traits(node)) * (to != source)
        expected.append([mass[entity] for entity in range(ENTITIES)])
    neglected = 60 * len(expected) * proximity.FAINTEST  # along each edge, at each step
    found = proximity.diffuse(graph.adjacency, source)
    assert (found <= np.array(expected[1:]) + 1e-6).all()
    assert found == pytest.approx(np.array(expected[1:]), abs=neglected)
