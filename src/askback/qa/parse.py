"""A question's parse: the part that each mention and each schema item plays. The matcher scores each choice."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from askback.qa.implied_values import Implied
from askback.qa.schema_linking import Item
from askback.query.logical_form import Aggregate, Operator

Mode = Literal["list", "yes or no", "describe", "relate"]
# How a mention bears on a column: it is the value, it owns the value meant, or others share its value or owner.
Bearing = Literal["value", "owner", "same value", "same owner"]
# A condition with no mention. An implied value is said in other words than its own: "finished", for `Done`.
Test = Literal[
    "present", "missing", "above average", "below average",
    "implied", "not implied", "past", "future", "above another", "below another", "like another", "unlike another",
]  # fmt: skip
Order = Literal["ascending", "descending", "lowest", "highest"]

MODES: tuple[Mode, ...] = get_args(Mode)
BEARINGS: tuple[Bearing, ...] = get_args(Bearing)
TESTS: tuple[Test | None, ...] = (None, *get_args(Test))
ORDERS: tuple[Order | None, ...] = (None, *get_args(Order))
OPERATORS: tuple[Operator, ...] = get_args(Operator)[:-2]
TEXT_OPERATORS = ("contains", "starts with", "ends with")
GROUP_AGGREGATES: tuple[Aggregate | None, ...] = (None, "count", "sum", "average")
WITH_ANOTHER: dict[Test | None, Operator] = dict(zip(TESTS[-4:], (">", "<", "=", "!="), strict=True))  # column
JOBS = ("ignored", "limit", "nth")  # of a mention that is in no condition
SELECTIONS: tuple[tuple[Aggregate | None, ...], ...] = (
    (), (None,), ("count",), ("sum",), ("average",), ("min",), ("max",),
    ("min", "max"), ("average", "max"), ("average", "min"), ("average", "min", "max"), ("sum", "average"),
)  # fmt: skip

MOST_FIELDS = 5
WITHIN = 8.0  # a choice that is this much less likely than the best, in nats, is not tried
OPTIONS = 6


class Use(NamedTuple):
    """A mention in a condition."""

    item: int
    bearing: Bearing = "value"
    op: Operator = "="
    aggregate: Aggregate | None = None


class Part(NamedTuple):
    """What an item does, apart from conditions on mentions."""

    select: tuple[Aggregate | None, ...] = ()
    test: Test | None = None
    backward: bool = False
    operand: Item | Implied | None = (
        None  # of the test. The matcher leaves it open, and `operands` lists what it may be
    )


class Ranking(NamedTuple):
    item: int
    order: Order
    aggregate: Aggregate | None = None


@dataclass(frozen=True)
class Parse:
    uses: tuple[Use | str, ...]  # for each mention; a string is one of JOBS
    parts: tuple[Part, ...]  # for each item
    mode: Mode = "list"
    either: bool = False  # its conditions are joined by "or"
    ranking: Ranking | None = None
    group: int | None = None
    via: int | None = None  # a link on the way from the rows to what is selected

    @property
    def fields(self) -> int:
        """How many items it selects."""
        return min(MOST_FIELDS, sum(bool(part.select) for part in self.parts))


Options = list[tuple[float, Any]]
Scores = Mapping[str, np.ndarray]  # the log-probabilities of each head's choices


def likeliest(scores: Scores) -> Iterator[tuple[float, Parse]]:
    """Parses and their log-probabilities, best first."""
    mentions, items = len(scores["job"]), len(scores["select"])
    choices = [_uses(scores, at, items) for at in range(mentions)] + [_parts(scores, at) for at in range(items)]
    pointed = [None, *range(items)]
    choices += [_best(scores["mode"], MODES), _best(scores["either"], (False, True)), _rankings(scores)]
    choices += [_best(scores["group"], pointed), _best(scores["via"], pointed)]
    # Each parse is reached once: only the choice last changed, or a later one, may change next.
    open_ones = [at for at, options in enumerate(choices) if len(options) > 1]
    heap = [(-sum(options[0][0] for options in choices), (0,) * len(choices), 0)]
    while heap:
        cost, picks, last = heapq.heappop(heap)
        picked = [options[pick][1] for options, pick in zip(choices, picks, strict=True)]
        yield -cost, Parse(tuple(picked[:mentions]), tuple(picked[mentions:-5]), *picked[-5:])
        for at in open_ones:
            if at >= last and (pick := picks[at] + 1) < len(choices[at]):
                loss = choices[at][pick - 1][0] - choices[at][pick][0]
                heapq.heappush(heap, (cost + loss, (*picks[:at], pick, *picks[at + 1 :]), at))


def job_number(use: Use | str) -> int:
    """Among the choices of the head that gives each mention its job."""
    if isinstance(use, Use):
        return len(JOBS) + use.item * len(BEARINGS) + BEARINGS.index(use.bearing)
    return JOBS.index(use)


def _best(scores: np.ndarray, values: Sequence[Any]) -> Options:
    order = np.argsort(-scores)[:OPTIONS].tolist()
    return _pruned([(float(scores[at]), values[at]) for at in order])


def _pruned(options: Options) -> Options:
    options.sort(key=lambda option: -option[0])
    return [option for option in options[:OPTIONS] if option[0] > options[0][0] - WITHIN]


def _uses(scores: Scores, at: int, items: int) -> Options:
    options: Options = []
    ops, aggregates = _best(scores["op"][at], OPERATORS), _best(scores["having"][at], GROUP_AGGREGATES)
    for score, job in _best(scores["job"][at], range(len(JOBS) + items * len(BEARINGS))):
        if job < len(JOBS):
            options.append((score, JOBS[job]))
        else:
            item, bearing = divmod(job - len(JOBS), len(BEARINGS))
            options += (
                (score + a + b, Use(item, BEARINGS[bearing], op, how)) for a, op in ops for b, how in aggregates
            )
    return _pruned(options)


def _parts(scores: Scores, at: int) -> Options:
    selects, tests = _best(scores["select"][at], SELECTIONS), _best(scores["test"][at], TESTS)
    ways = _best(scores["backward"][at], (False, True))
    return _pruned(
        [(a + b + c, Part(select, test, way)) for a, select in selects for b, test in tests for c, way in ways]
    )


def _rankings(scores: Scores) -> Options:
    options: Options = []
    items = _best(scores["ranked"], range(len(scores["ranked"])))
    figures = [(a + b, item, how) for a, item in items for b, how in _best(scores["ranked by"][item], GROUP_AGGREGATES)]
    for score, order in _best(scores["order"], ORDERS):
        if order is None:
            options.append((score, None))
        else:
            options += ((score + own, Ranking(item, order, how)) for own, item, how in figures)
    return _pruned(options)
