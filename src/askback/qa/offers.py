"""What to ask when a question could mean several things: which reading, or which of several namesakes."""

import re

from askback.english import generation
from askback.graph import View
from askback.qa import decision, wordings
from askback.qa.candidates import Candidate
from askback.qa.context import Choice, Context
from askback.qa.reader import Readings
from askback.qa.referents import Referent
from askback.qa.words import stems
from askback.search.name_index import loose

MOST_READINGS, MOST_NAMESAKES = 3, 5
_HOW_TO = re.compile(r"\W*how (?:to|(?:do|can|should|would) (?:i|we|you))\b", re.IGNORECASE)


def of_readings(readings: Readings, context: Context, least: float = decision.OFFERED) -> Choice | None:
    """Only those that have an answer. The one picked is remembered for the question's wording, whatever its names."""
    offered = [one for one in readings.candidates if one.probability >= least and one.has_values]
    offered = [one for one in offered if not _is_beside_the_point(readings.question.text, one)][:MOST_READINGS]
    if not offered:
        return None
    slots = wordings.slots_of([one.reading for one in offered])
    options = {one.text: wordings.meaning(one.reading, slots) for one in offered}
    text = "Do you mean one of these?" if offered[1:] else f"Do you mean {offered[0].text}?"
    if left_out := [f'"{word}"' for word in offered[0].left_out if all(word in one.left_out for one in offered)]:
        text = f"I found nothing for {generation.join(left_out, 'or')}. {text}"
    template = wordings.template(readings.question, slots)
    return None if template in context.chosen else Choice("template", template, text, options)


def _is_beside_the_point(question: str, one: Candidate) -> bool:
    """A whole table or column, for a question that has none of its words, or that asks how something is done."""
    query = one.reading.query
    is_whole = not (one.reading.referents or query.where or query.order_by or query.select[0].aggregate)
    return is_whole and (not stems(one.text) & stems(question) or bool(_HOW_TO.match(question)))


def of_namesakes(view: View, referent: Referent) -> Choice:
    entities, ids, said = view.graph.entities, referent.rivals[:MOST_NAMESAKES], referent.mention.text
    names = [entities.name(id) for id in ids]
    labels = [
        f"{name} ({detail(view, id)})" if names.count(name) > 1 else name for id, name in zip(ids, names, strict=True)
    ]
    if len(set(labels)) < len(ids):
        labels = [f"{name} ({entities.key(id)})" for id, name in zip(ids, names, strict=True)]
    text = f"Which {said} do you mean?" if ids[1:] else f'By "{said}", do you mean {names[0]}?'
    return Choice("entity", loose(said), text, dict(zip(labels, map(entities.key, ids), strict=True)), remember=False)


def detail(view: View, entity: int) -> str:
    """What tells an entity from its namesakes."""
    entities, relations = view.graph.entities, view.graph.relations
    facts = [*view.match(entity, None, None)[:2].tolist(), *view.match(None, None, entity)[:1].tolist()][:2]
    stated = (generation.state(entities.name(s), relations.name(r), entities.name(o)) for s, r, o in facts)
    return entities.description(entity) or "; ".join(stated) or entities.key(entity)
