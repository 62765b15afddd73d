"""Whether words speak of the one who is being erased. Erasing cannot be undone, so a doubt is only reported."""

import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum

from askback.english.lexicon import is_known as is_word
from askback.graph import fold

Words = tuple[str, ...]

SENTENCE_WORDS = 4

_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # scripts with no word breaks
)
_LETTER = rf"[^\W_{_UNSPACED}]"
_TOKEN = re.compile(rf"[{_UNSPACED}]|{_LETTER}+")
_JOINED_BEFORE = re.compile(rf"{_LETTER}[-_./:@]\Z")  # SKU-1-XL, 2024-01-17, ann@example.org
_JOINED_AFTER = re.compile(rf"[-_./:@]{_LETTER}")
_NEXT_WORD = re.compile(r"(?:['\u2019]s)? (?:(?:de|del|della|der|den|van|von|di|da|du|la|le|al|el|bin|&) )*(\w+)")
_LAST_WORD = re.compile(r"(\w+) \Z")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:\n])[\W_]*\Z")
_POSSESSIVE = re.compile(r"['\u2019]s ")
_PREPOSITIONS = {"with", "for", "from", "to", "by", "about"}
_TITLES = ("dr", "miss", "mr", "mrs", "ms", "mx", "prof")


class Mention(IntEnum):
    NONE = 0
    DOUBTFUL = 1
    SURE = 2


def tokens(text: str) -> Words:
    return tuple(_TOKEN.findall(fold(text)))


class Mentions:
    """Ann's cat is a mention of Ann. Ann Arbor may not be; Ann McDonald, if known, is not; nor is "will" of Will."""

    def __init__(self, names: Iterable[str], shared: Iterable[str] = ()) -> None:
        """Names that are `shared` with something else are never sure."""
        self._names = {_plain(name) for name in names}
        self._shared = set(map(_plain, shared))
        self._as_written = {" ".join(name.split()) for name in names}
        parts = {part for name in self._as_written if name.istitle() for part in _plain(name).split() if part.isalpha()}
        self._parts = {part for part in parts - self._names if len(part) > 2 and not is_word(part)}
        surnames = {_plain(name).split()[-1] for name in self._as_written if name.istitle()} - self._names
        titled = {f"{title}{stop} {surname}" for title in _TITLES for stop in ("", ".") for surname in surnames}
        self._parts |= titled - self._names
        self._words = {name for name in self._names if name.isalpha() and name.isascii() and is_word(name)}
        self._pattern = _any_of(self._names | self._parts)
        self._others = _any_of([])

    def spare(self, others: Iterable[str]) -> None:
        """These longer names are of other things."""
        self._others = _any_of(set(map(_plain, others)) - self._names - self._parts)

    def in_text(self, text: str) -> Mention:
        text = unicodedata.normalize("NFC", text)
        found = list(self._pattern.finditer(text))
        others = [other.span() for other in self._others.finditer(text)] if found else []
        own = (one for one in found if not any(start <= one.start() and one.end() <= end for start, end in others))
        return max((self._weigh(text, match) for match in own), default=Mention.NONE)

    def is_phrase(self, text: str) -> bool:
        """Whether it is their name among ordinary words, as "Ann's old desk" is, and so no longer name."""
        names = [match[0] for match in self._pattern.finditer(text)]
        return self._pattern.sub("", text).islower() and not any(map(str.islower, names))

    def in_value(self, value: str) -> Mention:
        """A value that is no sentence names a thing, which is another thing unless it plainly is about them."""
        value = unicodedata.normalize("NFC", value)
        found = list(self._pattern.finditer(value))
        matches = [match for match in found if _plain(match[0]) in self._names]
        if not matches:  # but perhaps a first name alone, or "Brandt, Ilse"
            is_alone = any(not _runs_on(value[: match.start()], value[match.end() :]) for match in found)
            return Mention.DOUBTFUL if is_alone and not self._is_another(value) else Mention.NONE
        words = value.split()
        is_sentence = len(words) >= SENTENCE_WORDS and sum(word.islower() and len(word) > 3 for word in words) > 0
        if is_sentence or (len(words) > 1 and value.endswith((".", "!", "?")) and words[-1].islower()):
            return self.in_text(value)
        weights = [(self._weigh(value, match), _is_set_apart(value, match)) for match in matches]
        return max(weight if apart else min(weight, Mention.DOUBTFUL) for weight, apart in weights)

    def _is_another(self, value: str) -> bool:
        """As "Bo Brandt" is: a name, with a part that is not theirs."""
        return value.istitle() and bool(tokens(self._pattern.sub("", value)))

    def _weigh(self, text: str, match: re.Match[str]) -> Mention:
        name, before, after = (
            _plain(match[0]),
            text[max(0, match.start() - 40) : match.start()],
            text[match.end() :][:40],
        )
        is_whole = not tokens(before + after)
        if name in self._words and not is_whole:
            if match[0].islower():
                return Mention.DOUBTFUL if match[0] in self._as_written else Mention.NONE
            if _OPENS_SENTENCE.search(before) and not _POSSESSIVE.match(after):
                return Mention.DOUBTFUL
        is_weak = name not in self._names or name in self._shared or sum(map(str.isalpha, name)) < 2
        if is_weak or _JOINED_BEFORE.search(before) or _JOINED_AFTER.match(after):
            return Mention.DOUBTFUL
        return Mention.DOUBTFUL if " " not in name and _runs_on(before, after) else Mention.SURE


def _runs_on(before: str, after: str) -> bool:
    """Whether the words beside a name make a longer name of it."""
    following, previous = _NEXT_WORD.match(after), _LAST_WORD.search(before)
    if following and following[1].istitle() and len(following[1]) > 1:
        return True
    if not previous or not previous[1].istitle() or previous[1].lower() in _PREPOSITIONS:
        return False
    return not _OPENS_SENTENCE.search(before[: previous.start()])


def _is_set_apart(value: str, match: re.Match[str]) -> bool:
    """As in "Zelda's cat", "Dinner With Ilse Brandt", a line of a list, or a sentence with no spaces."""
    before, after = value[: match.start()], value[match.end() :]
    if _POSSESSIVE.match(after) and after[3:4].islower():
        return True
    if "\n" in value.strip() or re.search("[\u3002\uff0c\uff01\uff1f]", value):
        return True
    is_full_name = len(match[0].split()) > 1
    is_governed = (previous := _LAST_WORD.search(before)) and previous[1].lower() in _PREPOSITIONS
    is_in_other_script = re.search(f"[{_UNSPACED}]", before + after) and not re.search(f"[{_UNSPACED}]", match[0])
    return bool(is_in_other_script or (is_full_name and is_governed and not _runs_on("", after)))


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).lower().replace("\u2019", "'").split())


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    """Each as whole words, over any white space, the longest first."""
    patterns = []
    for name in sorted(names, key=len, reverse=True):
        opens, closes = (bool(re.match(_LETTER, edge)) for edge in (name[0], name[-1]))
        words = r"\s+".join(map(re.escape, name.split())).replace("'", "['\u2019]")
        patterns.append(f"{f'(?<!{_LETTER})' * opens}{words}{f'(?!{_LETTER})' * closes}")
    return re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)
