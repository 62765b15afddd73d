"""What has been learnt, as rules that a person can read."""

import hashlib
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from askback import progress
from askback.errors import InputError
from askback.graph import View, fold
from askback.graph.adjacency import NEIGHBOUR, Adjacency
from askback.prediction import phrasing
from askback.prediction.current_model import CurrentModel
from askback.prediction.regularities import Regularities
from askback.prediction.scoring.confidence import succession
from askback.prediction.scoring.dependencies import NO_ANSWER
from askback.prediction.scoring.edges import pairs_of
from askback.prediction.scoring.horn_rules import HornRule
from askback.prediction.scoring.neighbours import common_share
from askback.prediction.scoring.paths import PathRules, is_by_trait, lengths
from askback.prediction.scoring.profiles import all_pairs
from askback.prediction.scoring.screening import largest_relations
from askback.prediction.vetoes import texts_of
from askback.values import Rule

WORTH_LISTING = 0.3  # what a rule must have earned
FIXES = 0.4  # the inertia below which one column is said to fix another
INSTANCE = 0.7  # of its merit, for a rule that is one case of that
PLAIN = 3  # steps; a longer path is listed only if it does better
FEWEST_HITS = 3  # and has held this often
SELDOM = 0.3  # of those that can begin a path have its relation
COUNTED = 1000  # sources of a path; past this, an even sample
EXCEPTIONS = 10  # listed for one rule

Counts = tuple[int, int, np.ndarray]  # hits, cases, and the (source, answer) pairs that break the rule


def listed(model: CurrentModel, view: View, relation: int | None, top: int, *, vetoed: bool) -> list[Rule]:
    regularities, barred = cache(partial(Regularities, view)), model.vetoes.of(relation)
    if vetoed:
        chosen = barred
    else:
        relations = largest_relations(view.graph.counts) if relation is None else [relation]
        merits = {rule: merit for each in _reporting(relations) for merit, rule in _learnt(model, view, each)}
        chosen = sorted(merits.keys() - set(barred), key=lambda rule: (-merits[rule], repr(rule)))
    return [_described(model, view, rule, regularities(rule.relation), vetoed) for rule in chosen[:top]]


def named(model: CurrentModel, view: View, given: Rule | str) -> HornRule:
    """The rule that someone means, by its id or its text."""
    graph = view.graph
    wanted = fold((given.id if isinstance(given, Rule) else given).strip().removesuffix("."))
    relation = graph.relations.find(given.relation) if isinstance(given, Rule) else None
    relations = largest_relations(graph.counts) if relation is None else [relation]

    def every_rule() -> Iterator[HornRule]:
        yield from model.vetoes.of(None)
        yield from (rule for each in relations for _, rule in _learnt(model, view, each))

    for rule in every_rule():
        if wanted == (fold(_text(model, view, rule)).removesuffix(".") if " " in wanted else _id(view, rule)):
            return rule
    raise InputError(f"There is no rule {str(given)!r:.120}. Give the id or the text of one that `rules` lists.")


def _reporting(relations: list[int]) -> Iterator[int]:
    for done, relation in enumerate(relations, 1):
        yield relation
        progress.report("Reading the rules", done / len(relations))


def _learnt(model: CurrentModel, view: View, relation: int) -> Iterator[tuple[float, HornRule]]:
    """Each with what it has earned."""
    if not view.graph.counts[relation]:
        return
    found, step = Regularities(view, relation), 2 * relation
    constants, dependencies = found.constants, found.dependencies
    merits = constants.merits(dependencies, found.common)
    cases = np.where(constants.answers == NO_ANSWER, constants.members, constants.takers)
    merits = np.minimum(merits, succession(cases, cases))
    merits[constants.answers == NO_ANSWER] /= 2  # there are many, and few are news
    paths = list(_paths(model.study(step).rules))
    for at in np.flatnonzero((dependencies.inertia < FIXES) & found.profile.is_single).tolist():
        column = int(dependencies.columns[at])
        instances = (constants.traits >> 32 == column) & (constants.answers != NO_ANSWER)
        paths.append((merits[instances].max(initial=1 / (1 + dependencies.inertia[at])), (column, column ^ 1, step)))
        merits[instances] *= INSTANCE
    plainest = max((merit for merit, path in paths if len(path) <= PLAIN), default=0)
    for merit, path in paths:
        if len(path) <= PLAIN or merit > plainest:
            yield float(merit), HornRule(relation, path)
    for row in np.flatnonzero((found.surprise() < 0.5) & (cases >= 3)).tolist():
        trait = int(constants.traits[row])
        yield float(merits[row]), HornRule(relation, (trait >> 32,), trait & NEIGHBOUR, int(constants.answers[row]))
    for answer in found.profile.shared[:3].tolist():
        if (share := common_share(view.adjacency.fan_out(answer, step ^ 1), len(found.sources))) > 0.6:
            yield float(share), HornRule(relation, (), None, answer)


