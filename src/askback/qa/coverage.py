"""What a reading leaves out of its question, or gets the wrong way round. A word that is not accounted for matters."""

import re

from askback.english import lexicon, relations
from askback.qa import peers, schema_linking, symmetry
from askback.qa.assembly import Reading
from askback.qa.mentions import Mention, Question
from askback.qa.referents import Referent
from askback.qa.schema_linking import Linked
from askback.qa.words import stem, stems
from askback.query import Catalog, Field, Step
from askback.query.chains import back
from askback.query.wording import name_of, words

_IDLE = stems("again currently now please still")
_IS_ELDER = dict.fromkeys(["parent", "father", "mother"], True) | dict.fromkeys(
    ["child", "kid", "son", "daughter"], False
)
_ID = stems("id")


def unread(question: Question, reading: Reading, said: str) -> set[str]:
    """The stems of the words that neither it nor its names have. `said` is the reading in words."""
    return {stem(word) for word in outside_names(question, reading)} - stems(said) - _IDLE - {""}


def overlooked(linked: Linked, reading: Reading, said: str) -> int:
    """How many headings and stored values the question has word for word, and the reading passes over."""
    question, left = linked.question, unread(linked.question, reading, said)
    labels = [(item, schema_linking.label(linked.catalog, item)) for item in linked.items]
    whole = [stems(label.heading) - (_ID if item.column.target else set()) for item, label in labels if item.column]
    whole += (
        stems(one.text) for one in question.mentions if one.sort == "name" and not _by_chance(linked.catalog, one)
    )
    if reading.query.select == (Field((), "count"),):  # then the table that is named is the one to count
        whole += (stems(label.owner) for item, label in labels if not item.column)
    return len({min(some) for some in whole if some and some <= left})


def _by_chance(catalog: Catalog, mention: Mention) -> bool:
    """Among many names, an everyday word such as "total" or "film" is sure to be one."""
    is_rare = catalog.view.degree(mention.entities[0]) <= 2 or schema_linking.is_large_graph(catalog)
    return mention.weight <= 0.5 and is_rare and len(catalog.graph.entities) > schema_linking.MANY_ENTITIES


def has_an_unasked_hop(catalog: Catalog, question: Question, reading: Reading) -> bool:
    """Each hop needs a word: "Who manages Ann?" has too few for her manager's manager. Joins need none."""
    query = reading.query
    steps = [step for one in query.conditions for step in back(catalog.steps(query.type, one.path))]
    steps += (step for one in query.select for step in catalog.steps(query.type, one.path))
    hops = [step for step in steps if not step.column.type or step.column.target == step.column.type]
    returns = sum(step.backward and step.reversed in hops for step in hops)  # a "co-star" is there and back
    return len(hops) - returns > max(1, sum(bool(stem(word)) for word in outside_names(question, reading)))


def unused(question: Question, reading: Reading, said: str) -> list[Mention]:
    query, used = reading.query, [referent.mention for referent in reading.referents]
    ranks = {str(query.offset + 1), str(query.limit)} if query.limit else set()
    apart = (one for one in question.mentions if not any(map(one.overlaps, used)) and one.literal not in ranks)
    return [one for one in apart if not stems(f"{one.text} {one.literal}") & stems(said)]


def is_turned_round(catalog: Catalog, question: Question, reading: Reading) -> bool:
    """ "Who does Ann manage?" is not `manager` of Ann, nor is "Who owns Volta?" what Volta `owns`."""
    step, start = only_step(catalog, reading), reading.referents[:1]
    if reading.query.exists:
        step, start = _claimed_step(catalog, reading)
    if step is None:
        return False
    mention, name = start[0].mention, name_of(catalog, step)
    if (is_turned := _swaps_generations(question, reading, mention, name, step)) is not None:
        return is_turned
    own, lower = words(name).lower().split(), [word.text.lower() for word in question.words]
    places = [at for at, word in enumerate(lower) if stem(word) in stems(" ".join(own)) and lexicon.verb_forms(word)]
    places = [
        at
        for at in places
        if at in (mention.end, mention.start - 1, mention.start - 2) and not mention.start <= at < mention.end
    ]
    if (
        not places
        or lower[places[0] + 1 : mention.start] in (["do"], ["does"], ["did"])  # "What team did Ann ...?"
        or "by" in lower
        or "of" in lower
        or lower[0] not in ("who", "whom", "what", "do", "does", "did")
        or lower[1] in lexicon.BE
    ):
        return False
    is_verb = isinstance(relations.wording(name), relations.Verbal) and stem(own[0]) == stem(lower[places[0]])
    names_the_doer = own[-1] == "by" or (
        not is_verb and bool(re.search("(?:er|or)s?$", own[-1])) and own[-1] != lower[places[0]]
    )
    if not names_the_doer and not (is_verb and own[0] not in lexicon.BE):
        return False
    is_doer = places[0] == mention.end
    return is_doer != (step.backward == names_the_doer)


