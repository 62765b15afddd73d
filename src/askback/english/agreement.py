"""What a sentence's words alone say to a question, where the two are worded so alike that no parse is needed."""

import re

from askback.english import assertions, dates, lexicon, phrases, revising
from askback.english.lexicon import AUXILIARIES, FINITE_AUXILIARIES, PREPOSITIONS, word_set
from askback.english.times import is_time

SURE = 0.9  # that what was said to be left, sold or stopped is over
ENDING = word_set(
    "leave quit resign retire sell cancel drop stop ditch end finish lose close return give rid from trade"
)

_SILENT = (
    (AUXILIARIES - lexicon.HAVE - lexicon.MODALS)
    | lexicon.ARTICLES
    | word_set("s t not still now also really currently any anymore longer no doesn don isn aren")
)
_WANTED = {
    r"\bwhat time\b": ("clock", "number"),
    r"\b(?:what|which) (?:day|date)\b": ("date", "weekday", "ordinal"),
    r"^when\b": ("clock", "date", "weekday", "month", "number"),
    r"\bhow (?:many|much|old|long)\b": ("number",),
}
_PAST = word_set("was were did had")


def is_yes_or_no(question: str) -> bool:
    return (
        question.split()[0].lower() in FINITE_AUXILIARIES
        and " or " not in question
        and not revising.is_negative(question)
    )


def verdict(question: str, sentence: str) -> bool | None:
    """Yes or no, if a part of the sentence says just what is asked, in the same order and tense."""
    if not is_yes_or_no(question):
        return None
    auxiliary, _, rest = question.partition(" ")
    asked, parts = _said(rest), re.split(r"[,;(]| but | and (?=[A-Z]\w+ [a-z])", sentence.rpartition(": ")[2])
    subject = revising.subject_of(sentence)
    parts += [f"{subject} {one}" for one in revising.parts_of(sentence)[1:] if revising.has_a_verb(one.split()[0])]
    part = next((one for one in parts if _said(one)[: len(asked)] == asked and not assertions.hedge_of(sentence)), "")
    said = _said(part)
    is_whole = (
        len(asked) > 1 and said[: len(asked)] == asked and (said[len(asked) :] or ["and"])[0] in PREPOSITIONS | {"and"}
    )
    is_past = any(
        word in _PAST or lexicon.verb_forms(word).keys() == {"past", "participle"} for word in part.split()[1:3]
    )
    if not is_whole or (
        is_past and auxiliary.lower() not in _PAST and not AUXILIARIES.intersection(part.split()) - _PAST
    ):
        return None
    if revising.is_negative(part):
        return False if said == asked else None
    return True


def gives_all(question: str, values: str, sentence: str) -> bool:
    """Whether an answer drawn from a sentence has the sort of value that is asked for, and all that it has of it."""
    sorts = next((sorts for cue, sorts in _WANTED.items() if re.search(cue, question, re.IGNORECASE)), None)
    if sorts is None:
        return True
    wanted = (slot.text for slot in revising.slots_in(sentence) if slot.sort in sorts)
    present = [text for text in wanted if not revising.place_of(text, question)]
    parts = [part for part in revising.parts_of(sentence) if _stems(part) & _stems(values)]
    own = [text for text in present if any(text in part for part in parts)]
    return all(text.casefold() in values.casefold() for text in own) and bool(own or not present)


def is_worded_alike(question: str, values: str, facts: list[str]) -> bool:
    """Whether one of some facts has both an answer and all that its question says, but for the noun asked for."""
    asked = _stems(
        re.sub(r"(?i)^(?:what|which|how many|how much) (?!(?:is|are|was|were|do|does|did)\b)\w+", "", question)
    )
    return any(asked <= _stems(fact) and (_stems(values) - asked) & _stems(fact) for fact in facts)


def only_denies(question: str, sentence: str) -> bool:
    """ "Rita does not live in Cork" does not say where Rita lives."""
    if is_yes_or_no(question) or revising.is_negative(question) or len(revising.parts_of(sentence)) > 1:
        return False
    return revising.is_negative(sentence) and _stems(question) - {"now"} <= _stems(sentence)


def ends(question: str, older: str, newer: str) -> bool:
    """Whether the older sentence says yes, and the newer says that what was asked about is left, sold or stopped."""
    asked = phrases.stems_of(re.sub(r"\b(?:still|now|currently|any ?more)\b", "", question))
    if not is_yes_or_no(question) or question.split()[0].lower() in _PAST or revising.is_negative(older):
        return False
    if len(asked) < 2 or not {asked[0], asked[-1]} <= _stems(older) or not ENDING.isdisjoint(asked):
        return False
    ending = _stems(revising.parts_of(newer)[0].partition(" because")[0]) - {asked[0], "just", "get"}
    if len(ending) == 1 and asked[0] in _stems(newer) and not revising.is_negative(newer):  # "Kate quit."
        is_a_job = "work" in asked and ending <= {"quit", "resign", "retire", "fire"}
        if is_a_job or (ending <= {"cancel", "postpone"} and question.split()[0].lower() in lexicon.BE):
            return True
    for part in revising.parts_of(newer):
        words = [phrases.stem(word.lower()) for word in phrases.WORD.findall(part)]
        before = words[: words.index(asked[-1])][-4:] if asked[-1] in words else []
        since_to = before[len(before) - before[::-1].index("to") :] if "to" in before else before
        if since_to and (not ENDING.isdisjoint(since_to) or revising.is_negative(part)):
            return not (revising.is_negative(part) and not ENDING.isdisjoint(words))
    return False


def adds_another_sort(question: str, older: str, newer: str) -> bool:
    """Whether all that the newer sentence adds is a time where a place is asked for, or a place where a time is."""
    asking, added = question.partition(" ")[0].lower(), _stems(newer) - _stems(older)
    if asking not in ("where", "when") or not added or revising.is_negative(newer):
        return False
    for slot in revising.slots_in(newer):
        before = newer[: slot.start]
        is_a_time = is_time(slot.text) and before.endswith((" in ", " on ", " at "))
        is_a_place = slot.sort == "name" and not is_a_time and before.endswith(" in ")
        if is_a_time if asking == "where" else is_a_place:
            added -= _stems(slot.text)
    return not added


def adds_a_value(older: str, newer: str) -> bool:
    """False of "Ann has left Volta" and "The party is off", which only end what the older sentence said."""
    newer = re.sub(dates.WRITTEN_OUT, "", newer)
    added = _stems(newer) - _stems(older) - word_set("longer more just recently finally job actually all off up out")
    is_ended = (
        not added.isdisjoint(ENDING | {"break", "die", "fire", "call"}) or revising.is_negative(newer) or not added
    )
    return not is_ended or len(added) > 1 - revising.is_negative(newer)


def repeats_the_answer(question: str, older: str, newer: str) -> bool:
    """Whether the newer sentence has the old answer in it, and the question is about the present."""
    is_of_the_past = not _PAST.isdisjoint(question.lower().split()) or bool(
        _stems(question) & (_stems(newer) - _stems(older))
    )
    return (
        not is_of_the_past and not is_yes_or_no(question) and bool((_stems(older) - _stems(question)) & _stems(newer))
    )


def _said(text: str) -> list[str]:
    return [phrases.stem(word) for word in phrases.WORD.findall(text.lower()) if word not in _SILENT]


def _stems(text: str) -> set[str]:
    return set(phrases.stems_of(text))
