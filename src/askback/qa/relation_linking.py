"""Which of the graph's relations a statement's words surely mean. A wrong link would store a guess as a fact."""

import re

from askback.english import generation, lexicon, literals, relations
from askback.english.times import is_time
from askback.formats import OBSERVATION
from askback.qa import matcher, peers, schema_linking
from askback.qa.mentions import Question
from askback.qa.words import split, stems
from askback.query import Catalog, Condition, Query, Step
from askback.query.catalog import memoised
from askback.query.wording import describe, words

A_KIND = -0.5
SAME, AHEAD = 1.5, 1.0  # the matcher's logit from which two wordings say the same, and its lead over the next
CHECKED, ENOUGH_FACTS = 3, 5
MOST_COMPARED = 60
# The commonest headings of a staff list, which the matcher does not link surely enough.
_OF_WORK: dict[str, tuple[tuple[str, bool], ...]] = dict.fromkeys(["works at", "works for"], (("employer", False),))
_OF_WORK |= {"reports to": (("manager", False), ("manages", True))}


def link(catalog: Catalog, subject: str, said: str, object: str, *, by_meaning: bool) -> int | None:
    """The step from subject to object, both given as keys. With no `by_meaning`, it needs no model."""
    graph = catalog.graph
    own = graph.relations.find_key(said)
    if own is not None and catalog.view.knows_relation(own):
        return 2 * own
    for step in _worded_alike(catalog).get(generation.state("X", said, "Y"), ()):
        if _suits(catalog, object, step ^ 1, is_enough=True):
            return step
    for name, backward in _OF_WORK.get(said, ()):
        if (relation := graph.relations.find_key(name)) is not None and relation in catalog.examples():
            return 2 * relation + backward
    steps = _candidates(catalog, subject, said, object) if by_meaning else []
    doers = {step: _names_the_doer(graph.relations.name(step // 2), said) for step in steps}
    if same_verb := [step for step in steps if doers[step] is not None and doers[step] == step % 2]:
        return same_verb[0]
    # The matcher finds "likes" close to "hates", so it may link words only to a noun, such as a column's heading.
    nouns = [step for step in steps if _is_a_heading(catalog, step // 2, said)]
    scores = sorted(((_sameness(catalog, subject, said, object, step), step) for step in nouns), reverse=True)
    rivals = (score + AHEAD for score, step in scores[1:] if step // 2 != scores[0][1] // 2)
    is_known_kind = said in ("is", "was") and object.islower() and len(scores) == 1  # "is a composer"
    return scores[0][1] if scores and scores[0][0] >= max([A_KIND if is_known_kind else SAME, *rivals]) else None


def _is_a_heading(catalog: Catalog, relation: int, said: str) -> bool:
    """A noun that has been used more than once, and does not name other kin than the words do."""
    name = catalog.graph.relations.name(relation)
    ours, theirs = (lexicon.KIN.intersection(words(text).lower().split()) for text in (name, said))
    is_other_kin = ours and theirs and ours != theirs
    return (
        isinstance(relations.wording(name), relations.Nominal)
        and catalog.graph.counts[relation] > 1
        and not is_other_kin
    )


def _names_the_doer(name: str, said: str) -> bool | None:
    """Of "directed", `director` and `directed_by`: whether two wordings of one verb have its doer at opposite ends."""
    ours, theirs = words(name).lower(), said.lower()
    ends = [re.search(r"(?: by|[a-z]{3}[eo]r)$", text) is not None for text in (ours, theirs)]
    is_plain = all(is_doer or " " not in text for is_doer, text in zip(ends, (ours, theirs), strict=True))
    return (
        ends[0] != ends[1]
        if len(stems(ours)) == 1 and stems(ours) == stems(theirs) and is_plain and any(ends)
        else None
    )


def of_years(relation: str) -> str:
    """What a stray year is stored under."""
    return f"{relation} the year"


def is_stray_year(catalog: Catalog, step: int, said: str, object: str) -> bool:
    """In a relation that holds only places, a year would mislead inference and count as a second birthplace."""
    is_settled = said.endswith(" in") and is_time(object) and catalog.graph.counts[step // 2] >= ENOUGH_FACTS
    return is_settled and not any(
        is_time(catalog.graph.entities.name(end)) for end in catalog.edges(step // 2, False)[1][:50]
    )


def reading(catalog: Catalog, subject: str, step: int, object: str) -> str:
    first, second = (object, subject) if step % 2 else (subject, object)
    where = Condition(value=first), Condition((Step(catalog.untyped(step // 2)).name,), "=", second)
    return describe(catalog, Query(where=where, exists=True))


@memoised
def _worded_alike(catalog: Catalog) -> dict[str, list[int]]:
    """`place of birth` is said as "was born in", and `directed_by` as "was directed by"."""
    every, found = list(catalog.examples()), dict[str, list[int]]()
    for relation in every if len(every) <= 50 * MOST_COMPARED else ():
        found.setdefault(generation.state("X", catalog.graph.relations.name(relation), "Y"), []).append(2 * relation)
    return found


def _candidates(catalog: Catalog, subject: str, said: str, object: str) -> list[int]:
    every, entities = catalog.examples(), catalog.graph.entities
    if len(every) > MOST_COMPARED:
        ends = [(id, turn) for turn, key in enumerate((subject, object)) if (id := entities.find_key(key)) is not None]
        steps = [step ^ turn for id, turn in ends for step in sorted(peers.own_steps(catalog, id))][-MOST_COMPARED:]
    else:
        steps = [step for relation in every for step in (2 * relation, 2 * relation + 1)]
    observation = catalog.graph.relations.find_key(OBSERVATION)
    steps = [
        step
        for step in dict.fromkeys(steps)
        if step // 2 != observation
        if _suits(catalog, object, step ^ 1) and _suits(catalog, subject, step, is_enough=True)
    ]
    if (value := entities.find_key(object)) is not None and catalog.tables():  # Sales is a department, and no office
        own = peers.own_steps(catalog, value)
        steps = [step for step in steps if step ^ 1 in own] or steps
    meant = schema_linking.vector(said) if steps else None
    return sorted(
        steps, key=lambda step: -schema_linking.vector(words(catalog.graph.relations.name(step // 2))) @ meant
    )[:CHECKED]


def _suits(catalog: Catalog, key: str, step: int, *, is_enough: bool = False) -> bool:
    """Whether a step may lead from it. Unless its sort `is_enough`, an everyday word must have been seen there."""
    entities = catalog.graph.entities
    id = entities.find_key(key)
    if id is not None and step in peers.own_steps(catalog, id):
        return True
    name, example = key if id is None else entities.name(id), entities.name(catalog.examples()[step // 2][step % 2])
    if (literals.parse(name) is None) != (literals.parse(example) is None):
        return False
    return is_enough or (not name.islower() and not example.islower()) or ("@" in name and "@" in example)


def _sameness(catalog: Catalog, subject: str, said: str, object: str, step: int) -> float:
    entities = catalog.graph.entities
    first, second = (key if (id := entities.find_key(key)) is None else entities.name(id) for key in (subject, object))
    text = generation.sentence(generation.state(first, said, second))
    return matcher.shipped().check(Question(text, split(text), []), reading(catalog, subject, step, object))
