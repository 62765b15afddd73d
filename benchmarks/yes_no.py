"""Yes or no on CoDEx's hard negatives, and whether probabilities mean what they say."""

import argparse
import random
from collections import Counter
from collections.abc import Iterator

import numpy as np

import askback
from benchmarks import common

PATTERNS = 3000


def calibration_error(probabilities: np.ndarray, true: np.ndarray) -> float:
    """The mean gap between belief and truth, over 10 bins of equal width."""
    bins = np.minimum(probabilities * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, probabilities - true)).sum() / len(true))


def top_candidate_error(kb: askback.KnowledgeBase, test: list, unstored: set, chance: random.Random) -> float:
    """Over distinct patterns of the test split. A candidate is right if it is any validation or test fact."""
    patterns = list(dict.fromkeys(pattern for s, r, o in test for pattern in [(s, r, None), (None, r, o)]))
    best = [c for pattern in chance.sample(patterns, min(len(patterns), PATTERNS)) for c in kb.predict(pattern, top=1)]
    return calibration_error(np.array([c.probability for c in best]), np.array([c.fact in unstored for c in best]))


def counting_accuracy(valid: list, valid_negatives: list, asked: list, true: np.ndarray) -> float:
    """No graph at all: which label the validation split gave more often to this relation and object."""
    votes = Counter(triple[1:] for triple in valid)
    votes.subtract(triple[1:] for triple in valid_negatives)
    return float(np.mean(np.array([votes[triple[1:]] >= 0 for triple in asked]) == true))


def rows(arguments: argparse.Namespace) -> Iterator[list[object]]:
    for name in arguments.graphs:
        folder, chance = arguments.data / "kg" / name, random.Random(arguments.seed)
        valid, valid_negatives, test, test_negatives = (
            common.read_tsv(folder / f"{split}.tsv.gz")
            for split in ("valid", "valid_negatives", "test", "test_negatives")
        )
        unstored = {*valid, *test}
        if arguments.tune:
            test, test_negatives = (
                chance.sample(triples, min(2000, len(triples) // 2)) for triples in (valid, valid_negatives)
            )
            valid, valid_negatives = sorted({*valid} - {*test}), sorted({*valid_negatives} - {*test_negatives})
        asked, true = test + test_negatives, np.repeat([True, False], [len(test), len(test_negatives)])
        counting = counting_accuracy(valid, valid_negatives, asked, true)
        with askback.KnowledgeBase(exact_names=True) as kb:
            kb.load(folder / "train.tsv.gz", names=folder / "entities.tsv.gz" if arguments.names else None)
            for mode in arguments.modes:
                given = {"held_out": valid, "negatives": valid_negatives} if mode == "validation" else {}
                if mode != "untrained":
                    kb.train(**given, seed=arguments.seed)
                scores = kb.score(asked)
                accuracy = float(np.mean((scores >= 0.5) == true))  # no answer counts as a no
                answered = ~np.isnan(scores)
                error = calibration_error(scores[answered], true[answered])
                top = top_candidate_error(kb, test, unstored, chance)
                yield [name, mode, accuracy, float(answered.mean()), error, top, counting]


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("graphs", nargs="*", default=["codex-s", "codex-m"])
    parser.add_argument(
        "--modes", nargs="+", choices=["untrained", "alone", "validation"], default=["alone", "validation"]
    )
    parser.add_argument("--names", action="store_true", help="load the entities' names and descriptions")
    parser.add_argument("--tune", action="store_true", help="test on part of the validation split instead")
    header = ["Graph", "Trained with", "Accuracy", "Answered", "Calibration error", "Of the top candidate", "Counting"]
    common.print_table(header, rows(parser.parse_args()))


if __name__ == "__main__":
    main()
