"""Fits the paraphrase network, and writes askback/qa/pairs/paraphrase.npz. It needs PyTorch, and a few minutes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from askback.formats.faq import Pair
from askback.qa.pairs import paraphrase
from askback.qa.pairs.alignment import Encoded
from askback.qa.pairs.paraphrase import Inputs, Neighbour, Vocabulary
from benchmarks import common, pairs
from training.paraphrase import episodes
from training.paraphrase.episodes import Episode

STEMS, COMPONENTS, EMBEDDING, HIDDEN = 150, 16, 6, 40
NETWORKS, EPOCHS, BATCH, RATE, DECAY = 3, 4, 128, 6e-3, 0.25
# What a question of each source counts for, where it has an answer and where it has none. This sets the prior.
IMPORTANCE = {
    "squad written": (6, 2),
    "squad edited": (0.5, 0.5),
    "squad untaught": (1, 0.7),
    "faq": (1, 1.5),
    "roles": (1, 2),
    "banking": (1.2, 1.5),
}

encode = lru_cache(maxsize=30_000)(Encoded.of)


class Example(NamedTuple):
    source: str
    question: str
    inputs: list[Inputs]
    is_right: list[bool]


@cache
def vector(text: str) -> np.ndarray:
    return encode(text).vector


def vocabulary_of(all_episodes: Sequence[Episode]) -> Vocabulary:
    """The stems that are common in every source, so that none is learnt for one subject."""
    texts = defaultdict(list)
    for episode in all_episodes:
        texts[episode.source.split()[0]] += [question for question, _ in episode.asked]
    sampled = [[encode(text) for text in Random(0).sample(some, min(800, len(some)))] for some in texts.values()]
    spread: Counter[str] = Counter()
    for some in sampled:
        spread.update({stem: np.log1p(n) for stem, n in Counter(s for one in some for s in one.stems).items()})
    vectors = np.concatenate([one.vectors for some in sampled for one in some[:300]])
    components = np.linalg.eigh(vectors.T @ vectors)[1][:, -COMPONENTS:] * 4
    ids = {stem: id for id, (stem, _) in enumerate(spread.most_common(STEMS), 2)}
    return Vocabulary(ids, components.astype(np.float16).astype(np.float32))


def examples_of(all_episodes: Iterable[Episode], vocabulary: Vocabulary) -> Iterator[Example]:
    for source, taught, asked in all_episodes:
        neighbours = [
            Neighbour(wording, vector(wording), answer, topic)
            for question, answer, topic in taught
            for wording in Pair(question, (answer,), topic).wordings
        ]
        cosines = np.array([vector(question) for question, _ in asked]) @ np.array([n.vector for n in neighbours]).T
        for (question, answer), row in zip(asked, cosines, strict=True):
            nearest = np.argpartition(-row, min(paraphrase.NEIGHBOURS, len(row)) - 1)[: paraphrase.NEIGHBOURS]
            intents = paraphrase.intents_of(
                vector(question), (neighbours[at] for at in nearest[np.argsort(-row[nearest])])
            )
            inputs = paraphrase.inputs_of(encode(question), intents, vocabulary, encode)
            is_fact = source.lower().startswith("squad")
            given = [intent.nearest.answer for intent in intents[: len(inputs)]]
            is_right = [pairs.is_right(one, answer) if is_fact else one == answer for one in given]
            yield Example(
                source, question, [one._replace(words=one.words.astype(np.float16)) for one in inputs], is_right
            )


class Network(nn.Module):
    """As `paraphrase.Network.logit`, on a batch."""

    def __init__(self, samples: Sequence[Inputs]) -> None:
        super().__init__()
        sample, wholes = samples[0], torch.from_numpy(np.array([one.whole for one in samples]))
        self.register_buffer("mean", wholes.mean(0))
        self.register_buffer("deviation", wholes.std(0))
        self.embedding = nn.Embedding(STEMS + 2, EMBEDDING)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.compare = nn.Linear(sample.words.shape[1] + 4 * EMBEDDING + 1, HIDDEN)
        self.weigh = nn.Linear(HIDDEN, HIDDEN // 2)
        self.combine = nn.Linear(len(sample.whole) + 3 * HIDDEN, HIDDEN)
        self.output = nn.Linear(HIDDEN + len(sample.whole), 1)

    def forward(self, inputs: Sequence[Inputs]) -> torch.Tensor:
        whole = (torch.from_numpy(np.array([one.whole for one in inputs])) - self.mean) / self.deviation
        words, ids, is_asked = (torch.from_numpy(np.concatenate(part)) for part in list(zip(*inputs, strict=True))[1:])
        owner = torch.arange(len(inputs)).repeat_interleave(torch.tensor([len(one.ids) for one in inputs]))
        side, words = 2 * owner + ~is_asked, words.float()
        if self.training:  # so that it leans on how words match, more than on which they are
            words[:, -2 * COMPONENTS :] *= (torch.rand(len(words), 1) > 0.3) / 0.7
            ids = ids * (torch.rand(ids.shape) > 0.1)
        hidden = self.weigh(
            self.compare(torch.cat([words, self.embedding(ids).flatten(1), is_asked[:, None]], 1)).relu()
        ).relu()
        empty = torch.zeros(2 * len(inputs), HIDDEN // 2)
        pooled = [
            empty.index_add(0, side, hidden * words[:, :1]).log1p(),
            empty.index_add(0, side, hidden) / side.bincount()[:, None],
            empty.scatter_reduce(0, side[:, None].expand_as(hidden), hidden, "amax"),
        ]
        combined = self.combine(torch.cat([whole, *(one.reshape(len(inputs), -1) for one in pooled)], 1)).relu()
        return self.output(torch.cat([whole, combined], 1))[:, 0]


def logits_of(network: Network, batch: Sequence[Example]) -> torch.Tensor:
    """A row a question. Its first column is "none of them"."""
    is_filled = torch.tensor([[at < len(one.inputs) for at in range(paraphrase.COMPARED)] for one in batch])
    logits = torch.full(is_filled.shape, -1e4).masked_scatter(
        is_filled, network([i for one in batch for i in one.inputs])
    )
    return nn.functional.pad(logits, (1, 0))


def fit(examples: Sequence[Example], seed: int) -> Network:
    torch.manual_seed(seed)
    examples = [one for one in examples if one.inputs]
    network = Network([one.inputs[0] for one in examples])
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=EPOCHS * (len(examples) // BATCH))
    is_right = torch.tensor(
        [[not any(one.is_right), *one.is_right] + [False] * (paraphrase.COMPARED - len(one.inputs)) for one in examples]
    )
    importance = torch.tensor([IMPORTANCE.get(one.source, (1, 1))[not any(one.is_right)] for one in examples])
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(examples)).split(BATCH)[: len(examples) // BATCH]:
            logits = logits_of(network, [examples[row] for row in rows.tolist()])
            loss = logits.logsumexp(1) - logits.masked_fill(~is_right[rows], -1e4).logsumexp(1)
            optimiser.zero_grad()
            (loss * importance[rows]).mean().backward()
            optimiser.step()
            schedule.step()
    return network.eval()


def report(networks: Sequence[Network], examples: Sequence[Example]) -> None:
    """The shares answered rightly and wrongly at each threshold."""
    compared = [one for one in examples if one.inputs]
    with torch.no_grad():
        chances = torch.stack([logits_of(network, compared) for network in networks]).mean(0).softmax(1)[:, 1:]
    best = [
        (one.source, one.is_right[row.argmax()], row.max()) for one, row in zip(compared, chances.numpy(), strict=True)
    ]
    thresholds, rows = (0.5, 0.6, 0.7, 0.8), []
    for source, count in Counter(one.source for one in examples).items():
        given = [
            [is_right for name, is_right, chance in best if name == source and chance >= least] for least in thresholds
        ]
        rows.append([source, count, *(f"{sum(one) / count:.3f} at {one.count(False) / count:.1%}" for one in given)])
    common.print_table(["Validation", "Asked", *map(str, thresholds)], rows)


def save(networks: Sequence[Network], vocabulary: Vocabulary) -> None:
    weights = {
        name: np.stack([network.state_dict()[name].numpy() for network in networks]).astype(np.float16)
        for name in networks[0].state_dict()
    }
    path = Path(paraphrase.__file__).with_suffix(".npz")
    np.savez_compressed(
        path, stems=list(vocabulary.ids), projection=vocabulary.projection.astype(np.float16), **weights
    )


def main() -> None:
    options = common.parser(__doc__).parse_args()
    training = list(episodes.all_episodes(options.data, vector, Random(options.seed)))
    vocabulary = vocabulary_of(training)
    examples = list(examples_of(training, vocabulary))
    networks = [fit(examples, options.seed + number) for number in range(NETWORKS)]
    save(networks, vocabulary)
    report(networks, list(examples_of(episodes.validation(options.data), vocabulary)))


if __name__ == "__main__":
    main()
