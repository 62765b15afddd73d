"""A question about a relation or a thing that the graph lacks, as the triple that a statement would store."""

import re
from collections.abc import Callable
from dataclasses import replace

from askback.english.facts import facts_of
from askback.english.lexicon import FUNCTION_WORDS, QUESTION_WORDS, verb_forms
from askback.english.parsing import parse
from askback.qa.context import Choice
from askback.qa.grammar.linking.scope import Scope
from askback.qa.grammar.reading import Reading
from askback.qa.grammar.solving import hops
from askback.qa.grammar.vocabulary import senses
from askback.qa.grammar.vocabulary.titles import Closeness, phrases_of
from askback.values import Pattern

MOST_WORDS, FEWER_WORDS = 24, 6  # a longer question is more than one triple


def read(scope: Scope, text: str, is_name: Callable[[str], bool]) -> Reading | Choice | None:
    if len(text.split()) > (FEWER_WORDS if scope.is_vast else MOST_WORDS):
        return None
    clauses = [clause for sentence in parse(text, names=is_name) for clause in sentence.clauses]
    if len(clauses) != 1 or clauses[0].modality not in ("asked", "asserted"):
        return None
    clause, blank = clauses[0], clauses[0].blank
    patterns = facts_of(replace(clause, holds=True))
    if len(patterns) != 1 or (blank and (not clause.holds or blank.asks in ("how many", "whose") or " " in blank.text)):
        return None
    subject, words, object = patterns[0]
    if blank is None and (scope.is_vast or text.split()[0].lower() in QUESTION_WORDS):
        return None
    said = [*patterns[0], blank.text, blank.asks] if blank else patterns[0]
    if not _stems(text) <= _stems(" ".join(filter(None, said))):
        return None  # the triple leaves something out
    keys = {}
    for mention in filter(None, (subject, object)):
        first, _, rest = mention.partition(" ")
        if "base" in verb_forms(first) and rest.istitle() and is_name(rest):
            return None  # the parser took a verb for a noun: "border France"
        referent = scope.entities.referent(scope.view, mention, scope.context)
        is_sure = len(referent.ids) == 1 and referent.certainty != "possible"
        if len(referent.ids) > 1 and referent.certainty == "named":
            return scope.entities.choice(scope.view, referent, referent.ids)
        keys[mention] = scope.key(referent.ids[0]) if is_sure else mention
    pattern = _with_relation(scope, Pattern(keys.get(subject or ""), words, keys.get(object or "")))
    if blank and next(phrases_of(words or ""))[0].is_copula:
        return None  # the grammar reads "What is X?" when X is known
    if blank and (blank.text or blank.asks in ("when", "where")) and _has_answers(scope, pattern):
        return None  # the grammar could not show that they are of the kind asked for
    return Reading(pattern, keys, not clause.holds and not re.match(r"\w+n['\u2019]t\b", text))


def _stems(text: str) -> set[str]:
    words = re.findall(r"\w+", re.sub(r"n?['\u2019](?:s|t|re)\b", "", text.lower()))
    return {senses.stem(word) for word in words if word not in FUNCTION_WORDS or word in ("and", "or")}


def _with_relation(scope: Scope, pattern: Pattern) -> Pattern:
    phrase = next(phrases_of(pattern.relation or ""))[0]
    steps = {match.step for match in hops.candidates(scope, phrase) if match.closeness == Closeness.SAME}
    if len(steps) != 1:
        return pattern
    relation, backward = divmod(steps.pop(), 2)
    ends = (pattern.object, pattern.subject) if backward else (pattern.subject, pattern.object)
    return Pattern(ends[0], scope.view.graph.relations.key(relation), ends[1])


def _has_answers(scope: Scope, pattern: Pattern) -> bool:
    ids = scope.view.ids(pattern)
    return ids is not None and len(scope.view.match(*ids)) > 0
