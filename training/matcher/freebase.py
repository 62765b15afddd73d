"""Questions of one hop, asked of FB15k: as it is published, and as smaller graphs whose relations have other names."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import askback
from askback.english import relations
from benchmarks import question_sets
from benchmarks.question_sets import Part
from training.matcher import one_hop, templates
from training.matcher.bases import Base
from training.matcher.examples import Examples
from training.matcher.one_hop import Asked
from training.matcher.templates import Wording

MOST_A_RELATION, MOST_A_RENAMED_RELATION = 14, 7  # wordings, and a share of them besides
RENAMED_GRAPHS, RENAMED_RELATIONS = 16, 60
OWN_NAME, RARER_WAY = 0.2, 0.15  # the shares of relations that keep Freebase's words, and that run from one to many

Pairs = dict[str, set[tuple[str, str]]]


def add(examples: Examples, data: Path) -> None:
    base, rng = Base(question_sets.graph_base(data, "fb15k")), examples.rng
    graph = base.catalog.graph
    for row in (2 * question_sets.web_questions(data, "train"))[examples.shard]:
        step = 2 * graph.relations.find(row["relation"].lstrip("~")) + (row["relation"][0] == "~")
        if asked := one_hop.of_text(base, row["question"], graph.entities.find(row["subject"]), step, rng):
            one_hop.add(examples, asked)
    for asked in published(base, data, "train", rng, examples.shard):
        one_hop.add(examples, asked)


def add_renamed(examples: Examples, data: Path) -> None:
    for asked in renamed(data, "train", len(range(RENAMED_GRAPHS)[examples.shard]), examples.rng):
        one_hop.add(examples, asked)


def published(base: Base, data: Path, part: Part, rng: random.Random, shard: slice) -> Iterator[Asked]:
    for relation, wordings in list(templates.by_relation(data, part).items())[shard]:
        if (id := base.catalog.graph.relations.find_key(relation)) is not None:
            yield from one_hop.of_wordings(
                base, _some(wordings, MOST_A_RELATION + len(wordings) // 2, rng), 2 * id, rng
            )


def renamed(data: Path, part: Part, graphs: int, rng: random.Random) -> Iterator[Asked]:
    """Most graphs hold each relation one way round only, so that "who was born in Oslo?" walks it backward."""
    wordings, pairs = templates.by_relation(data, part), pairs_in(data)
    inverses = inverses_of(pairs)
    asked = [relation for relation in wordings if len(pairs[relation]) >= 30]
    for _ in range(graphs):
        kept: dict[str, tuple[str, bool]] = {}  # by name: the relation, and whether it is stored the other way round
        for relation in sorted(asked, key=lambda relation: rng.expovariate(len(wordings[relation]))):
            is_new = all(other != inverses.get(relation) for other, _ in kept.values())
            if is_new and len(kept) < RENAMED_RELATIONS:
                name, is_turned = _name(relation, pairs, inverses, part, rng)
                kept.setdefault(name, (relation, is_turned))
        kb = askback.KnowledgeBase()
        for name, (relation, is_turned) in kept.items():
            kb.tell((o, name, s) if is_turned else (s, name, o) for s, o in sorted(pairs[relation]))
        kb.load([], names=[data / "kg" / "fb15k" / "entities.tsv.gz"])
        base = Base(kb)
        for name, (relation, is_turned) in kept.items():
            others = wordings.get(inverses[relation], []) if inverses.get(relation, relation) != relation else []
            every = [*wordings[relation], *(one._replace(backward=not one.backward) for one in others)]
            step = 2 * base.catalog.graph.relations.find(name) + is_turned
            yield from one_hop.of_wordings(
                base, _some(every, MOST_A_RENAMED_RELATION + len(every) // 12, rng), step, rng
            )


def pairs_in(data: Path) -> Pairs:
    pairs: Pairs = defaultdict(set)
    for subject, relation, object in question_sets.graph_facts(data, "fb15k"):
        pairs[relation].add((subject, object))
    return pairs


def inverses_of(pairs: Pairs) -> dict[str, str]:
    holding = defaultdict(list)
    for relation, some in pairs.items():
        for pair in some:
            holding[pair].append(relation)
    found = {}
    for relation, some in pairs.items():
        counts = Counter(other for subject, object in some for other in holding.get((object, subject), ()))
        for other, count in sorted(counts.items(), key=lambda one: one[1]):
            if count >= 0.8 * max(len(some), len(pairs[other])):
                found[relation] = other
    return found


def _some(wordings: list[Wording], most: int, rng: random.Random) -> list[Wording]:
    return rng.sample(wordings, min(len(wordings), most))


def _name(relation: str, pairs: Pairs, inverses: dict[str, str], part: Part, rng: random.Random) -> tuple[str, bool]:
    """One of its names, and whether that runs the other way. Mostly it runs towards the fewer values."""
    inverse, written = inverses.get(relation), templates.names(part)
    names = [(name.lstrip("^"), name[0] == "^") for name in written.get(relation, [])]
    names += ((name.lstrip("^"), name[0] != "^") for name in written.get(inverse or "", []))
    if not names or (part == "train" and rng.random() < OWN_NAME):
        names = [(_own_name(one), one != relation) for one in (relation, inverse) if one]
    subjects, objects = map(len, map(set, zip(*pairs[relation], strict=True)))
    return rng.choices(names, [1 if is_turned == (objects > subjects) else RARER_WAY for _, is_turned in names])[0]


def _own_name(relation: str) -> str:
    """/film/director/film says nothing without its owner."""
    owner, name = relations.path_parts(relation)[0].replace("_", " "), relations.words(relation)
    return f"{owner} of" if name.rstrip("s") == relation.split("/")[1] else name
