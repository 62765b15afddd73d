"""People's own questions of one hop, asked of FB15k: as it is published, and as small graphs with plain names."""

import random
from collections import Counter, defaultdict
from pathlib import Path

import askback
from askback.english import relations
from askback.qa import peers
from askback.qa.mentions import Mention
from askback.qa.parse import Use
from askback.qa.schema_linking import Item
from askback.query import Catalog
from benchmarks import question_sets
from training.matcher import templates
from training.matcher.bases import Base
from training.matcher.examples import Annotation, Examples, chain, mention_of

MOST_A_RELATION = 30
MISSING_FACT, MISSING_RELATION = 0.15, 0.12  # the shares of questions asked so
PLAIN_GRAPHS, PLAIN_RELATIONS, MOST_A_PLAIN_RELATION = 6, 70, 18
OF_A_KIND = 0.12  # the share of a relation's ends from which a word such as "actor" is a condition on them


def add(examples: Examples, data: Path) -> None:
    base, wordings = Base(question_sets.graph_base(data, "fb15k")), templates.by_relation(data)
    graph = base.catalog.graph
    for row in (2 * question_sets.web_questions(data, "train"))[examples.shard]:
        step = 2 * graph.relations.find(row["relation"].lstrip("~")) + (row["relation"][0] == "~")
        _ask(examples, base, row["question"], graph.entities.find(row["subject"]), step)
    for relation, some in list(wordings.items())[examples.shard]:
        if (id := graph.relations.find_key(relation)) is not None:
            _ask_some(examples, base, some, MOST_A_RELATION, 2 * id)


