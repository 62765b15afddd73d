"""What a sentence's words alone say to a question, where the two are worded so alike that no parse is needed."""

import re

from askback.english import assertions, lexicon, phrases, relations, revising
from askback.english.lexicon import AUXILIARIES, FINITE_AUXILIARIES, PREPOSITIONS, word_set
from askback.values import Triple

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
    if not is_yes_or_no(question) or "respectively" in sentence:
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


def affirms(question: str, sentence: str) -> bool:
    """Whether a yes/no question about the present asks after the first and the last thing that a sentence says."""
    asked = _said(question.partition(" ")[2])
    asked = [stem for stem in asked if stem not in lexicon.SMALL_WORDS]
    return is_yes_or_no(question) and len(asked) > 1 and {asked[0], asked[-1]} <= _stems(sentence)


def is_of_the_past(question: str) -> bool:
    return (
        not _PAST.isdisjoint(question.lower().split()) or re.search(r"(?i)\b(?:used to|ever)\b", question) is not None
    )


def is_of_its_time(question: str, fact: Triple) -> bool:
    """ "Will join Acme" and "visited Acme" do not say where someone works, but "got married" that they are."""
    asked = next((word for word in question.lower().split() if word in FINITE_AUXILIARIES), "")
    if asked not in ("do", "does", "is", "are"):
        return True
    is_reworded = _stems(fact[1]).isdisjoint(_stems(question))
    return relations.auxiliary_of(fact[1]) != "will" and not (relations.is_past(fact[1]) and is_reworded)


def is_unqualified(question: str, fact: Triple) -> bool:
    """ "Nearly bought" and "failed to buy" do not say what someone bought: no unasked word may govern the asked."""
    is_an_action = "gerund" in lexicon.verb_forms(fact[2].partition(" ")[0])  # "denies working"
    asked, said = _stems(question), phrases.stems_of(f"{fact[1]} {fact[2].partition(' ')[0] * is_an_action}")
    is_verbal = isinstance(relations.wording(fact[1]), relations.Verbal)
    return not is_verbal or asked.isdisjoint(said) or said[0] in asked


def _said(text: str) -> list[str]:
    return [phrases.stem(word) for word in phrases.WORD.findall(text.lower()) if word not in _SILENT]


def _stems(text: str) -> set[str]:
    return set(phrases.stems_of(text))
