"""Cuts text into sentences of words. Only spaces and outer punctuation cut, so `AC/DC` and `C++` stay whole."""

import re
import unicodedata
from collections.abc import Iterator

from askback.english import lexicon
from askback.english.lexicon import FINITE_AUXILIARIES, FUNCTION_WORDS, QUESTION_WORDS, word_set
from askback.english.syntax.words import Word, Words, text_of

APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
_OPENERS = "([{\"'\N{LEFT DOUBLE QUOTATION MARK}\N{LEFT SINGLE QUOTATION MARK}"
_CLOSERS = ')]}"\N{RIGHT DOUBLE QUOTATION MARK}' + APOSTROPHES
_ENDS = ".?!\N{HORIZONTAL ELLIPSIS}"
_TRAILING = {*_CLOSERS, *_ENDS, "''", ","} - {'"'}
_TITLES = word_set("capt col dr gen gov hon lt mr mrs ms mt pres prof rep rev sen sgt st vs v approx ca cf e.g i.e")
_ABBREVIATIONS = word_set("apr aug ave bros co corp dec dept etc feb ft inc jan jr ltd nov oct ph.d sep sept sr vol")
_DOTTED = re.compile(r"(?:[^\W\d]\.){2,}")
_CLITIC = re.compile(rf"(?<=\w)(?:n[{APOSTROPHES}]t|[{APOSTROPHES}](?:s|re|ve|ll|d|m))$|(?<=^can)not$", re.IGNORECASE)
_BARE_CONTRACTION = re.compile(
    r"(?:(?:does|did|do|is|are|was|were|has|have|could|would|should)(?=nt$)|ca(?=nt$)|(?:what|where)(?=s$))"
)
_IN_FULL = {"n't": "not", "nt": "not", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "am", "s": "is"}
_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_CHUNK = re.compile(r"[^\s\N{EM DASH}]+|\N{EM DASH}")
_BULLET = re.compile(r"^[ \t]*(?:[-*\N{BULLET}]|#+|\d\d?[.)])[ \t]+", re.MULTILINE)
_PREAMBLE = re.compile(r"(?:please )?(?:remember|note|keep in mind) that |(?:fyi|btw|by the way) (?:[:,] )?")
_LONGEST_WORD = 2_000  # characters; a longer run is not looked into
_WRAPPED_LINE = 60  # a shorter line was ended on purpose


def paragraphs_of(text: str) -> Iterator[Words]:
    """The words of each stretch that no sentence can run past: a paragraph, a list's item, a line on its own."""
    chunks: list[tuple[str, bool]] = []
    for line in [*_BULLET.sub("\n", unicodedata.normalize("NFC", text)).splitlines(), ""]:
        found = _chunks_of(line)
        chunks += found
        runs_on = bool(found) and (len(line) >= _WRAPPED_LINE or found[-1][0] in FUNCTION_WORDS or line.endswith(","))
        if chunks and not runs_on:
            yield _words_of(chunks)
            chunks = []


def sentences_of(words: Words) -> Iterator[Words]:
    return (_normalised(_without_preamble(sentence)) for sentence in _cut(words))


def sentence_texts(line: str) -> list[str]:
    """One line's sentences, with every word kept."""
    return [text_of(sentence) for sentence in _cut(_words_of(_chunks_of(unicodedata.normalize("NFC", line))))]


def _chunks_of(line: str) -> list[tuple[str, bool]]:
    """The runs between spaces, each with whether a space comes before it."""
    return [(m.group(), m.start() == 0 or line[m.start() - 1].isspace()) for m in _CHUNK.finditer(line)]


def _cut(words: Words) -> Iterator[Words]:
    start = 0
    for end in range(1, len(words) + 1):
        if end == len(words) or (
            words[end].spaced and _is_a_break(words[max(start, end - 4) : end], words[end : end + 2])
        ):
            yield words[start:end]
            start = end


def _without_preamble(words: Words) -> Words:
    """ "Remember that Bo rows" and "FYI, Bo rows" say only that Bo rows."""
    preamble = _PREAMBLE.match(" ".join(word.text.lower() for word in words[:6]))
    return words[len(preamble[0].split()) :] if preamble and len(words) > len(preamble[0].split()) + 2 else words


def _words_of(chunks: list[tuple[str, bool]]) -> Words:
    words = []
    for i, (chunk, spaced) in enumerate(chunks):
        for piece in _pieces(chunk, chunks, i):
            words.append(Word(piece, piece, spaced))
            spaced = False
    return words


