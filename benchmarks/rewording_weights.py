"""Fits the weights in askback/teaching/paraphrase.py, on the tuning half. Run benchmarks.pairs with --keep first."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

import askback
from askback.ledger import Records
from askback.ledger.sql import Ledger
from askback.qa.grammar import Grounder
from askback.qa.pairs import paraphrase
from askback.qa.pairs.index import PairIndex, answers_of
from benchmarks import common, pairs

UNTAUGHT = 6000
SHRINKAGE = 0.02
# What a question of each sort counts for. People reword far more often than SQuAD repeats itself.
IMPORTANCE = {"reworded": 8.0, "untaught": 1.0, "FAQ, reworded": 3.0, "FAQ, near miss": 6.0}


class Example(NamedTuple):
    sort: str
    question: str
    neighbour: paraphrase.Neighbour
    is_right: bool


def examples_in(location: Path, cases: dict[str, list[pairs.Case]]) -> Iterator[Example]:
    records = Records(Ledger(location, create=False, exact_names=False))
    memory = PairIndex(records, Grounder(records))
    memory.catch_up()
    for sort, asked in cases.items():
        for case in asked:
            for neighbour in paraphrase.neighbours(memory, case.question, None):
                is_right = pairs.is_right(answers_of(neighbour.pair)[0], case.answer)
                yield Example(sort, case.question, neighbour, is_right)
    records.ledger.close()


def examples(squad: list[dict], base: Path, seed: int) -> Iterator[Example]:
    untaught = pairs.sample(pairs.untaught(squad, "tune"), UNTAUGHT, seed)
    yield from examples_in(base, {"reworded": pairs.reworded(squad, "tune"), "untaught": untaught})
    for faq in pairs.faqs("tune"):
        with tempfile.TemporaryDirectory() as folder:
            with askback.KnowledgeBase(Path(folder) / "faq.kb") as kb:
                kb.teach(faq.pairs)
            yield from examples_in(
                Path(folder) / "faq.kb", {"FAQ, reworded": faq.same, "FAQ, near miss": faq.different}
            )


def fit(found: list[Example]) -> np.ndarray:
    """Logistic regression in which no sign may count the wrong way. The last weight is the bias."""
    compared = [(one, signs) for one in found if (signs := paraphrase.compare(one.question, one.neighbour))]
    features = np.array([[*signs, 1] for _, signs in compared])
    labels = np.array([1 if one.is_right else -1 for one, _ in compared])
    importance = np.array([IMPORTANCE[one.sort] for one, _ in compared])

    def loss(weights: np.ndarray) -> float:
        return importance @ np.logaddexp(0, -labels * (features @ weights)) + SHRINKAGE * weights[:-1] @ weights[:-1]

    against = features.shape[1] - 4
    return minimize(
        loss, np.zeros(features.shape[1]), bounds=[(0, None)] * 3 + [(None, 0)] * against + [(None, None)]
    ).x


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--keep", type=Path, required=True, help="the folder that benchmarks.pairs kept its bases in")
    options = parser.parse_args()
    squad = common.read_jsonl(options.data / "text" / "squad" / "train.jsonl.gz")
    weights = fit(list(examples(squad, options.keep / "half.kb", options.seed)))
    common.print_table(["Sign", "Weight"], zip([*paraphrase.Signs._fields, "bias"], weights.tolist(), strict=True))


if __name__ == "__main__":
    main()
