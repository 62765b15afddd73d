"""Whether a sentence asserts anything, and whether its parse is sure enough to draw facts from."""

import re
from dataclasses import replace

from askback import limits
from askback.english import lexicon, phrases
from askback.english.clause import Clause, Modality, Role, Sentence
from askback.english.facts import facts_of
from askback.english.lexicon import FINITE_AUXILIARIES, PRONOUNS, word_set
from askback.english.syntax.predicates import FILLERS
from askback.english.times import is_time
from askback.values import Triple

MOST_WORDS = 32  # in a sentence whose parse is trusted
ROLE_WORDS = 7
LEAST_CONFIDENCE = 0.7  # below it are the clauses that have no subject or tense of their own

_HEDGES: dict[Modality, re.Pattern[str]] = {
    "wished": re.compile(
        r"\b(?:hop(?:es?|ed|ing) (?!is|was|has|works|lives|and)|hopefully|wish(?:es|ed)? |(?:want(?:s"
        r"|ed)?|plan(?:s|ning)?"
        r"|intends?|aim(?:s|ing)|tempted|keen|trying) to |wanna|(?:would|'d) (?:really )?(?:like"
        r"|love)|planning on \w+ing|dream(?:s|ing)? of"
        r"|thinking (?:about|of)|considering|toying with|fingers crossed|some ?day)",
        re.IGNORECASE,
    ),
    "reported": re.compile(
        r"\b(?:rumou?r|gossip|hearsay|heard (?!of|from|back)|apparently|allegedly|supposedly"
        r"|reportedly|claim(?:s|ed|ing) (?:that|to|he|she|they)"
        r"|word is|talk of|(?:someone|somebody|people|they) (?:say|said|told|mentioned))",
        re.IGNORECASE,
    ),
    "possible": re.compile(
        r"\b(?:maybe|perhaps|possibly|probably|might|(?-i:may)(?! \d|\W*$)|could (?!not)"
        r"|(?:un)?likely|not (?:sure|certain)|unsure"
        r"|yeah right|unconfirmed|tbc|tentative|(?:i|we) (?:think|guess|believe|suspect|reckon|doubt|wonder|bet))",
        re.IGNORECASE,
    ),
    "conditional": re.compile(r"\b(?:if|unless|assuming|suppose|supposing|imagine|hypothetically)\b", re.IGNORECASE),
}
_CONTRAST = re.compile(r";|\s[-\u2013\u2014]\s|,? (?:but|though|although) |, (?:and )?|\(")
_SAID_OF_THE_CLAUSE = FILLERS | word_set(
    "anymore btw course fact fyi instead longer more never note now nowadays place rather remember respectively"
)
_NOW = re.compile(r"\b(?:right now|these days)\b", re.IGNORECASE)
_STRAY = re.compile(r"[()\[\]{}\"\u201c\u201d;!?|]|:\s|\s[-\u2013\u2014]+(?:\s|$)|,\s+[a-z]")
# A second clause that leaves out its verb: "Ann is in Cork, Bo in Oslo".
_GAPPED = re.compile(r"\b(at|in|on|to|for|with|from) [^,]+(?:,|,? and) (?:[A-Z]\w+ )+\1 ")
_FREQUENCIES = word_set("always never often rarely seldom sometimes usually")
_OPENS_A_CLAUSE = FINITE_AUXILIARIES | word_set("and not that which who because so when where while but whether")


def hedge_of(text: str) -> Modality | None:
    """How a text falls short of asserting, by its words alone."""
    return next((mode for mode, cue in _HEDGES.items() if cue.search(text.replace("\u2019", "'"))), None)


def cue_of(text: str) -> str:
    """The words that hedge it."""
    return " ".join(match[0] for cue in _HEDGES.values() for match in cue.finditer(text))


def mode_of(text: str) -> Modality:
    """By how it opens: "Tom works here, but he might leave" asserts something."""
    opening, *rest = _CONTRAST.split(text, maxsplit=1)
    is_whole = (
        len(opening.split()) >= 4
        and bool(rest)
        and len(rest[0].split()) >= 4
        and not re.match(r"(?i)if|unless|assuming", rest[0])
    )
    return hedge_of(opening if is_whole else text) or "asserted"


