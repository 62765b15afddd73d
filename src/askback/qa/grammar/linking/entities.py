"""Which entities a mention can mean, and how surely."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from askback.english import generation, lexicon
from askback.english.lexicon import word_set
from askback.graph import View
from askback.qa.context import Choice, Context
from askback.qa.grammar.linking.remembered import NOTHING, Remembered, meaning
from askback.qa.grammar.vocabulary import countries
from askback.search.name_index import Names, loose, plain

OPTIONS = 5
DETAIL_CHARACTERS = 60
LONGEST_GUESS = 60  # characters
FEW_ENTITIES = 2000  # among more, a lone first name is as likely a stranger's
# People leave these off the end of a name.
_SUFFIXES = word_set(
    "university college institute inc ltd llc corp corporation company group city river language fc jr"
)
_PARTICLES = word_set("al bin da de del della der di du el ibn la le van von")
_NOT_IN_NAMES = lexicon.DETERMINERS | lexicon.PREPOSITIONS | lexicon.CONJUNCTIONS | _SUFFIXES - {"jr"}

Certainty = Literal["named", "likely", "possible", "new"]


@dataclass(frozen=True)
class Referent:
    """A question may go on a "likely" entity. A statement needs a "named" one."""

    text: str
    ids: tuple[int, ...] = ()
    certainty: Certainty = "new"
    misspelt: bool = False


class Entities:
    def __init__(self, names: Names, remembered: Remembered, *, exact: bool) -> None:
        self.names = names
        self._remembered = remembered
        self.exact = exact
        self._denied: tuple[int, set[int]] = 0, set()

    def named(self, view: View, text: str, context: Context) -> Referent | None:
        """By a whole name, give or take its case, article, punctuation and accents."""
        name = loose(text)
        if (chosen := self._remembered.get("entity", name, context)) == NOTHING:
            return Referent(text)
        if chosen is not None and (id := view.graph.entities.find_key(chosen)) is not None and self._counts(view, id):
            return Referent(text, (id,), "named")
        if not (ids := self.called(view, name)):
            return None
        if len(ids) > 1 or self.exact:
            exact = [id for id in view.graph.entities.named(text) if id in ids]
            return Referent(text, tuple(exact or ids), "named" if exact or not self.exact else "likely")
        same_letters = name == plain(text) and self.names.of(ids[0])[0].isascii()
        is_same = same_letters or plain(text) in map(plain, self.names.of(ids[0]))
        return Referent(text, tuple(ids), "named" if is_same else "likely")

    def referent(self, view: View, text: str, context: Context) -> Referent:
        if found := self.named(view, text, context):
            return found
        name = loose(text)
        if ids := self.called(view, *countries.names_of(name)):
            return Referent(text, tuple(ids), "likely" if self.exact else "named")
        if text.islower() and (ids := self.called(view, lexicon.singular(name), name.removesuffix("s"), f"{name}s")):
            return Referent(text, tuple(ids), "likely")
        if len(name) > LONGEST_GUESS or any(map(str.isdigit, name)):  # 1858 is not 1859
            return Referent(text)
        return self._by_part(view, text, name, context) or self._by_slip(view, text, name) or Referent(text)

    def short_for(self, view: View, word: str, context: Context) -> Referent | None:
        """A common word as someone's name, in a small graph: "jack" for Jack Moore."""
        found = self._by_part(view, word.title(), word, context) if len(view.graph.entities) <= FEW_ENTITIES else None
        return replace(found, text=word) if found and found.certainty == "likely" else None

    def fuller(self, view: View, text: str, context: Context) -> Referent | None:
        """Whom else a known name may be short for: "Ben" is stored, and so is Ben Carter."""
        found = self._by_part(view, text, loose(text), context) if len(view.graph.entities) <= FEW_ENTITIES else None
        return replace(found, certainty="possible") if found and found.certainty == "likely" else None

    def called(self, view: View, *names: str) -> list[int]:
        ids = dict.fromkeys(id for name in names for id in self.names.called(name))
        return [id for id in ids if self._counts(view, id)]

    def choice(self, view: View, referent: Referent, ids: Iterable[int]) -> Choice:
        ids = sorted(ids, key=view.degree, reverse=True)[:OPTIONS]
        entities = view.graph.entities
        names = [entities.name(id) for id in ids]
        labels = [
            f"{name} ({_detail(view, id)})" if names.count(name) > 1 else name
            for id, name in zip(ids, names, strict=True)
        ]
        if len(set(labels)) < len(ids):
            labels = [f"{name} ({entities.key(id)})" for id, name in zip(ids, names, strict=True)]
        options = {label: meaning(entities.key(id)) for id, label in zip(ids, labels, strict=True)}
        text = (
            f"Which {referent.text} do you mean?" if len(ids) > 1 else f'By "{referent.text}", do you mean {names[0]}?'
        )
        return Choice("entity", loose(referent.text), text, options, remember=referent.misspelt)

    def _counts(self, view: View, id: int) -> bool:
        """Whether the speaker has been told anything of it, if only what is not so."""
        if view.degree(id):
            return True
        graph = view.graph
        if self._denied[0] != graph.sequence:
            self._denied = graph.sequence, {end for triple in graph.denied for end in triple[::2]}
        return id in self._denied[1] or any(id in triple[::2] for triple in view.overlay)

    def _by_part(self, view: View, text: str, part: str, context: Context) -> Referent | None:
        if countries.of_people(part) or (lexicon.is_known(part) and text.islower()):
            return None
        wholes = [whole for whole in self.names.containing(part) if _may_shorten(whole, part)]
        owners = {id: whole for whole in wholes[:200] for id in self.called(view, whole)}
        owners = {
            id: whole for id, whole in owners.items() if not view.graph.entities.name(id).islower() or text.islower()
        }
        if not owners:
            return None
        if len(topical := [id for id in owners if view.graph.entities.key(id) in context.topics]) == 1:
            return Referent(text, tuple(topical), "likely")
        proper = {id: whole for id, whole in owners.items() if _is_capitalised(view.graph.entities.name(id), part)}
        usual = [id for id, whole in proper.items() if _is_usual_short_form(whole, part, len(view.graph.entities))]
        if not usual and len(owners) > OPTIONS:  # a common first name
            return None
        return Referent(text, tuple(usual or owners), "likely" if usual else "possible")

    def _by_slip(self, view: View, text: str, name: str) -> Referent | None:
        if len(name) < 5 or all(map(lexicon.is_known, name.split())):
            return None
        for certainty in ("likely", "possible"):
            near = [other for other in self.names.near(name) if self._slip(name, other) == certainty]
            ids = self.called(view, *near)
            wholes = (whole for word in near for whole in self.names.containing(word) if whole.endswith(word))
            if ids := ids or self.called(
                view, *(whole for whole in wholes if certainty == "likely" and _is_proper(whole))
            ):
                return Referent(text, tuple(ids), certainty, misspelt=True)
        return None

    def _slip(self, typed: str, known: str) -> Certainty:
        """Names that differ in their ending or by one letter for another are often two names: Daniel and Daniela."""
        pairs = [pair for pair in zip(typed.split(), known.split(), strict=False) if pair[0] != pair[1]]
        if typed.count(" ") != known.count(" "):
            return "likely" if typed.replace(" ", "") == known.replace(" ", "") else "new"
        word, other = pairs[0]
        is_alone, is_surname = " " not in typed, " " in typed and typed.endswith(word)
        is_swap = len(word) == len(other) and sorted(word) != sorted(other)
        if len(word) < 4 or (is_alone and len(word) < 6 and sorted(word) != sorted(other)):
            return "new"
        if self.names.has_word(word) or lexicon.is_known(word) or countries.names_of(typed) or word[0] != other[0]:
            return "new" if is_alone else "possible"
        at_the_end = word[:-2] == other[:-2] or word[:-1] == other or word == other[:-1]
        if is_surname:
            return "likely" if len(word) >= (7 if is_swap or at_the_end else 5) else "possible"
        return "possible" if is_swap or (at_the_end and len(word) < 10) or len(word) < 5 else "likely"


