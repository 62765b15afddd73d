"""English text to sentences and their clauses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from askback import limits
from askback.english import pronouns
from askback.english.clause import Clause, Sentence
from askback.english.syntax import names as naming
from askback.english.syntax import parser, prose, questions, repairs, tokens
from askback.english.syntax.clauses import clauses_of
from askback.english.syntax.names import IsName
from askback.english.syntax.word_order import WordOrder
from askback.english.syntax.words import Words, text_of

LONGEST_SENTENCE = 250  # words and marks; a longer one is not understood
_BATCH = 128


def parse(text: str, names: IsName | None = None) -> list[Sentence]:
    """`names` says whether a span is a known name, which is then read as one word."""
    return parse_many([text], names)[0]


def parse_many(texts: Iterable[str], names: IsName | None = None) -> list[list[Sentence]]:
    """Each text's sentences. Much faster than one text at a time."""
    split = [sentences_in(limits.check_text(text, "text", limits.TEXT_CHARACTERS), names) for text in texts]
    read = map(_sentence, annotated(words for sentences in split for words in sentences))
    return [_with_pronouns_resolved(list(islice(read, len(sentences)))) for sentences in split]


def sentences_in(text: str, names: IsName | None) -> list[Words]:
    paragraphs = (naming.join_names(words, names) for words in tokens.paragraphs_of(text))
    return [words for paragraph in paragraphs for words in tokens.sentences_of(paragraph)]


def is_readable(words: Words) -> bool:
    return 1 < len(words) <= LONGEST_SENTENCE


def annotated(sentences: Iterable[Words]) -> Iterator[Words]:
    """The sentences, each with its tree if it is readable. They are parsed a batch at a time."""
    waiting = iter(sentences)
    while batch := list(islice(waiting, _BATCH)):
        readable = list(filter(is_readable, batch))
        for words in readable:
            naming.disguise(words)
        parser.annotate(readable)
        for words in readable:
            repairs.repair_tags(words)
        yield from batch


def asked_clauses(reading: WordOrder | None) -> tuple[Clause, ...]:
    if reading is None or reading.frame is None:
        return ()
    return resolved_within(clauses_of(replace(reading.frame, modality="asked")), reading)


def resolved_within(clauses: Sequence[Clause], reading: WordOrder) -> tuple[Clause, ...]:
    """With the pronouns that the question itself explains: "When Ada left, where did she go?"."""
    if not any(role.pronoun for clause in clauses for role in clause.roles):
        return tuple(clauses)
    opening = [clause for frame in prose.opening_clauses(reading.order) for clause in clauses_of(frame)]
    return tuple(pronouns.resolve(clauses, opening))


def _sentence(words: Words) -> Sentence:
    text, is_question = text_of(words, asides=True), questions.is_question(words)
    if not is_readable(words):
        return Sentence(text, (), is_question)
    if is_question:
        return Sentence(text, asked_clauses(questions.read_question(words)), True)
    repairs.repair_statement(words)
    return Sentence(text, tuple(clause for frame in prose.frames_of(words) for clause in clauses_of(frame)))


def _with_pronouns_resolved(sentences: list[Sentence]) -> list[Sentence]:
    earlier: Sequence[Clause] = ()
    for i, sentence in enumerate(sentences):
        earlier = pronouns.resolve(sentence.clauses, earlier)
        sentences[i] = replace(sentence, clauses=tuple(earlier))
    return sentences