def sure_clauses(sentence: Sentence) -> list[Clause]:
    """Its clauses, if all are asserted, plain and together account for every word. Otherwise none."""
    if sentence.is_question or len(sentence.text.split()) > MOST_WORDS or hedge_of(sentence.text):
        return []
    if any(clause.modality != "asserted" for clause in sentence.clauses):
        return []
    clauses = [_with_times_marked(clause) for clause in sentence.clauses if clause.confidence >= LEAST_CONFIDENCE]
    if not all(map(_is_plain, clauses)) or _mixes_a_list(clauses) or re.search(r", (?:so|please) ", sentence.text):
        return []
    if _GAPPED.search(sentence.text) or any(_has_an_aside(clause, sentence.text) for clause in clauses):
        return []
    if any(
        clause.passive and re.search(r"\bby \W?\d", sentence.text) and "by" not in clause.predicate
        for clause in clauses
    ):
        return []  # a budget that is cut by 10k has no cutter
    read = " ".join(text for clause in clauses for text in _texts(clause))
    left_over = set(phrases.stems_of(_NOW.sub("", sentence.text))) - set(phrases.stems_of(read))
    left_over |= lexicon.PREPOSITIONS.intersection(sentence.text.lower().split()) - {
        *read.lower().split(),
        "of",
        "as",
        "like",
    }
    return clauses if left_over <= set(map(phrases.stem, _SAID_OF_THE_CLAUSE)) else []


def triples_of(clause: Clause) -> list[Triple]:
    """What a clause asserts, as it words it."""
    patterns = facts_of(clause) if clause.modality == "asserted" else []
    whole = [(s, r, o) for s, r, o in patterns if s and r and o and s.strip() and o.strip()]
    return [triple for triple in whole if max(map(len, triple)) <= limits.NAME_CHARACTERS]


def _texts(clause: Clause) -> list[str]:
    return [clause.predicate, clause.replaces or "", *(f"{role.marker} {role.text}" for role in clause.roles)]


def _with_times_marked(clause: Clause) -> Clause:
    """The parser may take the date of "left Hooli last March" for a second object."""
    subject, *others = clause.roles
    is_date = (position > 0 and role.marker == "object" and is_time(role.text) for position, role in enumerate(others))
    roles = (replace(role, marker="") if dated else role for role, dated in zip(others, is_date, strict=True))
    return replace(clause, roles=(subject, *roles))


def _has_an_aside(clause: Clause, text: str) -> bool:
    """Whether it takes an opening "Honestly", or a closing ", sadly", for a value."""
    asides = filter(lexicon.is_adverb, re.findall(r"^\w+ly\b|(?<=, )\w+ly(?=\W*$)", text.lower()))
    return not set(asides).isdisjoint(one.text.lower() for one in clause.roles[1:])


def _mixes_a_list(clauses: list[Clause]) -> bool:
    """ "has two daughters, Isla and Freya" lists two things, not three. "at 2am and land" is no list."""
    alike = [clause.roles for clause in clauses if clause.predicate == clauses[0].predicate]
    if len({clause.roles[0].text for clause in clauses}) != 1:
        return False
    values = [roles[-1].text for roles in alike]
    places = zip(*alike, strict=False)
    is_half_timed = any(len({one.marker for one in some}) < len({one.is_time for one in some}) for some in places)
    return is_half_timed or (len(values) > 2 and not values[0][0].isupper() and values[1][0].isupper())


def _is_plain(clause: Clause) -> bool:
    subject = clause.roles[0].text
    first = subject.split()[0] if subject.strip() else ""
    is_thing = (
        bool(first)
        and not subject.endswith("'s")
        and first.lower() not in PRONOUNS | lexicon.PREPOSITIONS | lexicon.INTERJECTIONS
    )
    objects = sum(role.marker == "object" for role in clause.roles)
    is_whole = len({role.text for role in clause.roles}) == len(clause.roles) > 1
    return is_thing and is_whole and objects <= 1 and all(map(_is_a_value, clause.roles)) and bool(triples_of(clause))


def _is_a_value(role: Role) -> bool:
    words = role.text.split()
    is_title = all(word[0].isupper() for word in words[:1] + words[-1:])
    is_phrase = is_title or _OPENS_A_CLAUSE.union(PRONOUNS - {"this"}).isdisjoint(words)
    is_phrase = is_phrase and _FREQUENCIES.isdisjoint(words)  # they qualify a verb, which the parser has missed
    return not role.pronoun and len(words) <= ROLE_WORDS + 5 * is_title and is_phrase and not _STRAY.search(role.text)
