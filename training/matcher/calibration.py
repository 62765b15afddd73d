"""Fits the decision on questions of databases, topics and domains that the adapter never saw."""

import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from askback.qa import candidates, decision
from askback.qa.candidates import Candidate
from askback.qa.matcher import Matcher
from askback.qa.mentions import Question
from askback.qa.schema_linking import Item, link_schema
from askback.query import Catalog
from benchmarks import question_sets
from training.matcher import domains, freebase
from training.matcher.bases import Base

RIDGE = 1.0
Judge = Callable[[Candidate], bool]
Case = tuple[str, Catalog, Question, list[Item], Judge]  # the items are withheld
Scored = tuple[str, list[dict[str, float]], list[bool], list[Candidate], Question]


def calibrate(matcher: Matcher, data: Path, out: Path, seed: int) -> None:
    fit(list(scored(matcher, cases(data, random.Random(seed)))), out)


def scored(matcher: Matcher, asked: Iterator[Case]) -> Iterator[Scored]:
    for source, catalog, question, withheld, is_right in asked:
        linked = link_schema(catalog, question, withheld=withheld)
        found, answerable = candidates.candidates(matcher, linked) if linked.items else ([], 0.0)
        found = decision.distinct(found)
        yield (
            source,
            [decision.features(question, one, found, answerable) for one in found],
            list(map(is_right, found)),
            found,
            question,
        )


def fit(rows: list[Scored], out: Path) -> np.ndarray:
    named = [features for row in rows for features in row[1]]
    x, y = np.array([list(one.values()) for one in named], float), np.array([label for row in rows for label in row[2]])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = x @ weights
        gradient = x.T @ (1 / (1 + np.exp(-logits)) - y) + 2 * RIDGE * weights
        return (np.logaddexp(0, logits) - y * logits).sum() + RIDGE * weights @ weights, gradient

    weights = minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x
    out.write_text(json.dumps(dict(zip(named[0], weights.round(4).tolist(), strict=True)), indent=2) + "\n")
    return weights


def cases(data: Path, rng: random.Random) -> Iterator[Case]:
    yield from _spider(data)
    yield from _web(data)
    yield from _domains(rng)


def _texts(one: Candidate) -> list[list[str]]:
    return [
        [", ".join(value.text for value in cell) for cell in row] for row in (one.result.table if one.result else [])
    ]


def _spider(data: Path) -> Iterator[Case]:
    for database, rows in question_sets.spider_questions(data, "validation").items():
        base = Base(question_sets.spider_base(data, database))
        for row in rows:

            def is_right(one: Candidate, right: list = row["rows"]) -> bool:
                return question_sets.same_rows(_texts(one), right, ties=bool(one.reading.query.limit))

            source = "plain" if row["plain"] else "nested" if question_sets.is_nested(row["sql"]) else "Spider"
            yield source, base.catalog, base.analyse(row["question"]), [], is_right


def _web(data: Path) -> Iterator[Case]:
    """Each as it is, and a third of them again with the relation that answers it withheld."""
    base = Base(question_sets.graph_base(data, "fb15k"))
    catalog, graph = base.catalog, base.catalog.graph
    for number, row in enumerate(question_sets.web_questions(data, "validation")):

        def is_right(one: Candidate, right: list[str] = row["answers"]) -> bool:
            return question_sets.f1((value.text for value in one.result.values) if one.result else [], right) > 0.3

        question = base.analyse(row["question"])
        yield "WebQuestions", catalog, question, [], is_right
        step = 2 * graph.relations.find(row["relation"].lstrip("~")) + (row["relation"][0] == "~")
        twins = {step, *freebase.twins(catalog, graph.entities.find(row["subject"]), step)}
        if number % 3 == 0:
            yield "withheld", catalog, question, [Item("", catalog.untyped(one // 2)) for one in twins], is_right


def _domains(rng: random.Random) -> Iterator[Case]:
    for asked in domains.asked("validation", 14, 18, rng):
        catalog = asked.world.base.catalog
        right = asked.annotation.reading(catalog) if asked.is_answerable else None

        def is_right(one: Candidate, right: Candidate | None = right) -> bool:
            is_comparable = right and right.result and right.result.table and not right.reading.query.exists
            return bool(right) and (
                one.text == right.text or bool(is_comparable and question_sets.same_rows(_texts(one), _texts(right)))
            )

        if right or not asked.is_answerable:
            yield "domains" if right else "unanswerable", catalog, asked.annotation.question, [], is_right
