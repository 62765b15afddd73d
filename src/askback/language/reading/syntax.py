"""spaCy's part: a tag and a head for each word."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from askback.language.models import PARSER
from askback.language.reading.words import Words

if TYPE_CHECKING:
    from spacy.language import Language

_UNUSED = ["senter", "attribute_ruler", "lemmatizer", "ner"]

_lock = threading.Lock()  # spaCy's pipes pass a batch to each other through shared state


def annotate(sentences: Sequence[Words]) -> None:
    """Make each sentence one tree."""
    if sentences:
        with _lock:
            _annotate(_pipeline(), sentences)


def _annotate(pipeline: "Language", sentences: Sequence[Words]) -> None:
    from spacy.tokens import Doc

    strings = pipeline.vocab.strings
    docs = [
        Doc(
            pipeline.vocab,
            words=[word.shown or word.text for word in words],
            spaces=[*(word.spaced for word in words[1:]), False],
            sent_starts=[True] + [False] * (len(words) - 1),
        )
        for words in sentences
    ]
    for words, doc in zip(sentences, pipeline.pipe(docs), strict=True):
        for position, (word, token) in enumerate(zip(words, doc, strict=True)):
            word.position, word.tag, word.dep = position, strings[token.tag], strings[token.dep]
            if (head := token.head.i) != position:
                word.head = words[head]
                words[head].children.append(word)


@cache
def _pipeline() -> "Language":
    return PARSER.load(_read)


def _read(folder: Path) -> "Language":
    import spacy

    return spacy.load(folder, exclude=_UNUSED)
