"""Words an answer so that it fits a question's blank: "1906" becomes "in 1906"."""

import re

from askback.language import lexicon, times
from askback.language.lexicon import DETERMINERS, FINITE_AUXILIARIES, PREPOSITIONS, word_set
from askback.language.reading.blanks import KINDS
from askback.language.reading.words import Word, Words

_LONGEST = 30  # words; a longer answer stands on its own
_OPENERS = PREPOSITIONS | word_set("because when while due prior once if so")
_ROUGHLY = word_set("about around over under")
_SHARES = word_set("percent percentage proportion fraction share portion")
_GOING = word_set("go move travel fly flee return send emigrate migrate relocate sail take bring head spread transfer")
_COMING = word_set("come originate derive get obtain receive import")
_DESCRIBING = word_set("describe define know view regard see characterize characterise classify refer portray")
_NO_PREPOSITION = re.compile(r"(?:every|each|last|next|this|today|yesterday|tomorrow|here|there|home|abroad)\b|.* (?:ago|later|earlier)$")


def stands_alone(answer: str) -> bool:
    """Whether an answer is a sentence or more in itself."""
    words = answer.split()
    if len(words) > _LONGEST or "\n" in answer or re.search(r"[a-z]{3}[.!?] [A-Z]", answer):
        return True
    if len(words) < 3 or not answer[0].isupper():
        return False
    first = words[0].lower()
    has_verb = any(word in FINITE_AUXILIARIES or _is_surely_finite(word) for word in words[1:])
    is_order = "base" in lexicon.verb_forms(first) and (words[1] in DETERMINERS | {"to", "on", "us"} or not lexicon.is_noun(first))
    is_personal = first in ("i", "you", "we", "it", "he", "she", "they", "there", "please")
    return (answer.endswith((".", "!")) and (is_order or is_personal or has_verb) and first not in _OPENERS) or (is_personal and has_verb)


def _is_surely_finite(word: str) -> bool:
    forms = lexicon.verb_forms(word)
    return ("singular" in forms or ("past" in forms and "participle" not in forms)) and not lexicon.is_noun(word)


def fitted(answer: str, blank: Word, order: Words) -> tuple[str | None, str]:
    """The preposition that an answer needs or brings, if any, and the rest of its phrase."""
    position = order.index(blank)
    before = order[position - 1] if position else None
    first, _, rest = answer.partition(" ")
    is_number = first.lower() in _ROUGHLY and not first.istitle() or first.lower() in _ROUGHLY and rest[:1].isdigit()
    opens = bool(rest) and first.lower() in _OPENERS and not is_number and not (first.istitle() and _is_title(rest) and not blank.is_adverb)
    if before is not None and before.is_preposition:
        if opens and (first.lower() == before.norm or before.norm in ("in", "on", "at", "during", "for")):
            return first.lower(), rest
        is_date = before.norm in ("in", "on") and times.is_time(answer)
        return times.preposition_for(answer) if is_date else None, _with_noun(answer, blank)
    if not blank.is_adverb:
        return None, _with_noun(answer, blank)
    if opens:
        return first.lower(), rest
    return None if is_number and blank.asks == "when" else _preposition(answer, blank, order), answer


def _is_title(text: str) -> bool:
    return text[0].isupper() and not times.is_time(text)


def _preposition(answer: str, blank: Word, order: Words) -> str | None:
    verb = next((word.base for word in order if word.dep == "ROOT"), "")
    first = answer.partition(" ")[0].lower()
    if _NO_PREPOSITION.match(answer.lower()):
        return None
    if blank.asks == "why":
        is_clause = any(word in FINITE_AUXILIARIES or _is_surely_finite(word) or word.endswith("ed") for word in answer.split()[1:])
        return "because" if is_clause or first in ("it", "he", "she", "they") else "because of"
    if blank.asks == "how":
        if blank.text:
            return "for" if blank.text == "long" and verb not in ("last", "take") else None
        return "as" if verb in _DESCRIBING else None if first.endswith(("ly", "ed")) or verb in ("be", "feel") else "by"
    if blank.asks == "where":
        return "to" if verb in _GOING else "from" if verb in _COMING else "in"
    return "at" if blank.text == "age" else times.preposition_for(answer)


def _with_noun(answer: str, blank: Word) -> str:
    """ "Two" for "how many windows" is "two windows"."""
    noun = blank.text.split()
    if blank.asks == "whose":
        return " ".join([answer if answer.endswith(("'s", "s'")) else f"{answer}'s", *noun])
    if not noun:
        return answer
    said = {lexicon.singular(word) for word in answer.lower().split()}
    if blank.asks in ("how many", "how much"):
        cut = next((i for i, word in enumerate(noun) if word in PREPOSITIONS), len(noun))
        is_said = any(lexicon.singular(word.lower()) in said for word in noun[:cut]) or not answer[0].isalnum()
        return " ".join([answer.removesuffix(" of"), *(noun[cut:] if is_said else noun)])
    if noun[0] in _SHARES and noun[1:2] == ["of"] and "of" not in said:
        return " ".join([answer, *noun[1:]])
    kind = noun[2:] if noun[0] in KINDS and len(noun) > 2 else noun
    last = answer.rpartition(" ")[2].lower()
    is_adjective = lexicon.is_adjective(last) and not lexicon.is_noun(last)
    if is_adjective and len(kind) <= 2 and lexicon.singular(kind[-1].lower()) not in said and kind[-1] not in ("color", "colour", "nationality"):
        return " ".join([answer, *kind])
    return answer