def is_unheard_of(catalog: Catalog, question: Question, reading: Reading) -> bool:
    """Of a yes or no: no word names its relation, and neither its subject nor the subject's peers have that."""
    step, start = _claimed_step(catalog, reading) if reading.query.exists else (None, ())
    if step is None or step.column.type or (subject := start[0].entity) is None:
        return False
    usual = peers.usual_steps(catalog, subject)
    is_named = stems(words(name_of(catalog, step))) & stems(question.text)
    return bool(usual) and not is_named and step.number not in {*usual, *peers.own_steps(catalog, subject)}


def guesses_a_direction(catalog: Catalog, question: Question, reading: Reading) -> bool:
    """Of a yes or no on two that may be alike: no word names its relation, and it has them in the other order.

    A fact that holds one way round would otherwise say yes to both "Is Ann Bo's pupil?" and "Is Bo Ann's pupil?".
    """
    step, start = _claimed_step(catalog, reading) if reading.query.exists else (None, ())
    ends = [one.entity for one in reading.referents if one.entity is not None]
    if step is None or step.column.type or len(ends) != 2 or symmetry.is_mutual(catalog, step):
        return False
    is_second = start[0].mention.start > min(one.mention.start for one in reading.referents)
    is_named = stems(words(name_of(catalog, step))) & stems(question.text)
    ours, theirs = ({one for one in peers.own_steps(catalog, end) if one % 2 == 0} for end in ends)
    are_unlike = ours and theirs and ours.isdisjoint(theirs)
    return is_second != step.backward and not are_unlike and not is_named


def _swaps_generations(question: Question, reading: Reading, start: Mention, name: str, step: Step) -> bool | None:
    """Whether it gives a parent for "Robert's children", or the like. None unless both speak of such kin."""
    before = " ".join(word.text.lower() for word in question.words[: start.start])
    after = " ".join(word.text.lower() for word in question.words[start.end :])
    owned = re.search(r"(\w+) of$", before) or re.match(r"['\u2019]s (\w+)(?![\w-])", after)
    owner = re.match(r"(?:the|an?) (\w+) of\b", after) if reading.query.exists else None
    own = words(name).lower().split()
    stored = next((_IS_ELDER[word] for word in map(lexicon.singular, own) if word in _IS_ELDER), None)
    asked = _IS_ELDER.get(lexicon.singular(match[1])) if (match := owner or owned) else None
    if stored is None or asked is None:
        return None
    leads_to_the_elder = stored == (step.backward == (own[-1] == "of"))
    return leads_to_the_elder != (asked != bool(owner))


def only_step(catalog: Catalog, reading: Reading) -> Step | None:
    """From its one name to its answer."""
    query = reading.query
    paths = [path for path in query.paths if path]
    if len(reading.referents) != 1 or len(paths) != 1 or len(paths[0]) != 1 or query.exists:
        return None
    [step] = catalog.steps(query.type, paths[0])
    return step if query.select[0].path else step.reversed


def _claimed_step(catalog: Catalog, reading: Reading) -> tuple[Step | None, tuple[Referent, ...]]:
    """Of a yes or no about two names: the step between them, and the one that it starts from."""
    conditions = sorted(reading.query.conditions, key=lambda one: len(one.path))
    if [len(one.path) for one in conditions] != [0, 1]:
        return None, ()
    start = tuple(one for one in reading.referents if one.value == conditions[0].value)
    return catalog.steps(reading.query.type, conditions[1].path)[0] if start else None, start


def outside_names(question: Question, reading: Reading) -> list[str]:
    used = [referent.mention for referent in reading.referents]
    return [word.text.lower() for at, word in enumerate(question.words) if not any(m.start <= at < m.end for m in used)]
