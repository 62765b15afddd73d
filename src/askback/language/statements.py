"""A question and its answer as one statement, built from the question's parse."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from askback import limits
from askback.language import answers, lexicon, parsing, phrasing
from askback.language.clause import Sentence, Statement
from askback.language.lexicon import DETERMINERS, FUNCTION_WORDS, QUESTION_WORDS
from askback.language.reading.clauses import clauses_of
from askback.language.reading.names import IsName
from askback.language.reading.predicates import without_do
from askback.language.reading.questions import read_question
from askback.language.reading.readings import Reading
from askback.language.reading.words import Word, Words, norms, supplied, text_of

_VERDICT = re.compile(
    r"(?P<yes>yes|yeah|yep|true|correct)|no|nope|false|(?:do|does|did|is|are|was|were) not", re.IGNORECASE
)
_ABBREVIATED = re.compile(r"\b(?:[A-Za-z]\.[A-Za-z]|Inc|Ltd|Jr|Sr|Co|etc)\.$")


def declarative(question: str, answer: str) -> str:
    """The sentence that a pair states: "Who built the mill?" and "Oren" give "Oren built the mill."."""
    return statements_of([(question, answer)])[0].text


def statements_of(pairs: Iterable[tuple[str, str]], names: IsName | None = None) -> list[Statement]:
    """One statement a pair, whether or not it is understood. Much faster than one pair at a time."""
    checked = [
        (
            limits.check_text(question, "question", limits.QUESTION_CHARACTERS).strip(),
            limits.check_text(answer, "answer", limits.TEXT_CHARACTERS).strip(),
        )
        for question, answer in pairs
    ]
    asking = parsing.annotated(_asking_sentence(question, names) for question, _ in checked)
    return [_statement(question, words, answer) for (question, answer), words in zip(checked, asking, strict=True)]


def _asking_sentence(question: str, names: IsName | None) -> Words:
    """Of "I lost my card. Who do I call?", the second sentence."""
    sentences = parsing.sentences_in(" ".join(question.split()), names)
    asking = [words for words in sentences if not QUESTION_WORDS.isdisjoint(norms(words))]
    return asking[0] if asking else sentences[-1] if sentences else []


def _statement(question: str, words: Words, answer: str) -> Statement:
    reading = read_question(words) if parsing.is_readable(words) else None
    asked = Sentence(question, parsing.asked_clauses(reading), is_question=True)
    essence = answers.essence(answer, reading) if reading else answer
    if answers.stands_alone(essence, reading):
        return Statement(answer, (), asked)
    stated = _answered(reading, _bare(essence)) if reading and reading.frame else None
    if stated is None or stated.frame is None:
        joint = " " if question.endswith(("?", ":", ".")) else ": "
        return Statement(_ended(question + joint + answer), (), asked)
    # An answer is its teacher's word. A "might" or an "if" of the question stays in the facts' own wording.
    clauses = [replace(clause, modality="asserted") for clause in clauses_of(stated.frame)]
    return Statement(_sentence(stated), parsing.resolved_within(clauses, stated), asked)


def _bare(answer: str) -> str:
    """Without the punctuation around it, unless that is an abbreviation's."""
    return (
        answer
        if _ABBREVIATED.search(answer)
        else answer.rstrip(" .,;:").removeprefix(". ").removeprefix(", ").strip() or answer
    )


def _ended(text: str) -> str:
    return text if text.endswith((".", "!", "?", '."')) else text + "."


def _answered(reading: Reading, answer: str) -> Reading | None:
    if reading.blank:
        return _filled(reading, reading.blank, answer)
    if reading.verbs and (verdict := _VERDICT.fullmatch(answer)):
        return _decided(reading, holds=bool(verdict["yes"]))
    return _chosen(reading, answer)


def _edited(reading: Reading, edit: Callable[[Words], Words]) -> Reading:
    """The reading with one change made to its order and to each part of its frame."""
    frame = reading.frame
    if frame:
        phrases = [phrase for phrase in map(edit, frame.phrases) if phrase]
        frame = replace(frame, subject=edit(frame.subject), verbs=edit(frame.verbs), phrases=phrases)
    return Reading(edit(reading.order), frame, None, edit(reading.verbs))


def _filled(reading: Reading, blank: Word, answer: str) -> Reading:
    preposition, article, text = answers.fitted(answer, blank, reading)
    first, _, rest = text.partition(" ")
    if first.lower() in FUNCTION_WORDS and rest[:1].islower() and first != "I":
        text = f"{first.lower()} {rest}"
    tag = "RB" if blank.is_adverb and not preposition else "NNP"
    filler = replace(blank, text=text, asks=None, is_answer=True, is_name=True, tag=tag)
    marker = [supplied(word, "IN") for word in preposition.split()]

    def fill(words: Words) -> Words:
        if blank not in words:
            return words
        at = words.index(blank)
        replaces_one = bool(marker) and at > 0 and words[at - 1].is_preposition
        return [*words[: at - replaces_one], *marker, filler, *words[at + 1 :]]

    filled = _edited(reading, fill)
    if article:  # the sentence needs it, but the fact holds the answer as it was given
        filled.order.insert(filled.order.index(filler), supplied(article, "DT"))
    return filled


def _decided(reading: Reading, *, holds: bool) -> Reading | None:
    auxiliary = reading.verbs[0]
    if "or" in norms(reading.order) and norms(reading.order[-2:]) != ["or", "not"]:
        return None  # "Yes" does not say which
    choice = reading.order[-2:] if norms(reading.order[-2:]) == ["or", "not"] else []
    # "No" to "Does it not fly?" also means that it does not.
    negation = [] if holds or "not" in norms(reading.verbs) else [supplied("not", "RB")]

    def decide(words: Words) -> Words:
        return [
            new for word in words if word not in choice for new in ([word, *negation] if word is auxiliary else [word])
        ]

    return _edited(reading, decide)


def _chosen(reading: Reading, answer: str) -> Reading | None:
    """ "Is it red or blue?" and "blue": the answer takes the place of both choices."""
    order, said = reading.order, answer.lower().split()
    if norms(order).count("or") != 1:
        return None
    joint = norms(order).index("or")
    plain = [word.text.lower() for word in order]
    width = len([word for word in said if word in plain and word not in DETERMINERS])
    has_article = joint + 1 < len(order) and order[joint + 1].norm in DETERMINERS
    end = joint + 1 + has_article + max(width, 1)
    start = joint - max(width, 1)
    if has_article:
        start = max((i for i in range(joint) if order[i].norm in DETERMINERS), default=start)
    choices = order[max(start, 0) : end]
    if said[-1] not in plain[start:end] or any(word in reading.verbs or word.is_auxiliary for word in choices):
        return None
    article = lexicon.article_for(answer) if order[joint + 1].norm in ("a", "an") else order[joint + 1].text
    text = f"{article} {answer}" if has_article and said[0] not in DETERMINERS else answer
    filler = Word(text, "", tag="NNP", is_name=True, is_answer=True)
    return _edited(reading, lambda words: [filler if w is choices[0] else w for w in words if w not in choices[1:]])


def _sentence(reading: Reading) -> str:
    """With the question's "do" folded into its verb: "did live" is "lived"."""
    spellings = {word: word.norm for word in reading.verbs if word.norm.islower()}
    spellings |= without_do(reading.verbs, singular=False)
    words = [replace(word, text=spellings[word], spaced=True) if word in spellings else word for word in reading.order]
    return _ended(phrasing.capitalise(text_of(words, asides=True))).replace(" can not ", " cannot ")
