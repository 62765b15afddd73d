"""The few sentences of a document that surely state a fact: a name, a verb, and a value or two.

The bar is higher than for what someone tells askback, since orders, titles and fragments parse as statements, and a
document's sentences lean on those around them. So a reading must pass two tests. It spells the sentence out again,
word for word and in good grammar; and each of its parts means the same when it is taken out of the document. Whatever
is passed over is still found and quoted.
"""

import re
from collections.abc import Iterator, Sequence

from askback.english import lexicon
from askback.english.clause import Clause, Role
from askback.english.facts import spoken
from askback.english.lexicon import word_set
from askback.english.times import is_time
from askback.formats.documents import Passage, sentences
from askback.ingest.prose import Prose
from askback.ingest.remarks import Remark
from askback.values import Speaker

MOST_WORDS, KIND_WORDS = 16, 5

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
_CIRCUMSTANCES = word_set("in at on as from to since until")
_LEFT_OUT = word_set("also now still")  # a fact says as much without them
_RELATIVE = word_set("additional different further less many more most much new next old previous several similar")
_CODE = re.compile(r"\S+@\S+|\d[\d -]*")  # an address or a number
_YEAR = re.compile(r"\b\d{4}\b")
_PART_OF_THE_DOCUMENT = re.compile(r"(\w+) (?:[A-Z]|[A-Z]?[\d.-]+)")  # "Appendix B", "Table F.4"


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
    clauses, words = remark.clauses, [word for word in _words(remark.wording) if word not in _LEFT_OUT]
    if len(clauses) > 1 and not _is_a_list(clauses):
        return False
    is_whole = remark.typed.endswith(".") or _is_a_name(words[-1]) or _is_sentence_case(words)
    return (
        bool(clauses) and is_whole and all(_spells(one, words, len(clauses)) and _stands_alone(one) for one in clauses)
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,]+", text.removesuffix("."))


def _is_sentence_case(words: list[str]) -> bool:
    """A line with no full stop may be a note, or else a title or the start of a sentence."""
    return len(words) <= 4 and words[-1].islower() and lexicon.is_noun(words[-1])


def _is_a_list(clauses: Sequence[Clause]) -> bool:
    """Only bare names are surely one: not "a cache and branch profiler", nor "the Fish and Wildlife Service"."""
    names = [role.text for clause in clauses for role in clause.roles]
    is_one_statement = len({clause.predicate for clause in clauses}) == 1
    return is_one_statement and all(_is_a_name(name) and name.split()[0].lower() != "the" for name in names)


def _spells(clause: Clause, words: list[str], among: int) -> bool:
    """Whether the sentence has the clause's subject, then its verb in a form that agrees, then the rest."""
    if _is_an_ending(clause):
        return words[: len(subject := _words(clause.roles[0].text))] == subject
    if clause.attribute:  # "Paris is the capital of France" may be put in any of three orders
        return "is" in words
    said, rest = _words(" ".join([clause.roles[0].text, clause.predicate, *map(spoken, clause.roles[1:])])), iter(words)
    return clause.holds and (said == words or (among > 1 and all(word in rest for word in said)))


def _stands_alone(clause: Clause) -> bool:
    """An event may have only names and dates, since its other nouns are its story's. A state may have a kind."""
    subject, *values = clause.roles
    verb, *particulars = clause.predicate.split()
    if _is_an_ending(clause):
        return _is_a_name(subject.text) and len(values) == 1 and (_is_definite(values[0]) or _is_a_kind(values[0]))
    if clause.attribute:
        is_a_value = _is_a_name(subject.text) or bool(_CODE.fullmatch(subject.text))
        return is_a_value and len(values) == 1 and _is_a_name(values[0].text) and _RELATIVE.isdisjoint(particulars)
    if not 0 < len(values) <= 2 or not _is_plain_verb(verb, particulars) or not _is_a_name(subject.text):
        return False
    if any(role.marker not in _CIRCUMSTANCES or not _is_definite(role) for role in values[1:]):
        return False
    # Any word has a capital at the start of a sentence, so "Care" may be no name, and "Mark" is shown one by its verb.
    if lexicon.is_known(subject.text.lower()) and not subject.text.isupper():
        return not clause.passive and not clause.lemma.startswith("be") and all(map(_is_definite, values))
    is_present = "singular" in lexicon.verb_forms(verb) and not (verb == "has" and particulars)
    is_a_state = (is_present or verb == "was") and not clause.passive
    return _is_definite(values[0]) or (is_a_state and len(values) == 1 and _is_a_kind(values[0]))


def _is_an_ending(clause: Clause) -> bool:
    return clause.change == "no longer" or (clause.lemma == "stop" and clause.holds)


def _is_plain_verb(verb: str, particulars: list[str]) -> bool:
    """It has a tense, and no "usually", "meant to" or "is doing". In a fragment, a noun is taken for the verb."""
    forms = lexicon.verb_forms(verb)
    is_past = "past" in forms and forms.get("base") != forms["past"]  # "set" and "output" show no tense
    is_finite = verb in lexicon.FINITE_AUXILIARIES or "singular" in forms or is_past
    is_qualified = any(word.endswith("ly") and lexicon.is_adverb(word) for word in particulars) or "to" in particulars
    is_going_on = bool(particulars) and "gerund" in lexicon.verb_forms(particulars[0])
    return is_finite and not is_qualified and not is_going_on and _RELATIVE.isdisjoint(particulars)


def _is_definite(value: Role) -> bool:
    """A name, or a date with its year."""
    return bool(_YEAR.search(value.text)) if is_time(value.text) else _is_a_name(value.text) and bool(value.marker)


def _is_a_name(text: str) -> bool:
    """ "The Rhine" is one, but "the Army" is whichever was last spoken of."""
    words = [word for word in text.split() if word.lower() not in _WITHIN_A_NAME]
    if len(text) < 2 or not words or not words[0][0].isupper() or any(word[0].islower() for word in words):
        return False
    label = _PART_OF_THE_DOCUMENT.fullmatch(text)
    common = label[1] if label else words[0] if len(words) == 1 and text.lower().startswith("the ") else ""
    return not lexicon.is_noun(common.lower())


def _is_a_kind(value: Role) -> bool:
    """ "a heap profiler" and "cider" are, but not "the default tool" or "a more general system"."""
    words = value.text.split()
    words = words[words[0] in ("a", "an") :]
    if not value.marker or not 0 < len(words) <= KIND_WORDS:
        return False
    is_a_noun = lexicon.is_noun(words[-1]) or not lexicon.is_known(words[-1].lower())
    return is_a_noun and (lexicon.SMALL_WORDS | _RELATIVE).isdisjoint(words)
