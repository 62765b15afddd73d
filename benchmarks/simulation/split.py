"""A graph divided among the base, the user and the queries, as in IKAI's appendices A and B."""

import random
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from askback.values import Triple
from benchmarks.common import read_tsv

RELATIONS, LARGE = 25, 1000  # how many are asked about, and the facts that each must have if there is a choice
UNKNOWN_RELATIONS, UNKNOWN_ENTITIES = 0.34, 0.1
PER_RELATION = 500

Labelled = list[tuple[Triple, bool]]


@dataclass
class Split:
    name: str
    names: Path
    whole: list[Triple]
    base: list[Triple]
    user: list[Triple]
    training: Labelled
    validation: Labelled
    queries: Labelled  # in the order that they are asked

    @cached_property
    def entities(self) -> set[str]:
        return {end for fact in self.base for end in fact[::2]}

    @cached_property
    def relations(self) -> set[str]:
        return {relation for _, relation, _ in self.base}

    @cached_property
    def linked(self) -> set[tuple[str, str]]:
        """The pairs that a fact of the base or of the user joins directly, in both orders."""
        return {pair for s, _, o in self.base + self.user for pair in [(s, o), (o, s)]}


def make(data: Path, name: str, seed: int) -> Split:
    folder, chance = data / "kg" / name, random.Random(seed)
    whole = [fact for part in ("train", "valid", "test") for fact in read_tsv(folder / f"{part}.tsv.gz")]
    by_relation = defaultdict(list)
    for fact in whole:
        by_relation[fact[1]].append(fact)
    chosen = sorted(r for r, facts in by_relation.items() if len(facts) >= LARGE or len(by_relation) <= RELATIONS)
    chosen = chance.sample(chosen, min(RELATIONS, len(chosen)))
    unknown = set(chosen[: int(UNKNOWN_RELATIONS * len(chosen))])

    training, validation, test, user = [], [], [], []
    for relation in chosen:
        facts = chance.sample(by_relation[relation], len(by_relation[relation]))
        tenth = min(PER_RELATION, len(facts)) // 10
        test += facts[: 2 * tenth]
        if relation in unknown:
            user += facts[2 * tenth :]
        else:
            validation += facts[2 * tenth : 3 * tenth]
            training += facts[3 * tenth : 9 * tenth]
            user += facts[9 * tenth :]

    ends = sorted({end for fact in test for end in fact[::2]})
    strangers = set(chance.sample(ends, int(UNKNOWN_ENTITIES * len(ends))))
    user += [fact for fact in whole if not strangers.isdisjoint(fact[::2])]
    asked = set(test)
    base = [fact for fact in whole if fact[1] not in unknown and fact not in asked and strangers.isdisjoint(fact[::2])]
    secret = asked | {fact[::-1] for fact in asked}
    user = [fact for fact in dict.fromkeys(user) if fact not in secret]

    true, stored = set(whole), set(base)
    entities = sorted({end for fact in whole for end in fact[::2]})
    known = sorted({end for fact in base for end in fact[::2]})
    queries = _with_negatives(test, entities, true, chance)
    chance.shuffle(queries)
    training, validation = (
        _with_negatives([fact for fact in part if fact in stored], known, true, chance)
        for part in (training, validation)
    )
    return Split(name, folder, whole, base, user, training, validation, queries)


def _with_negatives(facts: list[Triple], entities: list[str], true: set[Triple], chance: random.Random) -> Labelled:
    labelled = []
    for fact in facts:
        false = fact
        while false in true or false[0] == false[2]:
            other = chance.choice(entities)
            false = (other, *fact[1:]) if chance.random() < 0.5 else (*fact[:2], other)
        labelled += [(fact, True), (false, False)]
    return labelled
