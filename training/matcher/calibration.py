"""Fits the decision on questions of databases, topics and domains that the adapter never saw."""

import json
import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

import askback
from askback.english.models import CROSS_ENCODER
from askback.qa import candidates, coverage, decision, signals
from askback.qa.candidates import Candidate
from askback.qa.matcher import Matcher
from askback.qa.mentions import Question
from askback.qa.schema_linking import Item, link_schema
from askback.qa.signals import Signals
from askback.query import Catalog
from benchmarks import question_sets, sheets
from training.matcher import domains, freebase, one_hop, spider
from training.matcher.bases import Base
from training.matcher.examples import Judge, mention_of, texts
from training.matcher.sheets import is_right as answers

RIDGE = 0.3
Case = tuple[str, Catalog, Question, list[Item], Judge]  # the items are withheld
Source = Callable[[], Iterator[Case]]


class Scored(NamedTuple):
    source: str
    signals: list[Signals]
    is_right: list[bool]
    candidates: list[Candidate]
    question: Question


def calibrate(adapter: Path, data: Path, out: Path, seed: int) -> None:
    found = Parallel(-1)(delayed(_scored_apart)(adapter, source) for source in sources(data, seed))
    out.write_text(json.dumps(fit([row for rows in found for row in rows]), indent=2) + "\n")


def _scored_apart(adapter: Path, source: Source) -> list[Scored]:
    """Without the candidates, which cannot leave their process."""
    matcher = CROSS_ENCODER.load(lambda folder: Matcher(folder, adapter))
    return [row._replace(candidates=[]) for row in scored(matcher, source())]


def scored(matcher: Matcher, asked: Iterator[Case]) -> Iterator[Scored]:
    for source, catalog, question, withheld, is_right in asked:
        linked = link_schema(catalog, question, withheld=withheld)
        found, answerable = candidates.candidates(matcher, linked) if linked.items else ([], 0.0)
        if found := decision.shortlist(found):
            yield Scored(source, signals.of(linked, found, answerable), list(map(is_right, found)), found, question)


def fit(rows: list[Scored]) -> dict[str, float]:
    """The weights that give most probability to each question's right readings or, failing any, to none."""
    names = list(rows[0].signals[0])
    x, is_right = np.zeros((len(rows), decision.MOST_WEIGHED + 1, len(names))), []
    for at, row in enumerate(rows):
        x[at, : len(row.signals)] = [[one[name] for name in names] for one in row.signals]
        is_right.append([*row.is_right, *[False] * (decision.MOST_WEIGHED - len(row.is_right)), not any(row.is_right)])
    is_option = x.any(-1) | (np.arange(x.shape[1]) == decision.MOST_WEIGHED)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        every, right = (np.where(mask, x @ weights, -np.inf) for mask in (is_option, is_right))
        gradient = np.einsum("qr,qrs->s", softmax(every, 1) - softmax(right, 1), x) + 2 * RIDGE * weights
        return (logsumexp(every, 1) - logsumexp(right, 1)).sum() + RIDGE * weights @ weights, gradient

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, weights.round(4).tolist(), strict=True))


def sources(data: Path, seed: int) -> list[Source]:
    return [
        *(partial(source, data, random.Random(seed)) for source in (_web, _published, _renamed, _films)),
        *(partial(_spider, data, *one) for one in question_sets.spider_questions(data, "validation").items()),
        *(partial(_domain, path, random.Random(seed)) for path in domains.files("validation")),
        *(partial(_sheet, path) for path in sheets.files("validation")),
    ]


def _spider(data: Path, database: str, rows: list[dict]) -> Iterator[Case]:
    base = Base(question_sets.spider_base(data, database))
    for row in rows:
        is_right = partial(spider.is_right, row)
        source = "plain" if row["plain"] else "nested" if question_sets.is_nested(row["sql"]) else "Spider"
        yield source, base.catalog, base.analyse(row["question"]), [], is_right
        if row["plain"] and row["reworded"] != row["question"]:
            yield "reworded", base.catalog, base.analyse(row["reworded"]), [], is_right


