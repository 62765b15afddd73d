"""spaCy's part: a tag and a head for each word."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from askback.english.models import PARSER
from askback.english.syntax.words import Words

# Our words are cut already, and lemmas come from the lexicon. Leaving these out makes loading five times faster.
_UNUSED = ["tokenizer", "strings", "senter", "attribute_ruler", "lemmatizer", "ner"]
_NO_TOKENIZER = "askback.no_tokenizer"

_lock = threading.Lock()  # spaCy's pipes pass a batch to each other through shared state


def annotate(sentences: Sequence[Words]) -> None:
    """Make each sentence one tree."""
    if sentences:
        with _lock:
            _parser().annotate(sentences)


class _Parser:
    def __init__(self, folder: Path) -> None:
        import spacy
        from thinc.api import NumpyOps
        from threadpoolctl import ThreadpoolController

        spacy.util.registry.tokenizers.register(_NO_TOKENIZER, func=lambda: lambda _: None)
        self._pipeline = spacy.load(
            folder, exclude=_UNUSED, config={"nlp": {"tokenizer": {"@tokenizers": _NO_TOKENIZER}}}
        )
        self._threads = ThreadpoolController()
        operations = NumpyOps(use_blis=False)  # NumPy's matrix products make parsing 1.7 times as fast
        for name, pipe in self._pipeline.pipeline:
            for layer in pipe.model.walk():  # type: ignore[attr-defined]
                layer.ops = operations
            for label in self._pipeline.pipe_labels.get(name, []):
                self._pipeline.vocab.strings.add(label)

    def annotate(self, sentences: Sequence[Words]) -> None:
        from spacy.tokens import Doc

        # Outside a memory zone, spaCy keeps every word that it has ever seen.
        with self._pipeline.memory_zone(), self._threads.limit(limits=1, user_api="blas"):
            docs = [
                Doc(
                    self._pipeline.vocab,
                    words=[word.shown or word.text for word in words],
                    spaces=[*(word.spaced for word in words[1:]), False],
                    sent_starts=[i == 0 for i in range(len(words))],
                )
                for words in sentences
            ]
            for words, doc in zip(sentences, self._pipeline.pipe(docs), strict=True):
                for position, (word, token) in enumerate(zip(words, doc, strict=True)):
                    word.position, word.tag, word.dep = position, token.tag_, token.dep_
                    if (head := token.head.i) != position:
                        word.head = words[head]
                        words[head].children.append(word)


@cache
def _parser() -> _Parser:
    return PARSER.load(_Parser)
