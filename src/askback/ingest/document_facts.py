"""The few sentences of a document that surely state a fact: a name, a verb, and a value or two.

The bar is higher than for what someone tells askback. A document's sentences lean on those around them ("the rule",
"the price"), and orders and fragments parse as statements. Whatever is passed over is still found and quoted.
"""

import re
from collections.abc import Iterator

from askback.english import lexicon
from askback.english.clause import Clause, Role
from askback.english.lexicon import word_set
from askback.english.times import is_time
from askback.formats.documents import Passage, sentences
from askback.ingest.prose import Prose
from askback.ingest.remarks import Remark
from askback.values import Speaker

MOST_WORDS, VALUE_WORDS = 16, 6

_PLAIN = re.compile(r"(?:[\w'\u2019&@%$\u00a3\u20ac -]|[.,:](?=\w)|, (?=[A-Z]|and [A-Z]))+\.?")
_NOTE = re.compile(r"(?:[^\W_]|['\u2019, -])+")  # with no full stop, anything else is a row of a listing
_PERSONAL = word_set("he him his she her")
_FIRST_PERSON = word_set("i my")
# A sentence with one of these leans on its writer, its reader or its neighbours, or has a clause inside it.
_DEPENDENT = lexicon.PRONOUNS | lexicon.POSSESSIVES | lexicon.MODALS | lexicon.QUESTION_WORDS | lexicon.CONJUNCTIONS
_DEPENDENT |= word_set(
    "above another below else following former here latter other others same such than then there too"
)
_DEPENDENT -= _PERSONAL | {"and"}
_WITHIN_A_NAME = word_set("the of and de da van von")
_VERBS = lexicon.INTRANSITIVE | lexicon.MOSTLY_VERBS
_CONNECTIVES = word_set("also hence however instead otherwise so therefore thus")
_CIRCUMSTANCES = word_set("in at on as from to since until")


def sure_remarks(prose: Prose, passage: Passage) -> list[Remark]:
    speaker = Speaker(passage.speaker) if passage.speaker else None
    runs = (run for paragraph in passage.prose for run in _worth_parsing(paragraph, is_spoken=bool(speaker)))
    return [remark for run in runs for remark in prose.read([(0, run)], speaker, at=passage.at) if _is_sure(remark)]


def _worth_parsing(paragraph: str, *, is_spoken: bool) -> Iterator[str]:
    """Each plain sentence that opens with a name, with those after it that say "he" or "she"."""
    run: list[str] = []
    for sentence in sentences.split(paragraph):
        words = re.findall(r"\w+", sentence.lower()) if sentence.count(" ") < MOST_WORDS else []
        dependent = _DEPENDENT - _FIRST_PERSON if is_spoken else _DEPENDENT
        is_plain = bool(words) and dependent.isdisjoint(words) and bool(_PLAIN.fullmatch(sentence))
        is_plain = is_plain and (sentence.endswith(".") or bool(_NOTE.fullmatch(sentence)))
        goes_on = not _PERSONAL.isdisjoint(words)
        if run and not (is_plain and goes_on):
            yield " ".join(run)
            run = []
        if is_plain and (run or (not goes_on and (words[0] in _FIRST_PERSON or _opens_with_a_name(sentence)))):
            run.append(sentence)
    if run:
        yield " ".join(run)


def _opens_with_a_name(sentence: str) -> bool:
    """Any sentence opens with a capital. "Mark lives in Oslo" passes, but not "Mark invoices as Paid"."""
    first, *rest = sentence.split()
    bare = re.sub(r"['\u2019]s$", "", first).lower()
    if not rest or not first[0].isupper() or bare in lexicon.SMALL_WORDS - {"the"}:
        return False
    if bare.endswith("ly") and lexicon.is_adjective(bare.removesuffix("ly").removesuffix("al")):  # "Currently used in"
        return False
    if rest[0][0].isupper() or (len(first) > 1 and first.isupper()) or not all(map(lexicon.is_known, bare.split("-"))):
        return True
    forms = lexicon.verb_forms(rest[0])
    is_verb = "singular" in forms and (not lexicon.is_noun(rest[0]) or forms["singular"] in _VERBS)
    return is_verb and bare != "the" and rest[-1][0].isupper()


def _is_sure(remark: Remark) -> bool:
    if remark.choice or remark.pronoun:
        return False
    if remark.details.aliases:
        words = remark.wording.removesuffix(".")
        ends = (words.startswith(name) and words.endswith(alias) for name, alias in remark.details.aliases)
        return all(ends) and all(_is_a_name(alias) for _, alias in remark.details.aliases)
    # Only a list of names is surely a list: not "a cache and branch profiler", nor "plays cello and Ben drums".
    roles = (role.text for clause in remark.clauses for role in clause.roles)
    is_clear = len(remark.clauses) == 1 or (bool(remark.clauses) and all(map(_is_a_name, roles)))
    has_preamble = remark.typed.partition(" ")[0].lower().rstrip(",") in _CONNECTIVES
    return is_clear and not has_preamble and all(map(_is_simple, remark.clauses))


def _is_simple(clause: Clause) -> bool:
    subject, *values = clause.roles
    if not 0 < len(values) <= 2 or not _is_plain_verb(clause.predicate):
        return False
    is_attribute = bool(clause.attribute) and _is_short(subject) and _is_a_name(values[0].text)
    further = (role.marker in _CIRCUMSTANCES and (_is_a_name(role.text) or is_time(role.text)) for role in values[1:])
    return (is_attribute or _is_a_name(subject.text)) and all(map(_is_short, values)) and all(further)


def _is_plain_verb(predicate: str) -> bool:
    """A verb with a tense, and no "usually" or "meant to". In a fragment, the parser takes a noun for the verb."""
    first, *_ = words = predicate.split()
    is_finite = first in lexicon.FINITE_AUXILIARIES or bool(lexicon.verb_forms(first).keys() & {"singular", "past"})
    is_qualified = any(word.endswith("ly") and lexicon.is_adverb(word) for word in words) or "to" in words[:-1]
    return is_finite and not is_qualified


def _is_a_name(text: str) -> bool:
    words = [word for word in text.split() if word.lower() not in _WITHIN_A_NAME]
    return len(text) > 1 and bool(words) and all(word[0].isupper() for word in words)


def _is_short(value: Role) -> bool:
    """A name, or a few words with no clause among them."""
    words = value.text.split()
    is_loose = (not value.marker and not is_time(value.text)) or words[-1] in lexicon.FUNCTION_WORDS
    return _is_a_name(value.text) or (len(words) <= VALUE_WORDS and {"to", "and"}.isdisjoint(words) and not is_loose)