def _paths(rules: PathRules) -> Iterator[tuple[float, tuple[int, ...]]]:
    """Less those that only say at greater length what a shorter one with the same beginning says."""
    hits, length, first = rules.hits.sum(axis=1), lengths(rules.paths), rules.paths[:, 0]
    merits = (rules.earned * rules.cases).sum(axis=1) / rules.cases.sum(axis=1).clip(1)
    is_proven = (length <= PLAIN) | (hits >= FEWEST_HITS)
    for path in np.flatnonzero((merits >= WORTH_LISTING) & (length > 0) & is_proven).tolist():
        if not (
            (length < length[path]) & (first == first[path]) & (merits >= merits[path]) & (hits >= hits[path])
        ).any():
            yield float(merits[path]), rules.steps(path)


def _described(model: CurrentModel, view: View, rule: HornRule, found: Regularities, vetoed: bool) -> Rule:
    count = (
        _count_constant
        if rule.answer is not None
        else _count_column
        if is_by_trait(rule.padded, found.step)[0]
        else _count_path
    )
    hits, cases, exceptions = count(view.adjacency, rule, found)
    facts = tuple(view.graph.facts(np.insert(exceptions[:EXCEPTIONS], 1, rule.relation, axis=1)))
    key = view.graph.relations.key(rule.relation)
    return Rule(_id(view, rule), _text(model, view, rule), key, hits, cases, hits / max(1, cases), facts, vetoed)


def _count_constant(adjacency: Adjacency, rule: HornRule, found: Regularities) -> Counts:
    group = found.sources if rule.value is None else adjacency.neighbours(rule.value, rule.path[0] ^ 1)
    pairs = found.pairs[np.isin(found.pairs[:, 0], group)]
    takers, holders = len(np.unique(pairs[:, 0])), pairs[pairs[:, 1] == rule.answer, 0]
    hits, cases = (len(group) - takers, len(group)) if rule.answer == NO_ANSWER else (len(holders), takers)
    return hits, cases, pairs[~np.isin(pairs[:, 0], holders)]


def _count_column(adjacency: Adjacency, rule: HornRule, found: Regularities) -> Counts:
    """A case is a source with a peer, and a hit one that sides with most of its group."""
    constants, sizes = (
        found.constants,
        np.unique(pairs_of(adjacency, found.sources, rule.path[0])[1], return_counts=True)[1],
    )
    rows = np.flatnonzero((constants.traits >> 32 == rule.path[0]) & (constants.answers != NO_ANSWER))
    broken = rows[constants.hits[rows] < constants.takers[rows]][:EXCEPTIONS]
    exceptions = [found.pairs[:0], *(constants.exceptions(adjacency, row, found.step) for row in broken.tolist())]
    cases = int(sizes[sizes > 1].sum())
    return min(cases, int(constants.hits[rows].sum())), cases, np.concatenate(exceptions)


def _count_path(adjacency: Adjacency, rule: HornRule, found: Regularities) -> Counts:
    hits, cases, broken = 0, 0, []
    for source in found.sources[:: 1 + len(found.sources) // (COUNTED + 1)].tolist():
        if guesses := set(rule.guesses(adjacency, source, found.step).tolist()):
            right = len(guesses.intersection(adjacency.neighbours(source, found.step).tolist()))
            hits, cases = hits + right, cases + len(guesses)
            broken += [source] * (not right)
    return hits, cases, found.pairs[np.isin(found.pairs[:, 0], broken)]


def _id(view: View, rule: HornRule) -> str:
    return hashlib.sha256(repr(texts_of(view.graph, rule)).encode()).hexdigest()[:10]


def _text(model: CurrentModel, view: View, rule: HornRule) -> str:
    dependencies = model.study(2 * rule.relation).dependencies
    [share] = dependencies.of(dependencies.takers / dependencies.members, np.array(rule.path[:1] or [-1]), 1)
    if rule.value is None:
        table = model.tables.shared_by(all_pairs(view.adjacency, 2 * rule.relation)[:, 0])
    else:
        table = model.tables.shared_by(view.adjacency.neighbours(rule.value, rule.path[0] ^ 1))
    return phrasing.rule_text(view.graph, rule, table, seldom=bool(share < SELDOM))
