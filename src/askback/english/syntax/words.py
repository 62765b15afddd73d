"""A word in its sentence, which the later steps tag, link and move."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from askback.english import lexicon
from askback.english.clause import Asks
from askback.english.lexicon import AUXILIARIES, PREPOSITIONS, word_set

NEGATIONS = frozenset(["not", "never", "no longer"])
RELATIVES = word_set("that who whom which whose where when")
_LOOSE_PUNCTUATION = word_set(", . ; : ! ? / - -- \N{EN DASH} \N{EM DASH} ... \N{HORIZONTAL ELLIPSIS}")


@dataclass(slots=True, eq=False)
class Word:
    text: str  # as typed
    norm: str  # lower case and in full ("n't" is "not"), but a name keeps its capitals: "May" is not "may"
    spaced: bool = True  # a space comes before it
    shown: str = ""  # what the parser sees in its place, if that is not the text
    aside: str = ""  # a remark in brackets after it, which the parser does not see
    is_name: bool = False  # known or quoted, so never to be split or read as grammar
    tag: str = ""  # Penn Treebank's
    dep: str = ""  # how it depends on its head, in ClearNLP's labels
    head: "Word | None" = field(default=None, repr=False)
    children: "list[Word]" = field(default_factory=list, repr=False)
    position: int = -1
    asks: Asks | None = None  # it stands for a question's blank, and `text` is the noun asked for
    is_answer: bool = False

    @property
    def is_blank(self) -> bool:
        """Filled or not."""
        return self.asks is not None or self.is_answer

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith(("VB", "MD"))

    @property
    def is_finite(self) -> bool:
        return self.tag in ("VBD", "VBZ", "VBP", "MD")

    @property
    def is_nominal(self) -> bool:
        return self.tag.startswith("NN") or self.tag in ("PRP", "CD")

    @property
    def is_proper(self) -> bool:
        return self.is_name or self.tag.startswith("NNP") or (not self.norm[:1].islower() and self.norm[:1].isalpha())

    @property
    def is_adverb(self) -> bool:
        return self.tag.startswith("RB") or self.norm in NEGATIONS

    @property
    def is_preposition(self) -> bool:
        return self.norm in PREPOSITIONS and not self.is_verb

    @property
    def is_punctuation(self) -> bool:
        return self.text in _LOOSE_PUNCTUATION

    @property
    def forms(self) -> dict[lexicon.Form, str]:
        """The forms of a verb that it could be, whatever its tag."""
        return {} if self.is_name else lexicon.verb_forms(self.norm)

    @property
    def can_be_participle(self) -> bool:
        return "participle" in self.forms or (
            self.norm.endswith("ed") and self.tag in ("VBN", "VBD") and not self.forms
        )

    @property
    def base(self) -> str:
        """As a verb, its dictionary form."""
        return lexicon.base_of(self.norm, "base" if self.tag in ("VB", "VBP") else None)

    @property
    def is_auxiliary(self) -> bool:
        return self.norm in AUXILIARIES and not (self.norm in lexicon.MODALS and self.tag == "NN")

    def child(self, *deps: str) -> "Word | None":
        return next((child for child in self.children if child.dep in deps), None)

    def subtree(self) -> list["Word"]:
        words = [self]
        for word in words:
            words.extend(word.children)
        return sorted(words, key=lambda word: word.position)

    def ancestors(self) -> Iterator["Word"]:
        word = self.head
        while word:
            yield word
            word = word.head

    def attach(self, head: "Word | None", dep: str) -> None:
        if self.head:
            self.head.children.remove(self)
        self.head, self.dep = head, dep
        if head:
            head.children.append(self)
            head.children.sort(key=lambda child: child.position)


Words = list[Word]


def supplied(text: str, tag: str) -> Word:
    """A word that the grammar needs and the text lacks."""
    return Word(text, text, tag=tag)


def text_of(words: Sequence[Word], *, asides: bool = False) -> str:
    parts = [(" " if word.spaced else "") + word.text + (word.aside if asides else "") for word in words if word.text]
    return "".join(parts).strip()


def trimmed(words: Sequence[Word]) -> Words:
    """Without the punctuation at either end."""
    start, end = 0, len(words)
    while start < end and words[start].is_punctuation:
        start += 1
    while start < end and words[end - 1].is_punctuation:
        end -= 1
    return list(words[start:end])


def norms(words: Sequence[Word]) -> list[str]:
    return [word.norm for word in words]