def _sheet(path: Path) -> Iterator[Case]:
    kb, questions = sheets.load(path)
    base = Base(kb)
    for asked in questions:
        yield (
            "sheets" if asked.sql else "not in sheets",
            base.catalog,
            base.analyse(asked.text),
            [],
            partial(answers, asked),
        )


def _web(data: Path, rng: random.Random) -> Iterator[Case]:
    """Each as it is. Some again with the relation that answers it withheld, or of someone who lacks the fact.

    Their answers are of another version of the graph, so a reading is wrong only if it shares no value with them.
    """
    base = Base(question_sets.graph_base(data, "fb15k"))
    catalog, graph = base.catalog, base.catalog.graph
    for number, row in enumerate(question_sets.web_questions(data, "validation")):
        question, subject = base.analyse(row["question"]), graph.entities.find(row["subject"])
        yield "WebQuestions", catalog, question, [], _sharing(row["answers"], 0)
        step = 2 * graph.relations.find(row["relation"].lstrip("~")) + (row["relation"][0] == "~")
        twins = {step, *one_hop.twins(catalog, subject, step)}
        if number % 3 == 0:
            withheld = [one_hop.item_of(catalog, one) for one in twins]
            yield "withheld", catalog, question, withheld, _sharing(row["answers"], 0)
        peer, mention = one_hop.peer_without(catalog, subject, step, rng), mention_of(question, subject)
        if number % 3 == 1 and peer != subject and mention:

            def is_right(one: Candidate, steps: set[int] = twins) -> bool:
                return (step := coverage.only_step(catalog, one.reading)) is not None and step.number in steps

            text = question.text.replace(mention.text, graph.entities.name(peer).lower(), 1)
            yield "missing", catalog, base.analyse(text), [], is_right


def _published(data: Path, rng: random.Random) -> Iterator[Case]:
    base = Base(question_sets.graph_base(data, "fb15k"))
    return (_case("Freebase", one) for one in freebase.published(base, data, "validation", rng, slice(0, None, 2)))


def _renamed(data: Path, rng: random.Random) -> Iterator[Case]:
    return (_case("renamed", one) for one in freebase.renamed(data, "validation", 3, rng))


def _case(source: str, asked: one_hop.Asked) -> Case:
    has_answer = not asked.is_withheld and asked.asks != "something else"
    source = source if has_answer else f"not in {source}"
    return source, asked.catalog, asked.annotation.question, asked.withheld, asked.is_right


def _films(data: Path, rng: random.Random, each: int = 50) -> Iterator[Case]:
    kb = askback.KnowledgeBase()
    kb.load(data / "text" / "metaqa" / "kb.tsv.gz")
    base = Base(kb)
    for hops in (1, 2, 3):
        for row in rng.sample(question_sets.film_questions(data, hops, "validation"), each):
            yield "MetaQA", base.catalog, base.analyse(row["question"]), [], _sharing(row["answers"], 0.7)


def _sharing(answers: list[str], least: float) -> Judge:
    return lambda one: bool(one.result) and question_sets.f1((v.text for v in one.result.values), answers) > least


def _domain(path: Path, rng: random.Random) -> Iterator[Case]:
    for asked in domains.asked([path], 5, 22, rng):
        catalog = asked.world.base.catalog
        right = asked.annotation.reading(catalog) if asked.is_answerable else None

        def is_right(one: Candidate, right: Candidate | None = right) -> bool:
            is_comparable = right and right.result and right.result.table and not right.reading.query.exists
            return bool(right) and (
                one.text == right.text or bool(is_comparable and question_sets.same_rows(texts(one), texts(right)))
            )

        if right or not asked.is_answerable:
            yield "domains" if right else "unanswerable", catalog, asked.annotation.question, [], is_right
