"""English text to sentences and their clauses."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from askback import limits
from askback.language import pronouns
from askback.language.clause import Clause, Sentence
from askback.language.reading import names as naming
from askback.language.reading import prose, questions, repairs, syntax, tokens
from askback.language.reading.clauses import clauses_of
from askback.language.reading.names import IsName
from askback.language.reading.words import Words, text_of

LONGEST_SENTENCE = 250  # words and marks; a longer one is not understood


def parse(text: str, names: IsName | None = None) -> list[Sentence]:
    """`names` says whether a span is a known name, which is then read as one word."""
    return parse_many([text], names)[0]


def parse_many(texts: Iterable[str], names: IsName | None = None) -> list[list[Sentence]]:
    """Each text's sentences. Much faster than one text at a time."""
    split = [sentences_in(limits.check_text(text, "text", limits.TEXT_CHARACTERS), names) for text in texts]
    annotate([words for sentences in split for words in sentences])
    return [_with_pronouns_resolved([_sentence(words) for words in sentences]) for sentences in split]


def sentences_in(text: str, names: IsName | None) -> list[Words]:
    paragraphs = (naming.join_names(words, names) for words in tokens.paragraphs_of(text))
    return [words for paragraph in paragraphs for words in tokens.sentences_of(paragraph)]


def annotate(sentences: Sequence[Words]) -> None:
    """Give each sentence that is short enough its tree."""
    readable = [words for words in sentences if len(words) <= LONGEST_SENTENCE]
    for words in readable:
        naming.disguise(words)
    syntax.annotate(readable)
    for words in readable:
        repairs.repair_tags(words)


def asked_clauses(reading: questions.Reading | None) -> tuple[Clause, ...]:
    frames = reading.frames if reading else []
    return tuple(clause for frame in frames for clause in clauses_of(replace(frame, modality="asked")))


def _sentence(words: Words) -> Sentence:
    text, is_question = text_of(words, asides=True), questions.is_question(words)
    if len(words) > LONGEST_SENTENCE:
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
