"""Builds the fusion that ships in the package, for graphs and relations that training has not seen.

It is fitted on generated tables and on pieces of public training graphs, from a dozen facts to tens of thousands, with
some relations cut down to a few examples. None of those graphs is one whose figures are reported.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import askback.prediction.scoring
from askback.graph.adjacency import NEIGHBOUR, Adjacency
from askback.prediction.scoring.budget import Clock, Plan, path_effort
from askback.prediction.scoring.devices import device_named
from askback.prediction.scoring.examples import Examples, gather
from askback.prediction.scoring.features import AT, FEATURES
from askback.prediction.scoring.fitting import Passes, fit_fusion
from askback.prediction.scoring.fusion import JUDGE_INPUTS, SHIPPED, SUSPICIONS, Fusion, Suspects
from askback.prediction.scoring.holdout import rehearse
from askback.prediction.scoring.negative_sampling import NegativeSampler
from askback.prediction.scoring.network import Network
from askback.prediction.scoring.profiles import Study, study
from askback.prediction.scoring.reasoner import Reasoner
from askback.prediction.scoring.sources import Sources
from askback.prediction.training import index_words
from benchmarks import common

Random = np.random.Generator
NOTHING = np.zeros((0, 3), np.int64)

# The facts in each piece cut from a public graph, and in the one piece that embeddings are trained on.
PIECES = {
    "text/metaqa/kb": ([60, 60, 200, 200, 600, 600, 2000, 5000, 10_000, 30_000, 140_000], 30_000),
    "kg/umls/train": ([60, 200, 600, 3000], 3000),
    "kg/kinships/train": ([600, 5000], 3000),
}
GENERATED = [2, 2, 3, 3, 4, 6, 10, 20, 40, 100] * 24  # entities of the largest kind
ASKED = 300  # held-out facts of one graph, and as many again of its thinned relations


def generated(size: int, random: Random) -> np.ndarray:
    """Tables of a few kinds of thing: links between kinds, values of one row, and columns that follow from paths."""
    sizes = np.maximum(2, size * random.uniform(0.15, 1.2, random.integers(3, 7)) ** 1.5).astype(int)
    kinds = np.split(np.arange(sizes.sum()), np.cumsum(sizes)[:-1])
    unused, links, facts = sizes.sum(), [], []
    for relation in range(random.integers(4, 14)):
        start = random.integers(len(kinds) - 1)
        way = random.choice(["link", "own value", "path"], p=[0.3, 0.15, 0.55]) if relation > 1 else "link"
        if way == "link":
            end = start + 1 if random.random() < 0.6 else random.integers(len(kinds))
            weights = np.arange(1, sizes[end] + 1) ** -random.uniform(0, 1)
            sources = np.repeat(kinds[start], 1 + random.poisson(random.choice([0, 0, 1]), sizes[start]))
            pairs = np.column_stack([sources, random.choice(kinds[end], len(sources), p=weights / weights.sum())])
            links.append(pairs)
        elif way == "own value":
            pairs, unused = np.column_stack([kinds[start], unused + np.arange(sizes[start])]), unused + sizes[start]
        else:
            pairs = _composed(links, random)
            wrong = random.random(len(pairs)) < random.choice([0, 0, 0.05, 0.3])
            pairs[wrong, 1] = random.permutation(pairs[:, 1])[wrong]
        pairs = pairs[(pairs[:, 0] != pairs[:, 1]) & (random.random(len(pairs)) < random.choice([1, 1, 0.8]))]
        facts.append(np.insert(pairs, 1, relation, axis=1))
    return np.unique(np.concatenate(facts), axis=0)


def _composed(links: list[np.ndarray], random: Random) -> np.ndarray:
    pairs = links[random.integers(len(links))][:, :: random.choice([1, 1, 1, -1])]
    for _ in range(random.choice(3, p=[0.15, 0.5, 0.35])):
        for link in random.permutation(len(links)):
            following = links[link][:, :: random.choice([1, 1, 1, -1])]
            first, second = np.nonzero(pairs[:, 1, None] == following[:, 0])
            joined = np.unique(np.column_stack([pairs[first, 0], following[second, 1]]), axis=0)
            if 0 < np.count_nonzero(joined[:, 0] != joined[:, 1]) <= 3 * len(pairs):
                pairs = joined
                break
    return pairs.copy()


def piece(facts: np.ndarray, size: int, random: Random) -> np.ndarray:
    """About `size` facts: all those among the entities that a random walk meets."""
    if size >= len(facts):
        return facts
    adjacency = Adjacency.of(facts, facts.max() + 1)
    met, inside, at = np.zeros(len(adjacency.start), bool), 0, int(random.choice(facts[:, 0]))
    trail = [at]
    while inside < size:
        neighbours = adjacency.of_node(at) & NEIGHBOUR
        inside += 0 if met[at] else np.count_nonzero(met[neighbours])
        met[at], luck = True, random.random()
        at = int(
            random.choice(facts[:, 0])
            if luck < 0.003
            else trail[random.integers(len(trail))]
            if luck < 0.3
            else random.choice(neighbours)
        )
        trail.append(at)
    return facts[met[facts[:, 0]] & met[facts[:, 2]]]


def with_twins(facts: np.ndarray, random: Random) -> np.ndarray:
    """Some relations get another that says much the same, mostly from the other end."""
    parts = [facts]
    for relation in np.unique(facts[:, 1]):
        if random.random() < 0.12:
            twin = facts[(facts[:, 1] == relation) & (random.random(len(facts)) < random.choice([1, 0.9, 0.7]))]
            twin[:, 1] = facts[:, 1].max() + len(parts)
            parts.append(twin[:, :: random.choice([-1, -1, 1])])
    return np.concatenate(parts)


def split(facts: np.ndarray, random: Random) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What stays, what is asked, and all that does not stay. One relation in four keeps only a few examples."""
    facts = random.permutation(facts)
    asked = random.random(len(facts)) < min(0.1, ASKED / len(facts))
    kept = ~asked & (random.random(len(facts)) > 0.05 * (len(facts) > 10 * ASKED))
    for relation in np.unique(facts[:, 1]):
        rows = np.flatnonzero(facts[:, 1] == relation)
        if random.random() < 0.25 and 1 < len(rows) < len(facts) / 3:
            few = min(len(rows) - 1, random.choice([1, 1, 2, 3, 5, 10, 30]))
            kept[rows], asked[rows] = np.arange(len(rows)) < few, False
            asked[rows[few : few + 4 + min(16, len(rows) // 20)]] = True
    return facts[kept], facts[asked & np.isin(facts[:, 1], facts[kept, 1])], facts[~kept]


def untrained_examples(facts: np.ndarray, random: Random) -> Examples:
    facts = with_twins(facts, random)
    entities, steps = facts.max() + 1, 2 * facts[:, 1].max() + 2
    kept, asked, unstored = split(facts, random)
    adjacency, counts = Adjacency.of(kept, entities), np.bincount(kept[:, 1], minlength=steps)

    @cache
    def studied(step: int) -> Study:
        return study(adjacency, step, steps=steps, effort=path_effort(counts[step // 2], len(kept)) / 2, seed=0)

    sample = random.permutation(asked)[: 2 * ASKED]
    falsifier = NegativeSampler(kept, unstored, entities, random)
    by_label = sample, falsifier.plausible(sample), falsifier.absurd(sample)
    return gather(
        partial(Reasoner(studied).query, adjacency), adjacency, Adjacency.of(unstored, entities), by_label, NOTHING
    )


def trained_examples(facts: np.ndarray, texts: list[tuple[str, str]], random: Random) -> Examples:
    held_out, kept = np.split(random.permutation(facts), [min(len(facts) // 10, 2 * ASKED)])
    plan, stage = Plan.of(len(facts), len(texts), facts[:, 1].max() + 1), Clock(None).until(1)
    with ThreadPoolExecutor(1) as threads:
        sources = Sources(kept, plan, device_named("cpu"), threads, seed=0)
        sources.learn(stage)
        return rehearse(
            sources,
            index_words(texts),
            held_out,
            NOTHING,
            most=len(held_out),
            threads=threads,
            stage=stage,
            random=random,
        )


def renumbered(facts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    entities, ends = np.unique(facts[:, ::2], return_inverse=True)
    return np.insert(ends.reshape(-1, 2), 1, facts[:, 1], axis=1), entities


def all_examples(data: Path, random: Random) -> Iterator[Examples]:
    for size in GENERATED:
        yield untrained_examples(generated(size, random), random)
    for name, (sizes, trained_size) in PIECES.items():
        rows = np.array(sorted(set(common.read_tsv(data / f"{name}.tsv.gz"))))
        keys, ends = np.unique(rows[:, ::2], return_inverse=True)
        facts = np.insert(ends.reshape(-1, 2), 1, np.unique(rows[:, 1], return_inverse=True)[1], axis=1)
        for size in sizes:
            for _ in range(4 if size < 1000 else 1):
                yield untrained_examples(renumbered(piece(facts, size, random))[0], random)
        facts, entities = renumbered(piece(facts, trained_size, random))
        yield trained_examples(facts, [(key, "") for key in keys[entities]], random)


def main() -> None:
    arguments = common.parser(__doc__).parse_args()
    random = np.random.default_rng(arguments.seed)
    with threadpool_limits(1):
        examples = Examples.joined(list(all_examples(arguments.data, random)))
        ranker, judge = (Network.random(inputs, random) for inputs in (FEATURES, JUDGE_INPUTS))
        judge.first[-SUSPICIONS:] = 0  # only a user's negatives can teach what these inputs mean
        # Likewise what rules have earned: an untrained base has that as a limit, and only its own training weighs it.
        examples.features[..., AT["earned"]] = examples.ends[..., AT["earned"]] = 0
        ranker.first[AT["earned"]] = judge.first[AT["earned"]] = judge.first[FEATURES + 4 :][AT["earned"]] = 0
        start = Fusion(ranker, judge, np.array([1.0, 0, 0, 0]), Suspects.of(NOTHING, np.ones(1)))
        fitted = fit_fusion(start, examples, NOTHING, np.ones(1), missing=1, passes=Passes(16, 48), random=random)
    np.savez_compressed(Path(askback.prediction.scoring.__file__).with_name(SHIPPED), **fitted.fusion.arrays())
    asked = examples.answers > 0
    figures = fitted.reciprocal_ranks[asked].mean(), np.mean((fitted.log_odds > 0) == examples.true)
    common.print_table(
        ["Queries", "Triples", "MRR on them", "Accuracy on them"],
        [[asked.sum(), len(examples.true), *map(float, figures)]],
    )


if __name__ == "__main__":
    main()
