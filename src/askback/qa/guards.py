"""What keeps a reading from being sure, however likely the matcher finds it. It may still be offered."""

import re

from askback.english import lexicon, relations
from askback.qa import logic_words, peers, roles, scope, value_words
from askback.qa.assembly import Reading
from askback.qa.candidates import Candidate
from askback.qa.coverage import guesses_a_direction, is_turned_round, outside_names, unread, unused
from askback.qa.mentions import MEASURES, Mention, Question
from askback.qa.schema_linking import Item, is_large_graph, is_time
from askback.qa.words import stem, stems
from askback.query import Catalog, Field, Result, Step
from askback.query.wording import name_of, words

REJECTED = -1.0  # under this logit, the check does not vouch for the words that a small graph's reading leaves over

# Each asks for one of several things, where a relation holds the present one or them all.
_QUALIFIERS = lexicon.word_set("backup deputy ex first former future next original previous previously")
_TIMES = stems("second minute hour day week month")
_OF_RANK = lexicon.word_set("best common frequent last least many most popular recent top worst")
_OF_A_CELL = stems("blank empty entered filled given known listed missing null provided recorded registered set")
_LESSER = lexicon.word_set("acting backup deputy former previous vice")
_OF_ONE_SEX = lexicon.word_set("brother daughter father mother sister son")


def is_barred(question: Question, one: Candidate) -> bool:
    if one.result is None:
        return one.overlooked > 0
    catalog, reading, said = one.result.filter.catalog, one.reading, one.text
    is_rejected = one.checked < REJECTED and not reading.query.type and not is_large_graph(catalog)
    return (
        bool(one.left_out)
        or (one.checked < 0 and reading.query.exists and not reading.query.type and one.has_values)  # a doubtful yes
        or (is_rejected and bool(unread(question, reading, said)))
        or _falls_short(catalog, question, reading, said, len(one.result.values))
        or bool(value_words.dropped(catalog, question, reading, said))
        or roles.passes_over_one(catalog, question, reading)
        or logic_words.drops_a_comparison(question, reading)
        or logic_words.drops_a_connective(question, reading, said)
        or logic_words.changes_negation(question, reading)
        or scope.is_doubtful(catalog, question, reading.query)
        or _hides_a_table(catalog, reading, one.result)
        or _ranks_idly(question, one.result)
    )


def _ranks_idly(question: Question, result: Result) -> bool:
    """The "highest" of some words is not the last in the alphabet, and one named row has no best."""
    query = result.filter.query
    is_of_one = query.group_by is None and [one.path for one in query.conditions if one.op == "="] == [()]
    by_spelling = result.is_alphabetical and not re.search(r"alphabet|\b(?:first|last)\b", question.text.lower())
    return bool(query.order_by and query.limit) and (by_spelling or (is_of_one and bool(query.type)))


def _falls_short(catalog: Catalog, question: Question, reading: Reading, said: str, values: int) -> bool:
    """Whether it passes over a number, a date, a proper name or a qualifier, or has the wrong tense or direction."""
    left = {word for word in outside_names(question, reading) if stem(word) not in stems(said)}
    left -= {"next"} if "next to" in question.text.lower() else set()
    passed_over = (one for one in unused(question, reading, said) if not _counts_them(question, one, values))
    return (
        any(_matters(question, mention) for mention in passed_over)
        or (
            not reading.query.order_by
            and not reading.query.select[1:]
            and bool(left & _QUALIFIERS)
            and "name" not in question.text
        )
        or (values > 1 and len(left & _OF_ONE_SEX) == 1)
        or any(word.startswith("grand") for word in left)
        or any(_is_of_another_unit(one.mention, said) for one in reading.referents)
        or logic_words.swaps_ends(question.text, said)
        or _says_more(question, reading, said)
        or _counts_all_but_one(catalog, question, reading)
        or _counts_another_table(catalog, question, reading)
        or _guesses_a_measure(catalog, question, reading, said)
        or _guesses_a_test(catalog, question, reading, said)
        or _spreads_over_rows(catalog, reading)
        or _is_not_the_latest(catalog, question, reading, said)
        or _takes_an_age_for_a_year(catalog, reading)
        or _is_any_place(catalog, question, reading, said)
        or is_turned_round(catalog, question, reading)
        or guesses_a_direction(catalog, question, reading)
        or _is_past_for_present(catalog, question, reading)
    )


def _is_of_another_unit(mention: Mention, said: str) -> bool:
    """A column of bare numbers does not say whether they are miles or kilometres."""
    is_a_measure = lexicon.singular(mention.unit) in MEASURES or bool(mention.unit and stems(said) & _TIMES)
    return is_a_measure and stem(mention.unit) not in stems(said)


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
    """ "How many products come from Japanese suppliers?" does not count the suppliers, nor goals the games."""
    query, match = reading.query, re.search(r"\bhow many (\w+)", question.text.lower())
    if not match or not query.type or query.select != (Field((), "count"),):
        return False
    asked, own = stems(match[1]), stems(words(query.type))
    linked_to = {column.target for column in catalog.columns(query.type)}
    others = [stems(words(table)) for table in set(catalog.tables()) - linked_to]
    figures = (
        stems(words(one.heading)) for one in catalog.columns(query.type) if one.kind == "number" and not one.target
    )
    is_a_figure = bool(asked) and any(asked <= heading and "id" not in heading for heading in figures)
    return (asked in others or is_a_figure) and not asked & own


