"""Fits the probability that a quotation answers, and prints the weights for `askback.qa.quoting.probability`."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from askback.qa.quoting import answers, probability
from askback.qa.quoting.candidates import candidates
from benchmarks import common
from benchmarks.search import data

PENALTY = 2.0  # on the squares of the standardised weights


def samples(folder: Path, seed: int) -> Iterator[tuple[str, Any, list[data.Case], float]]:
    """A name, a base, its questions, and their weight. Traps, written to look answerable, are rarer in use."""
    articles = data.articles(folder, "tune", seed)
    squad = data.base_of(articles.texts)
    yield "articles", squad, articles.answerable[:300], 1
    yield "articles, elsewhere", squad, articles.elsewhere[:200], 1.5
    yield "articles, traps", squad, articles.unanswerable[:60], 0.4
    yield "handbook", *data.handbook(), 2
    for kb, cases in data.told():
        yield "told", kb, [case for case in cases if case.answers], 1
        yield "told, traps", kb, [case for case in cases if not case.answers], 0.7


def fit(features: np.ndarray, is_right: np.ndarray, weights: np.ndarray) -> np.ndarray:
    penalties = PENALTY * features.var(axis=0) + 1e-3

    def loss(fitted: np.ndarray) -> tuple[float, np.ndarray]:
        logits = features @ fitted
        value = weights @ (np.logaddexp(0, logits) - is_right * logits) + penalties @ fitted**2
        return value, features.T @ (weights * (expit(logits) - is_right)) + 2 * penalties * fitted

    return minimize(loss, np.zeros(features.shape[1]), jac=True).x


def main() -> None:
    arguments = common.parser(__doc__).parse_args()
    rows = defaultdict(list)
    for name, kb, cases, weight in samples(arguments.data, arguments.seed):
        for case in cases:
            with kb.parts() as parts:
                found = candidates(parts.index, case.question, None, answers.KINDS)
            if found:
                is_right = case.is_answered_by(answers.excerpt(found[0], found))
                rows[found[0].item.kind].append(
                    (probability.features(found[0]), is_right, weight, name, bool(case.answers))
                )
    table = []
    for kind, sample in rows.items():
        features, is_right, weights, names, has_answer = map(np.array, zip(*sample, strict=True))
        print(f'"{kind}": Features({", ".join(f"{weight:.3f}" for weight in fit(features, is_right, weights))}),')
        folds, chances = np.arange(len(sample)) // 6 % 5, np.zeros(len(sample))
        for out in (folds == fold for fold in range(5)):
            chances[out] = expit(features[out] @ fit(features[~out], is_right[~out], weights[~out]))
        for name, wanted in dict.fromkeys(zip(names, has_answer, strict=True)):
            some = (names == name) & (has_answer == wanted)
            quoted = chances[some] >= answers.least(kind)
            table.append([name, "yes" if wanted else "no", some.sum(), quoted.mean(), (quoted & is_right[some]).mean()])
    common.print_table(["Cross-validated", "Has an answer", "With a candidate", "Quoted", "Right"], table)


if __name__ == "__main__":
    main()
