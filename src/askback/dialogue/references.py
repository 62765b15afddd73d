"""Follow-ups: "her email?", "the first one", "and Bo?", "only in Cork". Each is written out as a whole question."""

import re
from collections.abc import Iterable

from askback.dialogue.parts import Parts
from askback.dialogue.state import Exchange, State
from askback.english import generation, parsing, phrases
from askback.english.lexicon import FUNCTION_WORDS, QUESTION_WORDS
from askback.english.times import is_time
from askback.qa import decision, peers
from askback.qa.context import Choice
from askback.query import Catalog
from askback.values import Answer

STEPS_LOOKED_AT, MOST_TRIED = 20, 4

_PRONOUN = re.compile(r"\b(he|him|his|she|her|its?|they|them|their)\b(?! true\b)", re.IGNORECASE)
_PERSONAL = ("he", "him", "his", "she", "her")
_PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1, "former": 0, "latter": -1}
_NTH = re.compile(rf"\bthe ({'|'.join(_PLACES)})(?: one\b|(?=\s*[?.]*$))", re.IGNORECASE)
_GOES_ON = re.compile(
    r"(?:(?:and|ok|okay|so)\b,? ?)?(?:(?:what|how) about|same for) |and\b,? (?:for |about )?", re.IGNORECASE
)
_NARROWS = re.compile(
    r"(?:and |but )?(?:(?:only|just) (?:those |the ones )?|(how many|which|who) of (?:them|those|these) )(.+)",
    re.IGNORECASE,
)
_COUNTS = re.compile(
    r"(?:(?:and|so|ok) )?how many(?: (?:of|is|are|was|were|that|this|those|these|them|they|there|in|all|total))*\W*",
    re.IGNORECASE,
)


def resolve(parts: Parts, state: State, text: str) -> str | Choice | Answer:
    """The question in full. Where it could be completed in several ways, the matcher chooses, or else the user.

    One that asks only about the last answer, or that leans on something that cannot be found, gets its answer here.
    """
    if parts.teacher.is_taught(text, state.speaker) or not (state.exchange or state.topics):
        return text
    last, catalog = state.exchange, parts.reader.catalog(parts.view(state.speaker))
    if last and _COUNTS.fullmatch(text):
        return _counted(last.answer)
    if last and last.text and (narrowed := _NARROWS.fullmatch(text)):
        return _narrowed(last.text, narrowed[1], narrowed[2])
    if last and (nth := _NTH.search(text)) and -len(last.values) <= _PLACES[nth[1].lower()] < len(last.values) > 1:
        text = text[: nth.start()] + _name(catalog, last.values[_PLACES[nth[1].lower()]]) + text[nth.end() :]
    goes_on = _GOES_ON.match(text) if last else None
    rest = text[goes_on.end() :] if goes_on else text
    if named := _with_names(parts, state, catalog, rest):
        answerable = (
            {name: one for name, one in named.items() if _chance(parts, state, one) >= decision.SURE}
            if len(named) > 1
            else {}
        )
        options = answerable or named
        if len(options) == 1 or (last and list(options)[:1] == [_name(catalog, key) for key in last.values]):
            return next(iter(options.values()))
        pronoun = _PRONOUN.findall(rest)[0]
        return Choice("entity", pronoun, f'Which do you mean by "{pronoun.lower()}"?', options, remember=False)
    if last and (pronoun := _dangling(parts, state, catalog, rest)):
        return Answer("unknown", f'I cannot tell what "{pronoun}" stands for. Please ask again with its name.')
    if last and goes_on and rest.split(" ")[0].lower() not in QUESTION_WORDS:
        wholes = list(_completed(parts, state, catalog, last, rest.strip(" ?.!")))[:MOST_TRIED]
        return max(wholes, key=lambda whole: _chance(parts, state, whole)) if wholes[1:] else next(iter(wholes), rest)
    return rest


def _counted(listed: Answer | None) -> Answer:
    if listed is None or listed.status != "known" or not all(isinstance(one, str) for one in listed.values):
        return Answer("unknown", "I cannot tell what to count. Please ask the whole question.")
    if len(listed.values) == 1 and listed.values[0].isdigit():  # it was a count already
        return listed
    count = str(len(listed.values))
    return Answer("known", f"I know of {count}.", count, [count], 1.0, listed.evidence)


def _dangling(parts: Parts, state: State, catalog: Catalog, text: str) -> str:
    """A pronoun that the graph's reader would pass over, and so answer of everything: "What is their total?"."""
    pronoun = _PRONOUN.search(text)
    if pronoun is None or (pronoun[0].lower() not in ("it", "they") and phrases.stems_of(text[: pronoun.start()])):
        return ""
    if not _is_unresolved(parts, catalog, text):
        return ""
    best = next(iter(parts.reader.read(catalog.view, text, state.context()).candidates), None)
    return pronoun[0].lower() if best and best.probability >= decision.SURE and not best.reading.referents else ""