def _guesses_a_measure(catalog: Catalog, question: Question, reading: Reading, said: str) -> bool:
    """ "Who is under 30?" has no word for what is compared. It can only be an age, or the table's one number."""
    query = reading.query
    compared = (one for one in query.conditions if one.op[0] in "<>" and not isinstance(one.value, Field))
    bounded = {one.path for one in compared if one.path and not one.aggregate}
    if not query.type or len(bounded) != 1 or unread(question, reading, said):
        return False
    column = catalog.steps(query.type, *bounded)[-1].column
    others = [one for one in catalog.columns(column.type) if one.kind in ("number", "amount") and one.role == "value"]
    is_named = stems(words(column.heading)) & stems(f"{question.text} age")
    has_a_unit = any(
        one.mention.unit or not one.mention.literal.isdecimal() for one in reading.referents if one.mention.is_literal
    )
    return column.kind == "number" and not (is_named or has_a_unit) and sum(not one.target for one in others) > 1


def _spreads_over_rows(catalog: Catalog, reading: Reading) -> bool:
    """A pupil with a mark over 80 and a mark in maths may not have both in one row."""
    query = reading.query
    paths = {one.path for one in query.conditions if query.type and one.path[1:] and not one.aggregate}
    firsts = [path[0] for path in paths if catalog.steps(query.type, path)[0].backward]
    return len(set(firsts)) < len(firsts)


def _guesses_a_test(catalog: Catalog, question: Question, reading: Reading, said: str) -> bool:
    """That Atlas has a deadline does not say that it is finished, nor that the deadline has passed."""
    query, asked = reading.query, stems(question.text)
    paths = (one.path for one in query.conditions if query.type and one.op in ("present", "missing") and one.path)
    columns = (catalog.steps(query.type, path)[-1].column for path in paths)
    plain = [stems(words(one.heading)) for one in columns if one.kind != "flag" and not one.target]
    passed_over = unread(question, reading, said) - _OF_A_CELL
    left = [word for word in outside_names(question, reading) if stem(word) in passed_over]
    says_more = any(word.endswith("ed") or _is_a_state(word) for word in left)
    return any(says_more or not any(w[:4] == own[:4] or own in w for w in asked for own in one) for one in plain)


def _is_not_the_latest(catalog: Catalog, question: Question, reading: Reading, said: str) -> bool:
    """The last donation is not the largest."""
    query = reading.query
    if not query.type or not {"last", "latest"} & unread(question, reading, said) or "name" in question.text.lower():
        return False
    ends = [one for one in (*query.select, query.order_by) if one and (one is query.order_by or one.aggregate == "max")]
    columns = [catalog.steps(query.type, one.path)[-1].column for one in ends if one.path]
    return not any(column.role == "key" or is_time(catalog, Item(column.type, column)) for column in columns)


def _takes_an_age_for_a_year(catalog: Catalog, reading: Reading) -> bool:
    query = reading.query
    small = (
        one for one in query.conditions if one.path and re.fullmatch(r"\d\d?", str(one.value)) and not one.aggregate
    )
    columns = (
        catalog.steps(query.type, one.path)[-1].column for one in small if one.op[0] in "<>" and one.value != "0"
    )
    return any(column.type and is_time(catalog, Item(column.type, column)) for column in columns)


def _hides_a_table(catalog: Catalog, reading: Reading, result: Result) -> bool:
    """That Bo was said to work in Sales does not make him the only one of the staff there."""
    if reading.query.type or reading.query.exists or not result.values or (row := result.values[0].entity) is None:
        return False
    columns = (one for table in catalog.tables() if catalog.is_member(row, table) for one in catalog.columns(table))
    held = {Step(one, True).number for one in columns if one.spec and one.relation is not None and not one.target}
    followed = {step.number for path in reading.query.paths for step in catalog.steps(None, path)}
    named = (one.entity for one in reading.referents if one.entity is not None)
    return any(held & peers.own_steps(catalog, entity) for entity in named) and not any(n | 1 in held for n in followed)


def _is_a_state(word: str) -> bool:
    is_graded = word in _OF_RANK or word.endswith(("er", "est", "ed", "ing"))
    return lexicon.is_adjective(word) and not is_graded and not lexicon.is_countable(word)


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
    names = (name_of(catalog, step) for step in steps)
    verbs = [words(name).lower().split() for name in names if isinstance(relations.wording(name), relations.Verbal)]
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


def _counts_them(question: Question, mention: Mention, values: int) -> bool:
    """ "Which three countries border it?" is accounted for by an answer of three."""
    before = " ".join(word.text.lower() for word in question.words[: mention.start])
    is_asked_for = re.fullmatch(r"(?:what|which|who|name|list)(?: are| were)?(?: the)?", before)
    return mention.sort == "number" and mention.literal == str(values) and bool(is_asked_for)


def _matters(question: Question, mention: Mention) -> bool:
    if mention.is_literal:
        return mention.text.lower() not in ("one", "once", "today")
    return mention.weight >= 0.9 and mention.start > 0 and mention.text.istitle() and not question.text.istitle()
