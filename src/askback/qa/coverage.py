"""What a reading leaves out of its question, or gets the wrong way round. A word that is not accounted for matters."""

import re

from askback.english import lexicon, relations
from askback.qa import schema_linking
from askback.qa.assembly import Reading, Referent
from askback.qa.mentions import MEASURES, Mention, Question
from askback.qa.schema_linking import Linked
from askback.qa.words import stem, stems
from askback.query import Catalog, Field, Step
from askback.query.chains import back
from askback.query.wording import name_of, words

# Each asks for one of several things, where a relation holds the present one or them all.
_QUALIFIERS = lexicon.word_set("backup deputy ex first former future next original originally previous previously")
_IDLE = stems("again currently now please still")
_ID = stems("id")
_LESSER = lexicon.word_set("acting backup deputy former previous vice")
_OF_ONE_SEX = lexicon.word_set("brother daughter father mother sister son")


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


def bars_certainty(catalog: Catalog, question: Question, reading: Reading, said: str, values: int) -> bool:
    """Whether it passes over a number, a date, a proper name or a qualifier, or has the wrong tense or direction."""
    left = {word for word in outside_names(question, reading) if stem(word) not in stems(said)}
    return (
        any(_matters(question, mention) for mention in unused(question, reading, said))
        or (
            not reading.query.order_by
            and not reading.query.select[1:]
            and bool(left & _QUALIFIERS)
            and "name" not in question.text
        )
        or (values > 1 and bool(left & _OF_ONE_SEX))
        or any(word.startswith("grand") for word in left)
        or any(_is_of_another_unit(one.mention, said) for one in reading.referents)
        or _swaps_ends(question.text.lower(), said.lower())
        or _says_more(question, reading, said)
        or _counts_all_but_one(catalog, question, reading)
        or _counts_another_table(catalog, question, reading)
        or _drops_a_conjunct(question, reading, said)
        or _guesses_a_measure(catalog, question, reading, said)
        or _is_any_place(catalog, question, reading, said)
        or is_turned_round(catalog, question, reading)
        or _is_past_for_present(catalog, question, reading)
    )


def is_turned_round(catalog: Catalog, question: Question, reading: Reading) -> bool:
    """ "Who does Ann manage?" is not `manager` of Ann, nor is "Who owns Volta?" what Volta `owns`."""
    step, start = only_step(catalog, reading), reading.referents[:1]
    if reading.query.exists:
        step, start = _claimed_step(catalog, reading)
    if step is None:
        return False
    mention, name = start[0].mention, name_of(catalog, step)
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


def _is_of_another_unit(mention: Mention, said: str) -> bool:
    """A column of bare numbers does not say whether they are miles or kilometres."""
    return lexicon.singular(mention.unit) in MEASURES and stem(mention.unit) not in stems(said)


def _swaps_ends(asked: str, said: str) -> bool:
    """From Rome to Oslo is not from Oslo to Rome."""
    ours, theirs = (set(re.findall(r"\b(from|to) (?:the )?(\w+)", text)) for text in (asked, said))
    return any(("to" if end == "from" else "from", word) in theirs for end, word in ours - theirs)


def _says_more(question: Question, reading: Reading, said: str) -> bool:
    """Whether it is of the deputy head where the head was asked for."""
    asked = stems(question.text)
    names = " ".join(referent.value for referent in reading.referents).lower()
    extra = {word for word in re.findall(r"[a-z]+", said.lower()) if stem(word) not in asked and word not in names}
    return bool(extra & _LESSER)


def _counts_all_but_one(catalog: Catalog, question: Question, reading: Reading) -> bool:
    """A path never returns to its start. But Jaws is one of the films that the director of Jaws made."""
    query = reading.query
    ways = (catalog.steps(query.type, one.path) for one in query.conditions)
    returns = any(way[1:] and way[0] == way[1].reversed for way in ways)
    wants_others = not {"other", "else", "same", "share", "shares"}.isdisjoint(outside_names(question, reading))
    return returns and bool(query.select[0].aggregate) and not wants_others


def _counts_another_table(catalog: Catalog, question: Question, reading: Reading) -> bool:
    """ "How many products come from Japanese suppliers?" does not count the suppliers."""
    query, match = reading.query, re.search(r"\bhow many (\w+)", question.text.lower())
    if not match or not query.type or query.select != (Field((), "count"),):
        return False
    asked, own = stems(match[1]), stems(words(query.type))
    linked_to = {column.target for column in catalog.columns(query.type)}
    return any(asked == stems(words(table)) for table in set(catalog.tables()) - linked_to) and not asked & own


def _drops_a_conjunct(question: Question, reading: Reading, said: str) -> bool:
    """ "Who plays the cello and was born in Lyon?" has two conditions, or two fields."""
    query = reading.query
    is_single = len(query.conditions) <= 1 and len(query.select) == 1 and query.group_by is None and not query.order_by
    return is_single and "and" in outside_names(question, reading) and "and" not in said.split()


def _guesses_a_measure(catalog: Catalog, question: Question, reading: Reading, said: str) -> bool:
    """ "Who is under 30?" has no word for what is compared. It can only be an age, or the table's one number."""
    query = reading.query
    bounded = {one.path for one in query.conditions if one.op[0] in "<>" and not one.aggregate and one.path}
    if not query.type or len(bounded) != 1 or unread(question, reading, said):
        return False
    column = catalog.steps(query.type, *bounded)[-1].column
    others = [one for one in catalog.columns(column.type) if one.kind in ("number", "amount") and one.role == "value"]
    is_named = stems(words(column.heading)) & stems(f"{question.text} age")
    has_a_unit = any(
        one.mention.unit or not one.mention.literal.isdecimal() for one in reading.referents if one.mention.is_literal
    )
    return column.kind == "number" and not (is_named or has_a_unit) and sum(not one.target for one in others) > 1


def _is_any_place(catalog: Catalog, question: Question, reading: Reading, said: str) -> bool:
    """That Dee's `city` is Cork does not say whether she works there, or lives there."""
    query, left = reading.query, unread(question, reading, said)
    last = [words(name_of(catalog, catalog.steps(query.type, path)[-1])).lower() for path in query.paths if path]
    is_bare = query.exists and any(name in lexicon.PLACE_NOUNS for name in last)
    return is_bare and question.words[0].text.lower() in ("do", "does", "did") and bool(left)


def _is_past_for_present(catalog: Catalog, question: Question, reading: Reading) -> bool:
    """That Priya `worked at` Orbit does not say where she works."""
    steps = (
        [step for path in reading.query.paths for step in catalog.steps(None, path)] if not reading.query.type else []
    )
    verbs = [words(name_of(catalog, step)).lower().split() for step in steps]
    asks = re.match(r"(?:\w+ ){0,2}?(does|do|is|are)\b(?!.* (?:by|of)\b)", question.text.lower())
    bases = {word.text.lower() for word in question.words}
    is_same_verb = (
        verb == ["was"]
        or (
            "past" in (forms := lexicon.verb_forms(verb[0])) and verb[-1] != "by" and forms["past"] in bases - {verb[0]}
        )
        for verb in verbs
    )
    return bool(asks) and any(is_same_verb)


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


def _matters(question: Question, mention: Mention) -> bool:
    if mention.is_literal:
        return mention.text.lower() not in ("one", "once", "today")
    return mention.weight >= 0.9 and mention.start > 0 and mention.text.istitle() and not question.text.istitle()


def outside_names(question: Question, reading: Reading) -> list[str]:
    used = [referent.mention for referent in reading.referents]
    return [word.text.lower() for at, word in enumerate(question.words) if not any(m.start <= at < m.end for m in used)]