def _may_shorten(whole: str, part: str) -> bool:
    """A name is known by its first or last words, not by one in the middle of a long title."""
    words, given = whole.split(), part.split()
    return len(words) <= len(given) + 3 and (words[0] == given[0] or words[-1] == given[-1])


def _is_usual_short_form(whole: str, part: str, entities: int) -> bool:
    """ "Einstein" and "Harvard" are. "York" is not "New York", nor "Oxford" surely the "University of Oxford"."""
    words, given = whole.split(), part.split()
    rest = [word for word in words if word not in given]
    if words[0] == given[0] and _SUFFIXES.issuperset(rest):
        return True
    if words[-1] == given[-1]:
        return _is_proper(whole) and not countries.names_of(part)
    return _is_proper(whole) and entities <= FEW_ENTITIES and not countries.names_of(part)


def _is_capitalised(name: str, part: str) -> bool:
    """Whether a part is surely a piece of a proper name, and not an ordinary phrase."""
    is_phrase = " " in part and all(map(lexicon.is_known, part.split()))
    return not is_phrase and (name.islower() or not name.split()[-1].islower())


def _is_proper(name: str) -> bool:
    """Whether it may be a person's name."""
    words = name.split()
    if countries.names_of(name) or words[0] in ("new", "north", "south", "east", "west", "saint", "st", "san", "port"):
        return False
    inner = set(words) - _PARTICLES
    return inner.isdisjoint(_NOT_IN_NAMES) and not any(map(str.isdigit, name))


def _detail(view: View, id: int) -> str:
    """What tells an entity from its namesakes."""
    graph = view.graph
    if description := graph.entities.description(id):
        return textwrap.shorten(description, DETAIL_CHARACTERS, placeholder="...")
    facts = [*view.match(id, None, None)[:1].tolist(), *view.match(None, None, id)[:1].tolist()]
    if not facts:
        return graph.entities.key(id)
    subject, relation, object = facts[0]
    return generation.state(graph.entities.name(subject), graph.relations.name(relation), graph.entities.name(object))
