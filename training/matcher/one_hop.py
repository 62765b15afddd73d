"""A question about one relation of a large graph: its parse, how to judge a reading of it, and its examples."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from askback.qa import coverage, peers
from askback.qa.candidates import Candidate
from askback.qa.mentions import Mention, Question
from askback.qa.parse import Use
from askback.qa.schema_linking import Item, Linked, link_schema
from askback.query import Catalog
from benchmarks.question_sets import f1
from training.matcher.bases import Base
from training.matcher.examples import Annotation, Examples, chain, likeliest, mention_of
from training.matcher.templates import Asks, Wording

MISSING_FACT, MISSING_RELATION, IN_PART = 0.15, 0.14, 0.2  # the shares of questions asked so
OF_A_KIND = 0.12  # the share of a relation's ends from which a word such as "actor" is a condition on them
SAME, APART = 0.4, 0.15  # the F1 of two readings' values, from which they agree, and under which they differ
MINED = 2


@dataclass
class Asked:
    catalog: Catalog
    annotation: Annotation
    twins: set[int]  # its step, and the others that give much the same answers
    asks: Asks = "values"
    is_withheld: bool = False  # the graph is shown without those steps

    @property
    def withheld(self) -> list[Item]:
        return [item_of(self.catalog, step) for step in self.twins] if self.is_withheld else []

    @cached_property
    def meant(self) -> Candidate | None:
        """For a near miss, the reading that it misses."""
        return self.annotation.reading(self.catalog)

    def is_right(self, one: Candidate, least: float = SAME) -> bool:
        if self.meant is None or one.result is None or self.asks == "something else":
            return False
        if self.asks == "values" and self.meant.values:
            return f1(one.values, self.meant.values) >= least
        ours, theirs = one.reading.query, self.meant.reading.query
        if ours.exists and theirs.exists:
            steps = [step.number // 2 for path in ours.paths for step in self.catalog.steps(ours.type, path)]
            return len(steps) == 1 and steps[0] in {twin // 2 for twin in self.twins}
        step = None if theirs.exists else coverage.only_step(self.catalog, one.reading)
        return step is not None and step.number in self.twins and ours.select[0].aggregate == theirs.select[0].aggregate


def add(examples: Examples, asked: Asked) -> None:
    catalog, question, rng = asked.catalog, asked.annotation.question, examples.rng
    is_near = partial(asked.is_right, least=APART)

    def mined(linked: Linked) -> list[Candidate]:
        """An empty reading may only be another name for the right one."""
        return [one for one in likeliest(linked) if one.has_values and not is_near(one)][:MINED]

    if asked.asks == "something else":
        linked = link_schema(catalog, question, 1, wanted=asked.annotation.items)
        examples.add_readings(linked, [asked.meant] if asked.meant else [], [], has_right=False)
    elif not asked.is_withheld:
        examples.add(catalog, asked.annotation, most=rng.choice([6, 9, 14]), checked=1, mined=mined, judge=is_near)
    elif (linked := link_schema(catalog, question, 9, withheld=asked.withheld)).items:
        examples.add_unparsable(linked)
        examples.add_readings(linked, mined(linked), [], has_right=False)


def of_wordings(base: Base, wordings: list[Wording], step: int, rng: random.Random) -> Iterator[Asked]:
    """Each is asked of some entity that has the step or, now and then, of a peer that lacks it."""
    catalog, name = base.catalog, base.catalog.graph.entities.name
    for template, asks, backward in wordings:
        way = step ^ backward
        sources, targets = catalog.edges(way // 2, bool(way % 2))
        at = rng.randrange(len(sources))  # the well known come up more often
        holder, value = int(sources[at]), int(targets[rng.choice([at, rng.randrange(len(targets))])])
        subject = peer_without(catalog, holder, way, rng) if rng.random() < MISSING_FACT else holder
        text, whole = template.replace("{value}", name(value)), name(subject)
        part = rng.choice([whole.split()[0], whole.split()[-1]]) if rng.random() < IN_PART else whole
        for said in dict.fromkeys([part, whole]):
            found = of_text(base, text.replace("{}", said), subject, way, rng, asks, value)
            if found and found.meant and subject in (one.entity for one in found.meant.reading.referents):
                found.twins.update(twins(catalog, holder, way))
                yield found
                break


def of_text(
    base: Base, text: str, subject: int, step: int, rng: random.Random, asks: Asks = "values", value: int = -1
) -> Asked | None:
    """None if its names are not found."""
    catalog = base.catalog
    question = base.analyse(rng.choice([text, text[0].upper() + text[1:], text.lower(), text.rstrip("?")]))
    alike, name = {step, *twins(catalog, subject, step)}, mention_of(question, subject)
    if name is None:
        return None
    step = _forward_twin(catalog, subject, step)
    if asks != "yes or no":
        annotation = _listing(catalog, question, name, step, asks)
    elif other := mention_of(question, value):
        owner, owned = (other, name) if step % 2 else (name, other)
        annotation = Annotation(question, {owner: Use(Item("")), owned: Use(item_of(catalog, step))}, mode="yes or no")
    else:
        return None
    return Asked(catalog, annotation, {step, *alike}, asks, rng.random() < MISSING_RELATION)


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


def item_of(catalog: Catalog, step: int) -> Item:
    return Item("", catalog.untyped(step // 2))


def _listing(catalog: Catalog, question: Question, name: Mention, step: int, asks: Asks) -> Annotation:
    """The label of "which actor was born in Bonn?" does not have "actor", which is looked for here."""
    item, aggregate = item_of(catalog, step), "count" if asks == "count" else None
    ends = set(catalog.edges(step // 2, bool(step % 2))[1].tolist())
    for mention in (one for one in question.mentions if one.sort == "name" and not one.overlaps(name)):
        for back in sorted(peers.own_steps(catalog, mention.entities[0])):
            fitting = ends.intersection(catalog.view.adjacency.neighbours(mention.entities[0], back).tolist())
            if back % 2 and back // 2 != step // 2 and len(fitting) >= max(100, OF_A_KIND * len(ends)):
                start = Use(item, "value" if step % 2 else "owner")
                found = Annotation(question, {name: start, mention: Use(item_of(catalog, back))})
                found.select(Item(""), aggregate)
                return found
    return chain(question, name, [(item, bool(step % 2))], Item(""), aggregate)


def _forward_twin(catalog: Catalog, entity: int, step: int) -> int:
    """FB15k has most relations both ways round. Labels keep to the forward one."""
    others = [other for other in twins(catalog, entity, step) if other % 2 == 0] if step % 2 else []
    counts = catalog.graph.counts
    twin = min(others, key=lambda other: abs(counts[other // 2] - counts[step // 2]), default=step)
    return twin if abs(counts[twin // 2] - counts[step // 2]) <= 0.1 * counts[step // 2] else step
