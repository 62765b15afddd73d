"""Which of the graph's relations a statement's words surely mean. A wrong link would store a guess as a fact."""

from askback.english import generation, literals
from askback.qa import matcher, peers, schema_linking
from askback.qa.mentions import Question
from askback.qa.words import split
from askback.query import Catalog, Condition, Query, Step
from askback.query.catalog import memoised
from askback.query.wording import describe, words

SAME, AHEAD = 2.5, 1.0  # the matcher's logit from which two wordings say the same, and its lead over the next
CHECKED = 3
MOST_COMPARED = 60


def link(catalog: Catalog, subject: str, said: str, object: str, *, by_meaning: bool) -> int | None:
    """The step from subject to object, both given as keys. With no `by_meaning`, it needs no model."""
    graph = catalog.graph
    own = graph.relations.find_key(said)
    if own is not None and catalog.view.knows_relation(own):
        return 2 * own
    for step in _worded_alike(catalog).get(generation.state("X", said, "Y"), ()):
        if _suits(catalog, object, step ^ 1, is_enough=True):
            return step
    steps = _candidates(catalog, subject, said, object) if by_meaning else []
    scores = sorted(((_sameness(catalog, subject, said, object, step), step) for step in steps), reverse=True)
    return scores[0][1] if scores and scores[0][0] >= max([SAME, *(score + AHEAD for score, _ in scores[1:])]) else None


def reading(catalog: Catalog, subject: str, step: int, object: str) -> str:
    first, second = (object, subject) if step % 2 else (subject, object)
    where = Condition(value=first), Condition((Step(catalog.untyped(step // 2)).name,), "=", second)
    return describe(catalog, Query(where=where, exists=True))


@memoised
def _worded_alike(catalog: Catalog) -> dict[str, list[int]]:
    """`place of birth` is said as "was born in", and `directed_by` as "was directed by"."""
    relations, found = list(catalog.examples()), dict[str, list[int]]()
    for relation in relations if len(relations) <= 50 * MOST_COMPARED else ():
        found.setdefault(generation.state("X", catalog.graph.relations.name(relation), "Y"), []).append(2 * relation)
    return found


def _candidates(catalog: Catalog, subject: str, said: str, object: str) -> list[int]:
    relations, entities = catalog.examples(), catalog.graph.entities
    if len(relations) > MOST_COMPARED:
        ends = [(id, turn) for turn, key in enumerate((subject, object)) if (id := entities.find_key(key)) is not None]
        steps = [step ^ turn for id, turn in ends for step in sorted(peers.own_steps(catalog, id))][-MOST_COMPARED:]
    else:
        steps = [step for relation in relations for step in (2 * relation, 2 * relation + 1)]
    steps = [
        step
        for step in dict.fromkeys(steps)
        if _suits(catalog, object, step ^ 1) and _suits(catalog, subject, step, is_enough=True)
    ]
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
