"""What "she" and "And Marie?" stand for. Both are resolved by writing the name into the sentence."""

import re

import numpy as np

from askback.dialogue import answering
from askback.dialogue.parts import Parts
from askback.dialogue.state import Exchange, State
from askback.english import generation, parsing, phrases
from askback.english.lexicon import FINITE_AUXILIARIES, FUNCTION_WORDS, QUESTION_WORDS
from askback.english.times import is_time
from askback.graph import View
from askback.qa.context import Choice
from askback.values import Answer, Pattern

_PRONOUN = re.compile(r"\b(he|him|his|she|her|its?|they|them|their)\b(?! true\b)", re.IGNORECASE)
_PERSONAL = ("he", "him", "his", "she", "her")
_ELLIPSIS = re.compile(r"(?:(?:and )?(?:what|how) about|and) (.+?)[ ?.]*", re.IGNORECASE)
STEPS_LOOKED_AT = 20


def resolve(parts: Parts, state: State, text: str) -> str | Choice:
    """A question that leans on the turns before it, as one that stands alone."""
    match = _ELLIPSIS.fullmatch(text)
    if state.exchange and match and match[1].split()[0].lower() not in QUESTION_WORDS | FINITE_AUXILIARIES:
        newcomer = re.sub(r"^(?:his|her|its|their|the(?= [a-z])) |['\u2019]s$", "", match[1])
        text = completed(parts, state, state.exchange, newcomer) or text
    pronoun, found = readings(parts, state, text)
    if not found or parts.teacher.is_taught(text, state.speaker):
        return text
    if len(found) > 1:  # what the base knows may leave only one
        known = {
            name: one for name, one in found.items() if isinstance(answering.can_answer(parts, state, one), Answer)
        }
        found = known or found
    return choice(pronoun, found) if len(found) > 1 else next(iter(found.values()))


def readings(parts: Parts, state: State, text: str) -> tuple[str, dict[str, str]]:
    """A pronoun that the text itself does not explain, and the text with each name that it may stand for."""
    pronoun = _PRONOUN.search(text)
    if pronoun is None or not state.topics or not _is_unresolved(parts, text):
        return "", {}
    view, word = parts.view(state.speaker), pronoun[0].lower()
    candidates = [key for key in state.topics if not is_time(key)]
    people = [key for key in candidates if _is_person(view, key)]
    if word in _PERSONAL:
        candidates = people or [key for key in candidates[:1] if _name(view, key).istitle()]
    elif word in ("it", "its"):
        candidates = [key for key in candidates if key not in people]
    names = (_name(view, key) for key in candidates)
    return pronoun[0], {name: _with_name(text, word, name) for name in names}


def choice(pronoun: str, readings: dict[str, str]) -> Choice:
    return Choice("entity", pronoun, f'Which do you mean by "{pronoun.lower()}"?', readings, remember=False)


def completed(parts: Parts, state: State, exchange: Exchange, newcomer: str) -> str | None:
    """The last question, of another relation or of someone else, in place of the mention most like them."""
    mentions = [mention for mention in exchange.mentions if exchange.text and mention in exchange.text]
    if not mentions or exchange.text is None:
        return None
    view, newcomer = parts.view(state.speaker), phrases.bare(newcomer)
    subject, relation = (exchange.pattern or Pattern()).subject, view.graph.relations.find_key(newcomer)
    if subject and relation is not None:
        return generation.ask(_name(view, subject), view.graph.relations.name(relation), None)
    key = parts.grounder.entity(view, newcomer, state.context())
    steps = _steps(view, key) if isinstance(key, str) else set()

    def likeness(mention: str) -> tuple[bool, int]:
        return is_time(mention) == is_time(newcomer), len(steps & _steps(view, exchange.mentions[mention]))

    return exchange.text.replace(max(sorted(mentions, key=exchange.text.index), key=likeness), newcomer, 1)


def _is_unresolved(parts: Parts, text: str) -> bool:
    clauses = [clause for sentence in parsing.parse(text, names=parts.grounder.is_name) for clause in sentence.clauses]
    return not clauses or any(role.pronoun for clause in clauses for role in clause.roles)


def _with_name(text: str, pronoun: str, name: str) -> str:
    def named(match: re.Match[str]) -> str:
        word = match[0].lower()
        if word[0] != pronoun[0] and not (word in _PERSONAL and pronoun in _PERSONAL):
            return match[0]
        following = re.match(r"\s+(\w+)", text[match.end() :])
        owns = word in ("his", "its", "their") or (word == "her" and following and following[1] not in FUNCTION_WORDS)
        return f"{name}'s" if owns else name

    return _PRONOUN.sub(named, re.sub(r"\b(he|she|it)['\u2019]s\b", r"\1 is", text, flags=re.IGNORECASE))


def _name(view: View, key: str) -> str:
    id = view.graph.entities.find_key(key)
    return key if id is None else view.graph.entities.name(id)


def _steps(view: View, key: str) -> set[int]:
    id = view.graph.entities.find_key(key)
    return set() if id is None else set(np.unique(view.adjacency.of_node(id) >> 32).tolist())


def _is_person(view: View, key: str) -> bool:
    """Whether it has a proper name, and one would ask "who" for it, and never "where"."""
    if not _name(view, key)[:1].isupper():
        return False
    words = []
    for step in sorted(_steps(view, key))[:STEPS_LOOKED_AT]:
        relation = view.graph.relations.name(step // 2)
        words.append(
            (generation.ask("X", relation, None) if step % 2 else generation.ask(None, relation, "X")).split()[0]
        )
    return "Who" in words and not {"Where", "When", "Which"}.intersection(words)