def _pieces(chunk: str, chunks: list[tuple[str, bool]], i: int) -> list[str]:
    """A word apart from the punctuation around it and from any "n't" or "'s"."""
    is_one_mark = len(set(chunk)) == 1 and not chunk.isalnum()
    if is_one_mark or chunk.lower() in _IN_FULL or chunk == "'s" or len(chunk) > _LONGEST_WORD:
        return [chunk]
    core = chunk.lstrip(_OPENERS)
    before = list(chunk[: len(chunk) - len(core)])
    stripped = core.rstrip(_CLOSERS + _ENDS + ",;:")
    after = list(core[len(stripped) :])
    if after[:1] == ["."] and _keeps_its_dot(stripped, chunks, i):
        stripped += after.pop(0)
    while after[:1] == [")"] and stripped.count("(") > stripped.count(")"):
        stripped += after.pop(0)
    if clitic := _CLITIC.search(stripped):
        return [*before, stripped[: clitic.start()], clitic.group(), *after]
    if bare := _BARE_CONTRACTION.match(stripped.lower()):
        return [*before, stripped[: bare.end()], stripped[bare.end() :], *after]
    return [*before, *([stripped] if stripped else []), *after]


def _keeps_its_dot(word: str, chunks: list[tuple[str, bool]], i: int) -> bool:
    following = [chunk for chunk, _ in chunks[i + 1 : i + 3]]
    if word.lower() in _ABBREVIATIONS or _DOTTED.fullmatch(word + "."):
        return word.lower() not in ("jan", "co") or bool(following and not following[0][0].isupper())
    if not following:
        return False
    if word.lower() in _TITLES or (word == "No" and following[0][0].isdigit()):
        return True
    if len(word) != 1 or not word.isalpha() or following[0].lower() in FUNCTION_WORDS:
        return False
    # An initial, unless the letter ends one sentence and a name begins the next: "Ada knows C. Bo knows Go."
    return i == 0 or chunks[i - 1][0][0].isupper() or not _looks_like_a_verb(following[-1])


def _looks_like_a_verb(word: str) -> bool:
    return word in FINITE_AUXILIARIES or "singular" in lexicon.verb_forms(word)


def _is_a_break(before: Words, after: Words) -> bool:
    """Whether a sentence ends between its last few words and the next two."""
    last = next((word for word in reversed(before) if word.text not in _CLOSERS), before[-1])
    if last.is_name and last.text[-2:] in ('."', ".\N{RIGHT DOUBLE QUOTATION MARK}"):
        return after[0].text[0].isupper()
    if last.text[-1] not in _ENDS or after[0].text in _TRAILING:
        return False
    if last.text in _ENDS:
        return (last is before[-1] and not last.spaced) or not after[0].text[0].islower()
    # An abbreviation's dot may end the sentence too: "... in the U.S. She ...", "... at Volta Inc. Bo works ...".
    is_abbreviation = last.text.endswith(".") and len(last.text) > 2 and last.text[:-1].lower() not in _TITLES
    begins_a_clause = after[0].text.lower() in FUNCTION_WORDS or (
        len(before) > 3 and _looks_like_a_verb(after[-1].text)
    )
    return is_abbreviation and after[0].text.istitle() and begins_a_clause


def _has_a_stray_capital(word: str, before: Word, is_second: bool) -> bool:
    """ "In 1990, Who won?", "In Which year ...", "Who Wrote Emma?"."""
    if word in QUESTION_WORDS:
        return before.text in (",", ":") or (is_second and (before.is_preposition or before.norm.endswith("ly")))
    return is_second and before.norm == "who" and bool(lexicon.verb_forms(word).keys() & {"past", "singular"})


def _normalised(words: Words) -> Words:
    """Set each word's norm, now that it is known which capitals are only the sentence's."""
    lettered = [word for word in words if word.text[0].isalpha() and not word.is_name]
    small_words = sum(word.text.lower() in FUNCTION_WORDS for word in lettered[1:])
    is_title_case = small_words > 0 and all(word.text[0].isupper() for word in lettered if word.spaced)
    is_shouted = is_title_case or all(word.text.isupper() for word in lettered)
    first = next((word for word in words if word.text[0].isalnum() or word.is_name), None)
    for i, word in enumerate(words):
        if word.shown:  # a name, or two words that act as one
            continue
        lower = word.text.lower().replace(APOSTROPHES[1], "'")
        opens = word is first or (i > 0 and _has_a_stray_capital(lower, words[i - 1], words[i - 1] is first))
        if lower in _IN_FULL and (not word.spaced or "'" in lower):
            word.norm = word.shown = _IN_FULL[lower]
            if word.norm == "not" and i:
                words[i - 1].norm = words[i - 1].shown = _BEFORE_NOT.get(words[i - 1].norm, words[i - 1].norm)
        elif is_shouted or word.text in ("NOT", "NEVER"):
            word.norm = lower if lexicon.is_known(lower) or lower == "'s" else word.text
            word.shown = lower if word.norm == lower else word.text.title()
        elif opens or lower == "'s" or (lower == "i" and not words[i - 1].norm[0].isupper()):  # not "World War I"
            word.norm = word.text if word.text in ("US", "IT", "WHO") else lower
    return words
