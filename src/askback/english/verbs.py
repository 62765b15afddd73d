"""The grammar of a verb phrase that is given as text: its negation, number and voice."""

from collections.abc import Sequence
from functools import lru_cache

from askback.english import lexicon
from askback.english.lexicon import BE, DO, FINITE_AUXILIARIES, HAVE, MODALS, PREPOSITIONS, Form, verb_forms

_PLURAL = {"is": "are", "was": "were", "has": "have", "does": "do"}
_ACTIVE_FORM: dict[str, Form] = {"is": "singular", "was": "past", "being": "gerund", "been": "participle"}


def split(verb: str) -> tuple[str, list[str]]:
    """The auxiliary that a question or a "not" needs, and the words after it: "works at" is "does", "work at"."""
    parts = verb.split()
    position = _finite(parts)
    adverbs, finite, rest = parts[:position], parts[position], parts[position + 1 :]
    if finite == "cannot":
        return "can", [*adverbs, "not", *rest]
    following = next((word for word in rest if not word.endswith("ly") and word != "not"), "")
    is_perfect = following == "been" or "participle" in verb_forms(following)
    is_main = (finite in HAVE and not is_perfect) or (finite in DO and rest[:1] != ["not"])
    if finite in FINITE_AUXILIARIES and not is_main:
        return finite, [*adverbs, *rest]
    is_present = finite.endswith("s")
    return "does" if is_present else "did", [
        *adverbs,
        lexicon.base_of(finite, "singular" if is_present else "past"),
        *rest,
    ]


def negate(verb: str) -> str:
    """ "was born in" is "was not born in"; "works at" is "does not work at"."""
    auxiliary, rest = split(verb)
    return " ".join(["cannot", *rest] if auxiliary == "can" else [auxiliary, "not", *rest])


def agree(verb: str, subject: str) -> str:
    """Put a verb phrase, given in the singular, in its subject's number."""
    if not is_plural(subject):
        return verb
    parts = verb.split()
    finite = parts[position := _finite(parts)]
    if subject == "I" and finite in ("is", "was"):
        parts[position] = "am" if finite == "is" else "was"
    else:
        parts[position] = _PLURAL.get(finite) or verb_forms(finite).get("singular", finite)
    return " ".join(parts)


def active(predicate: str) -> str | None:
    """ "was built" is "built", and "has been sold" is "has sold". None if the predicate is no plain passive."""
    parts = predicate.split()
    be = max((i for i, word in enumerate(parts) if word in BE), default=len(parts))
    verb = next((i for i in range(be + 1, len(parts)) if "participle" in verb_forms(parts[i])), None)
    if verb is None or "to" in parts:
        return None
    form = _ACTIVE_FORM.get(parts[be], "base")
    if form in ("base", "participle") and parts[0] not in MODALS | HAVE:
        return None
    inflected = lexicon.inflect(lexicon.base_of(parts[verb], "participle"), form)
    return " ".join([*parts[:be], *parts[be + 1 : verb], inflected, *parts[verb + 1 :]])


def head_of(phrase: str) -> str:
    """The noun that a phrase is about: "place" in "place of birth"."""
    head, *rest = phrase.split() or [phrase]
    for word in rest:
        if (
            word in PREPOSITIONS
            or word in ("that", "who", "which")
            or (lexicon.is_plural(head) and _is_participle(word))
        ):
            break
        head = word
    return head


@lru_cache(maxsize=4096)
def is_plural(phrase: str) -> bool:
    """Names count as singular: "Athens", "Friends"."""
    head = head_of(phrase)
    is_pronoun = phrase == "I" or phrase.lower() in ("you", "we", "they", "these", "those")
    if phrase == f"the {head}":
        head = head.lower()  # "the Romans", but not the title "The Birds"
    return is_pronoun or (lexicon.is_plural(head) and not head.endswith(("ics", "news", "states", "blues")))


def _is_participle(word: str) -> bool:
    return "participle" in verb_forms(word.rstrip(","))


def _finite(parts: Sequence[str]) -> int:
    """Which word carries the tense. Only adverbs come before it."""
    for position, word in enumerate(parts):
        if word in FINITE_AUXILIARIES or verb_forms(word).keys() & {"past", "singular"} or not lexicon.is_adverb(word):
            return position
    return 0