def _narrowed(before: str, asks: str | None, rest: str) -> str:
    before = before.rstrip(" ?.")
    if asks and asks.lower() == "how many":
        before = re.sub(
            r"^(?:who(?:'s| is| are)|which|what|who)\b",
            lambda word: "How many" + " are" * (len(word[0]) > 3 and word[0][2] in "oO"),
            before,
            flags=re.IGNORECASE,
        )
    return f"{before} {'and ' * bool(asks)}{rest.rstrip(' ?.')}?"


def _completed(parts: Parts, state: State, catalog: Catalog, last: Exchange, rest: str) -> Iterable[str]:
    """The last question of someone else, in place of the mention most like them; or another question of its subject."""
    mentions = [mention for mention in last.mentions if last.text and mention in last.text]
    found = parts.reader.analyse(catalog.view, rest, state.context()).mentions
    newcomers = [one for one in found if one.weight > 0.7 or one.sort == "name"]
    steps = {step for one in newcomers for id in one.entities[:1] for step in peers.own_steps(catalog, id)}

    def unlikeness(mention: str) -> tuple[bool, int]:
        return is_time(mention) != is_time(rest), -len(steps & _steps(catalog, last.mentions[mention]))

    if newcomers and last.text:
        said = re.sub(r"^(?:in|at|on|of|from) ", "", rest)
        yield from (last.text.replace(mention, said, 1) for mention in sorted(mentions, key=unlikeness)[:1])
    if mentions and not any(one.weight > 0.7 for one in newcomers):
        yield f"What is the {rest.removeprefix('the ')} of {mentions[0]}?"


def _chance(parts: Parts, state: State, question: str) -> float:
    """That the graph answers it."""
    found = parts.reader.read(parts.view(state.speaker), question, state.context()).candidates
    return found[0].probability if found and found[0].has_values else 0.0


def _with_names(parts: Parts, state: State, catalog: Catalog, text: str) -> dict[str, str]:
    """The text with each name that an unexplained pronoun may stand for, the last answer first."""
    pronoun = _PRONOUN.search(text)
    answered = state.exchange.values if state.exchange and state.exchange.answer else []
    candidates = [key for key in dict.fromkeys([*answered[: len(answered) == 1], *state.topics]) if not is_time(key)]
    if pronoun is None or not candidates or not _is_unresolved(parts, catalog, text):
        return {}
    word, people = pronoun[0].lower(), [key for key in candidates if _is_person(catalog, key)]
    if word in _PERSONAL:
        candidates = people or [key for key in state.topics[:1] if _name(catalog, key).istitle()]
    elif word in ("it", "its"):
        candidates = [key for key in candidates if key not in people]
    elif len(answered) == 1 and re.match(r"(?i)where\b", (state.exchange and state.exchange.text) or ""):
        candidates = candidates[1:]  # "they" are no place
    elif answered[1:]:
        everyone = generation.join([_name(catalog, key) for key in answered[:6]], "or")
        return {everyone: _with_name(text, word, everyone)} if len(answered) <= 6 else {}
    names = (_name(catalog, key) for key in candidates[:MOST_TRIED])
    return {name: _with_name(text, word, name) for name in names}


def _is_unresolved(parts: Parts, catalog: Catalog, text: str) -> bool:
    sentences = parsing.parse(text, names=lambda name: parts.reader.is_name(catalog.view, name))
    clauses = [clause for sentence in sentences for clause in sentence.clauses]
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


def _name(catalog: Catalog, key: str) -> str:
    id = catalog.graph.entities.find_key(key)
    return key if id is None else catalog.graph.entities.name(id)


def _steps(catalog: Catalog, key: str) -> frozenset[int]:
    id = catalog.graph.entities.find_key(key)
    return frozenset() if id is None else peers.own_steps(catalog, id)


def _is_person(catalog: Catalog, key: str) -> bool:
    """Whether it has a proper name, and one would ask "who" for it, and never "where"."""
    if not _name(catalog, key)[:1].isupper():
        return False
    asked = []
    for step in sorted(_steps(catalog, key))[:STEPS_LOOKED_AT]:
        relation = catalog.graph.relations.name(step // 2)
        asked.append(
            (generation.ask("X", relation, None) if step % 2 else generation.ask(None, relation, "X")).split()[0]
        )
    return "Who" in asked and not {"Where", "When", "Which"}.intersection(asked)
