"""A question and its answer as one statement, built from the question's parse."""

import re
from collections.abc import Iterable
from dataclasses import replace

from askback import limits
from askback.language import answers, lexicon, parsing, phrasing
from askback.language.clause import Clause, Sentence, Statement
from askback.language.lexicon import DO, FUNCTION_WORDS, QUESTION_WORDS
from askback.language.reading.clauses import clauses_of
from askback.language.reading.frames import Frame
from askback.language.reading.names import IsName
from askback.language.reading.questions import Reading, read_question
from askback.language.reading.words import Word, Words, supplied, text_of

_YES_OR_NO = re.compile(r"(yes|yeah|yep|true|correct)|(no|nope|false)", re.IGNORECASE)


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
    asked = [_asking_sentence(question, names) for question, _ in checked]
    parsing.annotate([words for words in asked if words])
    return [_statement(question, words, answer) for (question, answer), words in zip(checked, asked, strict=True)]


def _asking_sentence(question: str, names: IsName | None) -> Words:
    """Of "I lost my card. Who do I call?", the second sentence."""
    sentences = parsing.sentences_in(" ".join(question.split()), names)
    asking = [words for words in sentences if any(word.norm in QUESTION_WORDS for word in words)]
    words = asking[0] if asking else sentences[-1] if sentences else []
    return words if len(words) <= parsing.LONGEST_SENTENCE else []


def _statement(question: str, words: Words, answer: str) -> Statement:
    reading = read_question(words) if words else None
    asked = Sentence(question, parsing.asked_clauses(reading), is_question=True)
    if answers.stands_alone(answer):
        return Statement(answer, (), asked)
    answer = _bare(answer)
    if reading and reading.blank and answer:
        order, frames = _filled(reading, reading.blank, answer)
        return Statement(_sentence(order, reading), _clauses(frames), asked)
    if reading and reading.verbs and (verdict := _YES_OR_NO.fullmatch(answer)):
        order, frames = _decided(reading, reading.verbs, holds=bool(verdict[1]))
        return Statement(_sentence(order, reading), _clauses(frames), asked)
    return Statement(f"{phrasing.capitalise(question)}{'' if question.endswith(('?', ':')) else ':'} {_ended(answer)}", (), asked)


def _bare(answer: str) -> str:
    """Without the punctuation that ended it, unless that is an abbreviation's."""
    is_abbreviated = re.search(r"(?:\b[A-Za-z]\.[A-Za-z]|\b(?:Inc|Ltd|Jr|Sr|Co|etc))\.$", answer)
    return answer if is_abbreviated else answer.rstrip(" .,;:") or answer


def _ended(text: str) -> str:
    return text if text.endswith((".", "!", "?", '."')) else text + "."


def _filled(reading: Reading, blank: Word, answer: str) -> tuple[Words, list[Frame]]:
    preposition, text = answers.fitted(answer, blank, reading.order)
    first, _, rest = text.partition(" ")
    if first.lower() in FUNCTION_WORDS and rest[:1].islower() and first != "I":
        text = f"{first.lower()} {rest}"
    filler = replace(blank, text=text, asks=None, is_answer=True, is_name=True, tag="RB" if blank.is_adverb and not preposition else "NNP")
    marker = [supplied(word, "IN") for word in (preposition or "").split()]

    def fill(words: Words) -> Words:
        if blank not in words:
            return words
        at = words.index(blank)
        replaces_one = bool(marker) and at > 0 and words[at - 1].is_preposition
        return [*words[: at - replaces_one], *marker, filler, *words[at + 1 :]]

    frames = [replace(frame, subject=fill(frame.subject), phrases=list(map(fill, frame.phrases))) for frame in reading.frames]
    return fill(reading.order), frames


def _decided(reading: Reading, verbs: Words, *, holds: bool) -> tuple[Words, list[Frame]]:
    if holds or any(word.norm == "not" for word in verbs):  # "No" to "Does it not fly?" also means that it does not
        return reading.order, reading.frames
    negation = supplied("not", "RB")
    at = reading.order.index(verbs[0]) + 1
    frames = [replace(frame, verbs=[verbs[0], negation, *verbs[1:]]) for frame in reading.frames]
    return [*reading.order[:at], negation, *reading.order[at:]], frames


def _clauses(frames: list[Frame]) -> tuple[Clause, ...]:
    """An answer is its teacher's word. A "might" or an "if" of the question stays in the facts' own wording."""
    return tuple(replace(clause, modality="asserted") for frame in frames for clause in clauses_of(frame))


def _sentence(order: Words, reading: Reading) -> str:
    verbs = reading.verbs or []
    spellings = {word: word.norm for word in verbs if word.norm.islower()}
    main = next((word for word in verbs[1:] if word.is_verb), None)
    if main and verbs[0].norm in DO and not any(word.norm == "not" for word in order[order.index(verbs[0]) : order.index(main)]):
        forms: dict[str, lexicon.Form] = {"do": "base", "does": "singular", "did": "past"}
        spellings[main] = lexicon.inflect(main.forms.get("base") or main.base, forms[verbs[0].norm])
        spellings[verbs[0]] = ""
    words = [replace(word, text=spellings[word], spaced=True) if word in spellings else word for word in order]
    return _ended(phrasing.capitalise(text_of(words, asides=True))).replace(" can not ", " cannot ")
