"""Words an answer so that it fits a question's blank: "1906" becomes "in 1906"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from askback.english import lexicon, times, verbs
from askback.english.lexicon import BE, DETERMINERS, FINITE_AUXILIARIES, PREPOSITIONS, word_set
from askback.english.syntax.blanks import KINDS
from askback.english.syntax.word_order import WordOrder
from askback.english.syntax.words import Word, text_of

_LONGEST = 30  # words; a longer answer stands on its own
_OPENERS = PREPOSITIONS | word_set("because when while due prior once if so")
_SCENE = word_set("in on at during for")
_ROUGHLY = word_set("about around over under")
_SHARES = word_set("amount fraction number percent percentage portion proportion share %")
_PERSONAL = word_set("i you we it he she they there please")
_MASSES = word_set("art data energy fiction food literature material music power software water weather work")
_ECHOES = word_set("the be have do it he she they its his her their")
_GOING = word_set("go move travel fly flee return send emigrate migrate relocate sail take bring head spread transfer")
_COMING = word_set("come derive get obtain receive import")
_DESCRIBING = word_set("describe define know view regard see characterize characterise classify refer portray")
_NEEDS_NO_PREPOSITION = re.compile(
    r"(?:every|each|last|next|this|today|yesterday|tomorrow|here|there|home|abroad|north|south|east|west)\b"
    r"|.* (?:ago|later|earlier)$"
)
_NEEDS_THE = re.compile(
    r"(?:united|republic|kingdom|university|battle|treaty|netherlands|philippines|u\.?s\.?a?|u\.?k\.?|middle of|end of"
    r"|(?:(?:early|mid|late)[ -])?(?:\d{3}0'?s|\w+(?:st|nd|rd|th)[ -]century))(?: |$)"
    r"|(?:\S+ ){1,3}(?:army|church|empire|islands|ocean|period|republic|revolution|river|sea|union|universe|zone)$"
)
_ADJECTIVE = re.compile(r".+(?:al|ic|ous|ive|ian|ican|ish|ese|ary|-era|-old)|\d+(?:st|nd|rd|th|-\w+)|.+[fxenr]th")


class Filling(NamedTuple):
    preposition: str  # that the answer needs or brings, in place of any that the question has
    article: str  # or other words that the sentence needs before it, and a fact does not
    text: str


def stands_alone(answer: str, reading: WordOrder | None) -> bool:
    """Whether an answer is a sentence or more in itself."""
    words = answer.split()
    if len(words) > _LONGEST or "\n" in answer or re.search(r"[a-z]{3}[.!?] [A-Z]", answer):
        return True
    if len(words) < 3:
        return False
    first = words[0].lower()
    if not answer[0].isupper() or first in _OPENERS:
        return False
    is_order = "base" in lexicon.verb_forms(first) and (
        words[1] in DETERMINERS | {"to", "on", "us"} or words[1].isdigit()
    )
    if answer.endswith((".", "!")):
        is_order |= "base" in lexicon.verb_forms(first) and bool(
            reading and reading.blank and reading.blank.asks == "how"
        )
        return is_order or first in _PERSONAL or _has_a_verb(words)
    return first in _PERSONAL and _has_a_verb(words) and not (reading and reading.blank and reading.blank.asks == "why")


def _has_a_verb(words: Sequence[str]) -> bool:
    """Whether a finite verb follows the first word, outside any relative clause."""
    for word in words[1:]:
        forms = lexicon.verb_forms(word)
        if word in ("that", "which", "who", "where", "when"):
            return False
        is_finite = "singular" in forms or ("past" in forms and "participle" not in forms)
        if word in FINITE_AUXILIARIES - {"do"} or (is_finite and not lexicon.is_noun(word)):
            return True
    return False


def essence(answer: str, reading: WordOrder) -> str:
    """Less what it repeats of the question: for "Where does Nora live?", "She lives in Cork." is "in Cork."."""
    words = answer.split(" ")
    if reading.frame is None or reading.blank is None or reading.blank.asks == "why" or len(words) > _LONGEST:
        return answer
    said = [lexicon.base_of(word.lower().strip(".,")) for word in words]
    asked = {lexicon.base_of(word) for word in text_of(reading.order).lower().split()} | _ECHOES
    main = next((word.base for word in reversed(reading.frame.verbs) if word.is_verb), "")
    verb = next((i for i in range(1, len(said) - 1) if said[i] == main), None)
    if verb is None:
        return answer
    if asked.issuperset(said[:verb]) and said[verb + 1] not in ("not", "never"):
        return " ".join(words[verb + 1 :])
    while verb > 1 and words[verb - 1] in lexicon.AUXILIARIES:
        verb -= 1
    is_plain = {"not", "never", "that", "who", "which"}.isdisjoint(said[:verb])
    return " ".join(words[:verb]) if is_plain and asked.issuperset(said[verb:]) else answer


def fitted(answer: str, blank: Word, reading: WordOrder) -> Filling:
    position = reading.order.index(blank)
    before = reading.order[position - 1] if position else Word("", "")
    answer = _without_echo(answer, before, reading.order[position + 1 :])
    own, rest = _own_preposition(answer, blank)
    preposition = ""
    if before.is_preposition:
        if own and (own == before.norm or before.norm in _SCENE):
            preposition, answer = own, rest
        elif before.norm in ("in", "on") and times.is_time(answer):
            preposition = times.preposition_for(answer)
    elif blank.is_adverb:
        preposition, answer = (own, rest) if own else (_preposition(answer, blank, reading), answer)
    text = _with_noun(answer, blank, is_complement=before.norm in BE)
    is_subject = reading.frame is not None and reading.frame.subject == [blank] and not reading.is_copula
    if is_subject and text[0].islower() and _has_a_verb(text.split()):
        return Filling("", "the fact that", text)
    return Filling(preposition, _article(text, blank, before), text)


def as_action(answer: str) -> tuple[str, str] | None:
    """The verb and the rest of an answer to "What did X do?", if it begins with a verb: "sold the mill"."""
    first, _, rest = answer.removeprefix("to ").partition(" ")
    forms = lexicon.verb_forms(first.lower())
    is_verb = (
        bool(forms.keys() & {"past", "gerund"}) or rest.partition(" ")[0] in DETERMINERS or not lexicon.is_noun(first)
    )
    return (
        (lexicon.base_of(first.lower()), rest)
        if forms and rest and is_verb and first not in lexicon.AUXILIARIES
        else None
    )


def _without_echo(answer: str, before: Word, after: Sequence[Word]) -> str:
    """ "What was it called?" "called Alder": the word is not said twice."""
    words = answer.split(" ")
    if len(words) > 1 and before.is_verb and lexicon.base_of(words[0].lower()) == before.base:
        words = words[1:]
    if len(words) > 1 and after and words[-1].lower() == after[0].norm:
        words = words[:-1]
    return " ".join(words)


def _own_preposition(answer: str, blank: Word) -> tuple[str, str]:
    first, _, rest = answer.partition(" ")
    is_number = first.lower() in _ROUGHLY and not rest[:1].isalpha() and blank.asks != "when"
    is_title = first.istitle() and rest[:1].isupper() and not times.is_time(rest) and not blank.is_adverb
    if not rest or first.lower() not in _OPENERS or is_number or is_title:
        return "", answer
    second, _, remainder = rest.partition(" ")
    if remainder and (first.lower(), second) in (("because", "of"), ("due", "to"), ("prior", "to")):
        return f"{first.lower()} {second}", remainder
    return first.lower(), rest


def _preposition(answer: str, blank: Word, reading: WordOrder) -> str:
    verb = reading.frame.verbs[-1].base if reading.frame else ""
    words = answer.lower().split()
    if _NEEDS_NO_PREPOSITION.match(answer.lower()) and blank.asks != "why":
        return ""
    if blank.asks == "why":
        is_clause = words[0] in _PERSONAL or _has_a_verb(words) or any(word.endswith("ed") for word in words[1:])
        return "because" if is_clause else "because of"
    if blank.asks == "where":
        return "to" if verb in _GOING else "from" if verb in _COMING else "in"
    if blank.asks != "how":
        return "at" if blank.text == "age" else times.preposition_for(answer)
    if blank.text:
        return "for" if blank.text == "long" and not {"last", "take"} & {word.base for word in reading.order} else ""
    if words[0].endswith(("ly", "ed")) or verb in ("be", "feel"):
        return "as" if verb in _DESCRIBING else ""
    if _has_a_verb(words):
        return "in that"
    return "as" if verb in _DESCRIBING else "by" if words[0].endswith("ing") else "through"


def _with_noun(answer: str, blank: Word, *, is_complement: bool) -> str:
    """ "Two" for "how many windows" is "two windows", and "civil" for "which courts" is "civil courts"."""
    noun = blank.text.split()
    if blank.asks == "whose":
        return " ".join([answer if answer.endswith(("'s", "s'")) else f"{answer}'s", *noun])
    if not noun or blank.asks == "how":
        return answer
    said = {lexicon.singular(word) for word in re.findall(r"\w+", answer.lower())}
    if blank.asks in ("how many", "how much"):
        cut = next((i for i, word in enumerate(noun) if word in PREPOSITIONS), len(noun))
        is_said = any(lexicon.singular(word.lower()) in said for word in noun[:cut]) or not answer[0].isalnum()
        is_vague = cut > 0 and answer.lower().endswith(("dozens", "hundreds", "thousands", "millions"))
        return " ".join([answer.removesuffix(" of") + " of" * is_vague, *(noun[cut:] if is_said else noun)])
    if noun[0] in _SHARES and noun[1:2] == ["of"] and "of" not in said and len(answer.split()) < 4:
        return " ".join([answer, *noun[2 if noun[0] in ("number", "amount") else 1 :]])
    kind = noun[2:] if noun[0] in KINDS and len(noun) > 2 else noun
    is_new = len(kind) <= 2 and lexicon.singular(kind[-1].lower()) not in said
    needs_it = _is_adjective(answer, kind[-1]) and (noun[0] in KINDS or not is_complement)
    return " ".join([answer, *kind]) if is_new and needs_it else answer


def _is_adjective(answer: str, noun: str) -> bool:
    last = answer.rpartition(" ")[2]
    if noun.startswith(("language", "colo", "nationalit", "religion", "word", "term", "name", "people", "group")):
        return False  # "French" is a language's name already
    is_only_adjective = last.islower() and lexicon.is_adjective(last) and not lexicon.is_noun(last)
    could_be = lexicon.is_adjective(last.lower()) or not (lexicon.is_noun(last.lower()) or last.endswith("al"))
    is_alone = " " not in answer or " and " in answer
    return is_only_adjective or (could_be and is_alone and _ADJECTIVE.fullmatch(last) is not None)


def _article(text: str, blank: Word, before: Word) -> str:
    """Answers are often clipped: "United States", "18th century", "silent film"."""
    first = text.partition(" ")[0].lower()
    if first in DETERMINERS or before.norm in DETERMINERS or blank.asks in ("how many", "how much", "who"):
        return ""
    if _NEEDS_THE.match(text.lower()):
        return "the"
    head = verbs.head_of(text)
    asked = blank.text.split() or [""]
    is_kind = before.norm in ("is", "was") and asked[0] in KINDS | {"profession"}
    is_one = lexicon.is_countable(head) or (head == asked[-1] and head not in _MASSES and not lexicon.is_plural(head))
    return lexicon.article_for(text) if is_kind and first.isalpha() and is_one else ""
