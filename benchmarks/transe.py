"""TransE alone: the seconds of training that reach a filtered MRR, here and in PyKEEN, one after the other.

Run it where both are installed. Each is ranked by the same code, on the same validation triples, off the clock.
"""

import argparse
import time
from collections.abc import Callable, Iterator

import numpy as np
from threadpoolctl import threadpool_limits

from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.devices import BATCH, device_named
from askback.prediction.scoring.embeddings import TRANSE, Trainer, both_ways, offsets
from benchmarks import common

TARGET = 0.28
SAMPLE = 2500  # validation triples
SIZE, NEGATIVES = 64, 256

# Each has inverse relations, the L2 distance and no norm constraint, as ours has.
PYKEEN_SETTINGS = {
    "softmax, 16 negatives": {"loss": "crossentropy", "negatives": 16, "size": 64, "rate": 0.01},
    "self-adversarial, 8 negatives": {"loss": "nssa", "negatives": 8, "size": 64, "rate": 0.005},
    "margin, 1 negative": {"loss": "marginranking", "negatives": 1, "size": 128, "rate": 0.002},
}


class Task:
    def __init__(self, arguments: argparse.Namespace) -> None:
        folder = arguments.data / "kg" / "fb15k-237"
        splits = [common.read_tsv(folder / f"{split}.tsv.gz") for split in ("train", "valid", "test")]
        rows = np.array([triple for split in splits for triple in split])
        (entities, ends), (relations, kinds) = (
            np.unique(keys, return_inverse=True) for keys in (rows[:, ::2], rows[:, 1])
        )
        triples = np.insert(ends.reshape(-1, 2), 1, kinds, axis=1)
        self.entities, self.relations = len(entities), len(relations)
        self.train, valid, _ = np.split(triples, np.cumsum([len(split) for split in splits[:2]]))
        self._true = Adjacency.of(triples, self.entities)
        self._asked = both_ways(np.random.default_rng(arguments.seed).permutation(valid)[:SAMPLE])

    def mrr(self, scores: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> float:
        ranks = []
        for part in np.array_split(self._asked, 20):
            for row, (source, step, answer) in zip(scores(part[:, 0], part[:, 1]), part.tolist(), strict=True):
                wanted, row[self._true.neighbours(source, step)] = row[answer], -np.inf
                ranks.append(1 + np.count_nonzero(row > wanted) + np.count_nonzero(row == wanted) / 2)
        return float(np.mean(1 / np.array(ranks)))


def ours(task: Task, epochs: float, seed: int) -> tuple[float, float]:
    began = time.process_time()
    shape = {"entities": task.entities, "steps": 2 * task.relations, "size": SIZE, "negatives": NEGATIVES}
    trainer = Trainer(TRANSE, device_named("cpu"), **shape, seed=seed)
    trainer.train(task.train, epochs=epochs)
    seconds, (entity, bias, _, shift) = time.process_time() - began, trainer.embedding()
    return seconds, task.mrr(
        lambda sources, steps: (entity[sources] + shift[steps]) @ entity.T + offsets(TRANSE, entity, bias)
    )


def pykeen(task: Task, setting: dict, limit: float, seed: int) -> tuple[float, float]:
    """Until the end of the epoch in which it reaches the target, or has used `limit` seconds."""
    import torch
    from pykeen.models import TransE
    from pykeen.training import SLCWATrainingLoop
    from pykeen.triples import CoreTriplesFactory

    torch.set_num_threads(1)
    factory = CoreTriplesFactory(torch.tensor(both_ways(task.train)), task.entities, 2 * task.relations)
    model = TransE(
        triples_factory=factory,
        embedding_dim=setting["size"],
        scoring_fct_norm=2,
        loss=setting["loss"],
        entity_constrainer=None,
        random_seed=seed,
    )
    loop = SLCWATrainingLoop(
        model=model,
        triples_factory=factory,
        optimizer=torch.optim.Adam(model.parameters(), lr=setting["rate"], fused=True),
        negative_sampler_kwargs={"num_negs_per_pos": setting["negatives"], "corruption_scheme": ["tail"]},
        automatic_memory_optimization=False,
    )
    seconds, best, epoch = 0.0, 0.0, 0
    while seconds < limit and best < TARGET:
        began, epoch = time.process_time(), epoch + 1
        loop.train(
            factory,
            num_epochs=epoch,
            batch_size=2 * BATCH,
            continue_training=epoch > 1,
            use_tqdm=False,
            pin_memory=False,
        )
        seconds += time.process_time() - began
        entity, shift = (
            r[0]().detach().numpy() for r in (model.entity_representations, model.relation_representations)
        )
        offset = -0.5 * (entity**2).sum(axis=1)
        best = max(
            best, task.mrr(lambda sources, steps, e=entity, t=shift, o=offset: (e[sources] + t[steps]) @ e.T + o)
        )
    return seconds, best


def product_limit() -> float:
    """The seconds that one step's three matrix products take by themselves."""
    queries, rivals = np.ones((BATCH, SIZE), np.float32), np.ones((NEGATIVES, SIZE), np.float32)
    began = time.process_time()
    for _ in range(200):
        scores = queries @ rivals.T
        scores @ rivals, scores.T @ queries
    return (time.process_time() - began) / 200


def rows(arguments: argparse.Namespace) -> Iterator[list[object]]:
    task = Task(arguments)
    ours(task, 0.01, arguments.seed)  # compiles
    for epochs in (1, 1.5, 2, 3, 5):
        seconds, mrr = ours(task, epochs, arguments.seed)
        if mrr >= TARGET:
            break
    products = product_limit() * epochs * 2 * len(task.train) / BATCH
    yield [f"askback, {epochs} epochs; its matrix products alone take {products:.1f} s", f"{seconds:.1f}", mrr, "1"]
    for name in arguments.settings:
        theirs, mrr = pykeen(task, PYKEEN_SETTINGS[name], arguments.ratio * seconds, arguments.seed)
        yield [f"PyKEEN, {name}", f"{theirs:.1f}", mrr, f"{'' if mrr >= TARGET else 'over '}{theirs / seconds:.0f}"]


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--ratio", type=float, default=25, help="stop PyKEEN at this many times our seconds")
    parser.add_argument("--settings", nargs="*", choices=PYKEEN_SETTINGS, default=list(PYKEEN_SETTINGS))
    with threadpool_limits(1):
        common.print_table(["Trainer", "CPU seconds on one core", "MRR", "Times as long"], rows(parser.parse_args()))


if __name__ == "__main__":
    main()
