"""Cuts a clause into its smallest phrases, any of which a question may mention or ask for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from askback.english import lexicon
from askback.english.clause import Clause, Role
from askback.english.lexicon import ARTICLES, PREPOSITIONS, word_set
from askback.qa.pairs.selection.terms import Term, terms_of

OWNER = "'s"
_JOINING = word_set("and or that which who when it he she they")
_LINKS = (PREPOSITIONS - {"like", "about", "around", "over", "per"}) | _JOINING
_WORD = re.compile(r"\S+")
_OWNS = re.compile(r"(?:['\u2019]s|(?<=s)['\u2019])$")


@dataclass(eq=False)
class Constituent:
    """ "The king of Spain's ship" is three: "the king", "Spain" marked "of", and "ship" marked as owned."""

    role: Role
    marker: str  # the role's own, for its first phrase
    start: int  # in the role's text
    end: int
    terms: list[Term] = field(default_factory=list)
    previous: "Constituent | None" = None
    owns: bool = False  # the next phrase

    @property
    def text(self) -> str:
        return self.role.text[self.start : self.end]

    @property
    def head(self) -> Term:
        """The word that it is about: "actions" in "actions performed"."""
        plain = [term for term in self.terms if term.sort != "word" or not term.text.endswith(("ed", "ly"))]
        return (plain or self.terms)[-1]


def phrases_of(clause: Clause) -> list[Constituent]:
    return [phrase for role in clause.roles for phrase in _of_role(role)]


def text_of(run: list[Constituent]) -> str:
    """Of neighbouring phrases of one role."""
    text = run[0].role.text[run[0].start : run[-1].end].rstrip(" ,;")
    return _OWNS.sub("", text) if run[-1].owns else text


def _of_role(role: Role) -> list[Constituent]:
    terms, phrases = terms_of(role.text, opens=False), list(_cut(role))
    for previous, phrase in zip([None, *phrases], phrases, strict=False):
        phrase.previous = previous
        phrase.terms = [term for term in terms if phrase.start <= term.start < phrase.end]
    return phrases


def _cut(role: Role) -> Iterator[Constituent]:
    if role.is_time:
        yield Constituent(role, role.marker, 0, len(role.text))
        return
    marker, current = role.marker, None
    for word in _WORD.finditer(role.text):
        if current and (word[0] in _LINKS or word[0] in ARTICLES or _takes_object(current)):
            yield current
            marker, current = "object" if not current.text.endswith(",") else "and", None
        if word[0] in _LINKS and word.start():
            marker = word[0]
            continue
        current = current or Constituent(role, marker, word.start(), word.end())
        current.end = word.end()
        if _OWNS.search(word[0]) and word.end() < len(role.text):
            current.owns = True
            yield current
            marker, current = OWNER, None
    if current:
        yield current


def _takes_object(phrase: Constituent) -> bool:
    """ "To maintain", "by crossing"."""
    forms = lexicon.verb_forms(phrase.text)
    return ("base" in forms and phrase.marker == "to") or ("gerund" in forms and phrase.marker in PREPOSITIONS)