def add_plain(examples: Examples, data: Path) -> None:
    """Most graphs hold each relation one way round only, so that "who was born in Oslo?" walks it backward."""
    rng, wordings, pairs = examples.rng, templates.by_relation(data), defaultdict[str, set[tuple[str, str]]](set)
    for subject, relation, object in question_sets.graph_facts(data, "fb15k"):
        pairs[relation].add((subject, object))
    inverses = _inverses(pairs)
    asked = [relation for relation in wordings if len(pairs[relation]) >= 30]
    for _ in range(PLAIN_GRAPHS)[examples.shard]:
        drawn = sorted(asked, key=lambda relation: rng.expovariate(len(wordings[relation]) ** 0.7))
        kept: dict[str, str] = {}  # each plain name's relation
        for relation in drawn[:PLAIN_RELATIONS]:
            both = [relation, inverses.get(relation, relation)]
            fewest_values = max(both, key=lambda one: len({subject for subject, _ in pairs[one]}))
            if not set(both) & set(kept.values()):
                chosen = fewest_values if rng.random() < 0.85 else relation
                kept.setdefault(_plain_name(chosen), chosen)
        kb = askback.KnowledgeBase()
        kb.tell((s, name, o) for name, relation in kept.items() for s, o in sorted(pairs[relation]))
        kb.load([], names=[data / "kg" / "fb15k" / "entities.tsv.gz"])
        base = Base(kb)
        for name, relation in kept.items():
            forward = 2 * base.catalog.graph.relations.find(name)
            _ask_some(examples, base, wordings.get(relation, []), MOST_A_PLAIN_RELATION // 2, forward)
            if inverses.get(relation, relation) != relation:
                _ask_some(examples, base, wordings.get(inverses[relation], []), MOST_A_PLAIN_RELATION, forward + 1)


def twins(catalog: Catalog, entity: int, step: int) -> list[int]:
    """The other steps that give much the same answers."""
    neighbours = catalog.view.adjacency.neighbours
    answers = set(neighbours(entity, step).tolist())
    others = ((other, set(neighbours(entity, other).tolist())) for other in sorted(peers.own_steps(catalog, entity)))
    return [other for other, ends in others if 4 * len(answers & ends) >= len(answers) + len(ends)]


def peer_without(catalog: Catalog, entity: int, step: int, rng: random.Random) -> int:
    """One that could have the step and does not. Failing that, the entity itself."""
    adjacency, steps = catalog.view.adjacency, sorted(peers.own_steps(catalog, entity))
    for _ in range(20):
        shared = rng.choice(steps)
        peer = int(rng.choice(adjacency.neighbours(int(rng.choice(adjacency.neighbours(entity, shared))), shared ^ 1)))
        if step not in peers.own_steps(catalog, peer) and peers.usual_steps(catalog, peer).get(step, 0) > 0.1:
            return peer
    return entity


def _ask_some(examples: Examples, base: Base, wordings: list[str], most: int, step: int) -> None:
    catalog, rng = base.catalog, examples.rng
    holders = catalog.edges(step // 2, bool(step % 2))[0].tolist()  # the well known come up more often
    for template in rng.sample(wordings, min(len(wordings), most + len(wordings) // 4)):
        subject = rng.choice(holders)
        subject = peer_without(catalog, subject, step, rng) if rng.random() < MISSING_FACT else subject
        _ask(examples, base, template.replace("{}", catalog.graph.entities.name(subject)), subject, step)


def _ask(examples: Examples, base: Base, text: str, subject: int, step: int) -> None:
    catalog, rng = base.catalog, examples.rng
    question = base.analyse(rng.choice([text, text[0].upper() + text[1:], text.lower(), text.rstrip("?")]))
    if mention := mention_of(question, subject):
        step = _forward_twin(catalog, subject, step)
        annotation = chain(question, mention, [(_item(catalog, step), bool(step % 2))], Item(""))
        if rng.random() < MISSING_RELATION:
            withheld = [_item(catalog, one) for one in {step, *twins(catalog, subject, step)}]
            examples.add_unanswerable(catalog, annotation, most=9, withheld=withheld)
        else:
            annotation = _with_kind(catalog, annotation, mention, step)
            examples.add(catalog, annotation, most=rng.choice([5, 7, 11]), checked=0.9)


def _with_kind(catalog: Catalog, plain: Annotation, name: Mention, step: int) -> Annotation:
    """The data's label for "which actor was born in Bonn?" passes over "actor"."""
    ends = set(catalog.edges(step // 2, bool(step % 2))[1].tolist())
    for mention in (one for one in plain.question.mentions if one.sort == "name" and not one.overlaps(name)):
        for back in sorted(peers.own_steps(catalog, mention.entities[0])):
            fitting = ends.intersection(catalog.view.adjacency.neighbours(mention.entities[0], back).tolist())
            if back % 2 and back // 2 != step // 2 and len(fitting) >= max(100, OF_A_KIND * len(ends)):
                start = Use(_item(catalog, step), "value" if step % 2 else "owner")
                found = Annotation(plain.question, {name: start, mention: Use(_item(catalog, back))})
                found.select(Item(""))
                return found
    return plain


def _item(catalog: Catalog, step: int) -> Item:
    return Item("", catalog.untyped(step // 2))


def _plain_name(relation: str) -> str:
    """/film/director/film says nothing without its owner."""
    owner, name = relations.path_parts(relation)[0].replace("_", " "), relations.words(relation)
    return f"{owner} of" if name.rstrip("s") == relation.split("/")[1] else name


def _inverses(pairs: dict[str, set[tuple[str, str]]]) -> dict[str, str]:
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


def _forward_twin(catalog: Catalog, entity: int, step: int) -> int:
    """FB15k has most relations both ways round. Labels keep to the forward one."""
    others = [other for other in twins(catalog, entity, step) if other % 2 == 0] if step % 2 else []
    counts = catalog.graph.counts
    twin = min(others, key=lambda other: abs(counts[other // 2] - counts[step // 2]), default=step)
    return twin if abs(counts[twin // 2] - counts[step // 2]) <= 0.1 * counts[step // 2] else step
