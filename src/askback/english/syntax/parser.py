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

_Shown = tuple[tuple[str, bool], ...]  # each word, and whether a space comes before it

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
        self._last: dict[_Shown, list[tuple[str, str, int]]] = {}  # a turn is parsed for its act, then its facts
        operations = NumpyOps(use_blis=False)  # NumPy's matrix products make parsing 1.7 times as fast
        for name, pipe in self._pipeline.pipeline:
            for layer in pipe.model.walk():  # type: ignore[attr-defined]
                layer.ops = operations
            for label in self._pipeline.pipe_labels.get(name, []):
                self._pipeline.vocab.strings.add(label)

    def annotate(self, sentences: Sequence[Words]) -> None:
        from spacy.tokens import Doc

        keys = [tuple((word.shown or word.text, word.spaced) for word in words) for words in sentences]
        trees = {key: self._last[key] for key in keys if key in self._last}
        new = [key for key in dict.fromkeys(keys) if key not in trees]
        # Outside a memory zone, spaCy keeps every word that it has ever seen.
        with self._pipeline.memory_zone(), self._threads.limit(limits=1, user_api="blas"):
            docs = [
                Doc(
                    self._pipeline.vocab,
                    words=[text for text, _ in key],
                    spaces=[*(spaced for _, spaced in key[1:]), False],
                    sent_starts=[i == 0 for i in range(len(key))],
                )
                for key in new
            ]
            for key, doc in zip(new, self._pipeline.pipe(docs), strict=True):
                trees[key] = [(token.tag_, token.dep_, token.head.i) for token in doc]
        self._last = trees
        for words, key in zip(sentences, keys, strict=True):
            for position, (word, (tag, dep, head)) in enumerate(zip(words, trees[key], strict=True)):
                word.position, word.tag, word.dep = position, tag, dep
                if head != position:
                    word.head = words[head]
                    words[head].children.append(word)


@cache
def _parser() -> _Parser:
    return PARSER.load(_Parser)
