"""Names, values and content words, found in a text with no parser, so that a fragment has them too."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from askback.english import lexicon
from askback.english.lexicon import FINITE_AUXILIARIES, PREPOSITIONS, SMALL_WORDS, word_set
from askback.english.times import MONTHS, WEEKDAYS

# A word keeps its inner punctuation: "ada@example.org", "10:30", "O'Brien". A clitic is left off.
WORD = re.compile(
    r"[$\u00a3\u20ac#+]?\w(?:[\w+#%]|[-.@:/,](?=\d)|[-.@/&](?=\w)|['\u2019](?!(?:s|t|m|d|re|ve|ll)\b)(?=\w))*"
)

_CALENDAR = word_set(
    f"{MONTHS} {WEEKDAYS} mon tue tues wed thu thur thurs fri sat sun feb apr aug sep sept oct nov dec"
)
_ABBREVIATED = word_set("dr mr mrs ms prof st")
_TITLES = _ABBREVIATED | word_set("aunt auntie grandma grandpa uncle")
_PARTICLES = word_set("al bin da de del della der di du el ibn la le van von")
_PLACING = word_set("in at on near into inside across the")
_SLANG = word_set(
    "aka anymore asap btw cant couldn didn didnt doesn doesnt dont etc fyi gonna hasn haven ill im "
    "imo isn isnt ive nvm pls "
    "plz shes hes tbh thats theres thx til ur wanna wasn whats wheres whos wifi wont ll re ve"
)


class Name(NamedTuple):
    text: str
    start: int
    end: int
    before: str  # the word before it

    @property
    def is_placed(self) -> bool:
        """After "in", "at" or the like, it is hardly a person."""
        return self.before in _PLACING


def names_in(text: str) -> list[Name]:
    """Runs of capitalised words. Where the writer uses no capitals, runs of words that are in no dictionary."""
    words = [word for word in WORD.finditer(text) if text[word.start() - 1 : word.start()] not in ("'", "\u2019")]
    is_name = [_is_name_word(text, words, position) for position in range(len(words))]
    names: list[Name] = []
    for position, word in enumerate(words):
        is_inner = word[0] in _PARTICLES and all(is_name[position - 1 : position + 2 : 2] or [False])
        if not is_name[position] and not is_inner:
            continue
        before = words[position - 1][0].lower() if position else ""
        gap = text[names[-1].end : word.start()] if names else ""
        is_alike = (
            is_inner or before in _PARTICLES or (bool(names) and names[-1].text[0].isupper() == word[0][0].isupper())
        )
        if (gap == " " and is_alike) or (gap == ". " and before in _ABBREVIATED):
            names[-1] = names[-1]._replace(text=text[names[-1].start : word.end()], end=word.end())
        else:
            names.append(Name(word[0], word.start(), word.end(), before))
    return names


def _is_name_word(text: str, words: list[re.Match[str]], position: int) -> bool:
    word = words[position][0]
    lower = word.lower()
    if not re.fullmatch(r"[^\W\d_]+(?:[-'\u2019][^\W\d_]+)*", word) or lower in _CALENDAR | _SLANG or lower == "i":
        return False
    if not lexicon.is_known(lower.rpartition("-")[2]):
        return word[0].isupper() or (len(word) > 2 and not lower.endswith(("ing", "ed", "ly", "tion", "tions")))
    before = text[: words[position].start()].rstrip(" \"'(")
    if word[0].isupper() and before and before[-1] not in ".!?:-":
        return not text.isupper() and (lower not in SMALL_WORDS or lower in ("will", "may"))
    # Here a capital shows nothing: "Mark lives in Cork", "mark's phone", but "Mark the date".
    is_followed = position + 1 < len(words) and words[position + 1].start() == words[position].end() + 1
    following = words[position + 1][0] if is_followed else ""
    if is_first_name(lower) and lower not in ("will", "may"):
        return word[0].isupper() or not before.endswith(("a", "the", "to")) or not following
    is_ordinary = lower in SMALL_WORDS or lexicon.is_adverb(lower) or bool(lexicon.verb_forms(lower).keys() - {"base"})
    is_subject = "singular" in lexicon.verb_forms(following) or text[words[position].end() :].startswith("'s ")
    is_short = lower in _nicknames().canonical_lookup and (is_subject or following in FINITE_AUXILIARIES - {"be"})
    is_ordinary = is_ordinary or lower in ("call", "ask", "tell", "remind", "email", "forget", "see", "contact")
    is_ordinary = is_ordinary and lower not in ("will", "may")
    return word[0].isupper() and (is_short or (not is_ordinary and following[:1].isupper() and is_surname(following)))


def is_first_name(word: str) -> bool:
    return word.lower() in _nicknames().nickname_lookup


def is_surname(word: str) -> bool:
    return word != "I" and not lexicon.is_known(word.lower()) and word.lower() not in _CALENDAR


def may_be_short_for(short: str, name: str) -> bool:
    """ "Bob" and "Rob" may be for "Robert"."""
    short, name = short.lower(), name.lower()
    return len(short) < len(name) - 1 and name in _nicknames().canonical_lookup.get(short, ())


def long_forms(short: str) -> list[str]:
    return sorted(
        name for name in _nicknames().canonical_lookup.get(short.lower(), ()) if may_be_short_for(short, name)
    )


def short_forms(name: str) -> list[str]:
    return sorted(
        short for short in _nicknames().nickname_lookup.get(name.lower(), ()) if may_be_short_for(short, name)
    )


def untitled(name: str) -> str:
    first, _, rest = name.partition(" ")
    return rest if rest and first.lower().rstrip(".") in _TITLES - {"st"} else name


def may_be_a_persons(name: str) -> bool:
    """True of "Priya Nair" and "Tom Baker", and false of "Red Bank" and "Bank of Ireland"."""
    first, *others = name.split()
    is_given = is_first_name(first) or first.lower() in _nicknames().canonical_lookup or is_surname(first)
    is_given = (is_given and not first.isupper()) or first.lower().rstrip(".") in _TITLES
    return is_given and len(others) <= 3 and all(word[0].isalpha() and word not in SMALL_WORDS for word in others)


def stems_of(text: str) -> list[str]:
    """Its content words, in the one form that their inflections share."""
    words = (word.lower() for word in WORD.findall(text))
    return [
        stem(word)
        for word in words
        if word not in SMALL_WORDS and word not in _SLANG - {"wifi"} and word not in ("s", "t")
    ]


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    return lexicon.base_of(word) if lexicon.verb_forms(word) else lexicon.singular(word)


def bare(reply: str) -> str:
    """A short reply as a name: "Lyon", of "In Lyon."."""
    first, _, rest = reply.strip().rstrip("!").partition(", ")
    is_aside = rest.partition(" ")[0] in PREPOSITIONS  # "Frank Herbert, in 1965"
    words = (first if is_aside else reply.strip().rstrip("!")).split()
    if len(words) > 1 and words[0].lower() in PREPOSITIONS:
        del words[0]
    name = " ".join(words)
    return name if re.search(r"\b\w\.\w\.$", name) else name.rstrip(". ")


@cache
def _nicknames() -> Any:
    from nicknames import NickNamer

    namer = NickNamer()
    return _Lookups(namer.nickname_lookup, namer.canonical_lookup)  # each is copied whenever it is read


class _Lookups(NamedTuple):
    nickname_lookup: dict[str, set[str]]
    canonical_lookup: dict[str, set[str]]
