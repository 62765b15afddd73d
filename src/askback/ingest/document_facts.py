"""The few sentences of a document that surely state a fact. Whatever is passed over is still found and quoted.

Parsing is slow, so most sentences are turned away by their words alone, before `sureness` judges a reading.
"""

import re
from collections.abc import Iterator

from askback.english import lexicon
from askback.english.lexicon import word_set
from askback.formats.documents import Passage, sentences
from askback.ingest.prose import Prose
from askback.ingest.remarks import Remark
from askback.ingest.sureness import is_sure, may_be_a_noun
from askback.values import Speaker

MOST_WORDS = 16

_PLAIN = re.compile(r"(?:[\w\u0300-\u036f'\u2019&@%$\u00a3\u20ac -]|[.,:](?=\w)|, (?=[A-Z]|and [A-Z]))+\.?")
_MARKUP = re.compile(r"\b_|_\b")  # in a text file, an emphasis or a link that no reader has taken out
_NOTE = re.compile(r"(?:[^\W_]|['\u2019, -])+ [^\W_a-z]\w*")  # with no full stop, anything else is a title or a listing
_PERSONAL = word_set("he him his she her")
_FIRST_PERSON = word_set("i my")
# A sentence with one of these leans on its writer, its reader or its neighbours, or has a clause inside it.
_DEPENDENT = lexicon.PRONOUNS | lexicon.POSSESSIVES | lexicon.MODALS | lexicon.QUESTION_WORDS | lexicon.CONJUNCTIONS
_DEPENDENT |= word_set(
    "above another below else following former here latter other others same such than then there too"
)
_DEPENDENT -= _PERSONAL | {"and"}
# All that `is_sure` accepts ends in a name or a number, says what something is, is very short, or ends a fact.
_PROMISING = re.compile(
    r".*(?: [^\W_a-z]\S*|@\S+|(?: (?:is|was)(?: \w+)? an?| no longer| stopped) .*)|(?:\S+ ){2,4}\S+"
)


def sure_remarks(prose: Prose, passage: Passage) -> list[Remark]:
    speaker = Speaker(passage.speaker) if passage.speaker else None
    runs = (run for paragraph in passage.prose for run in _worth_parsing(paragraph, is_spoken=bool(speaker)))
    promising = (run for run in runs if any(map(_PROMISING.fullmatch, sentences.split(run))))
    return [one for run in promising for one in prose.read([(0, run)], speaker, at=passage.at) if is_sure(one)]


def _worth_parsing(paragraph: str, *, is_spoken: bool) -> Iterator[str]:
    """Each plain sentence that opens with a name, with those after it that say "he" or "she"."""
    run: list[str] = []
    for sentence in sentences.split(paragraph):
        words = re.findall(r"\w+", sentence.lower()) if sentence.count(" ") < MOST_WORDS else []
        dependent = _DEPENDENT - _FIRST_PERSON if is_spoken else _DEPENDENT
        is_plain = bool(words) and dependent.isdisjoint(words) and bool(_PLAIN.fullmatch(sentence))
        is_plain = is_plain and not _MARKUP.search(sentence)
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
    is_verb = "singular" in lexicon.verb_forms(rest[0]) and not may_be_a_noun(rest[0])
    return is_verb and bare != "the" and rest[-1][0].isupper()
