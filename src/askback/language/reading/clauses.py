"""Turns a frame into clauses: one for each item of its lists."""

from itertools import product
from math import prod
from typing import NamedTuple

from askback.language import lexicon
from askback.language.clause import Clause, Role
from askback.language.lexicon import FUNCTION_WORDS, POSSESSIVES, PRONOUNS, word_set
from askback.language.reading import copulas
from askback.language.reading.frames import Frame, marker_length
from askback.language.reading.lists import Item, items_of
from askback.language.reading.predicates import Predicate, predicate_of
from askback.language.reading.words import Words, norms, supplied, text_of, trimmed
from askback.language.times import is_time

_MOST_CLAUSES = 400  # from one frame; past it, its lists stay whole
_NOBODY = {"nobody": "anybody", "nothing": "anything", "none": "any", "no": "any", "nowhere": "anywhere"}
_TOGETHER = word_set("together other another jointly combined total apart same alike")
_MUTUAL = word_set("marry meet merge divorce agree differ collide relate connect be")
_OF_WORKS = word_set("write direct read watch publish compose star author film adapt translate paint sing record")
_GIVING = word_set("award give grant hand lend offer owe pay sell send show teach")
_WHOLE = word_set("between among amongst if unless when while because although whether")


class _Part(NamedTuple):
    marker: str
    words: Words


def clauses_of(frame: Frame) -> list[Clause]:
    predicate = predicate_of(frame.verbs)
    phrases = [phrase for phrase in frame.phrases if not predicate.take_adverb(phrase)]
    subject = frame.subject
    if norms(subject) == ["there"] and phrases:  # "There is a mill in Cork"
        subject, phrases = phrases[0], phrases[1:]
    if not subject or not predicate.words:
        return []
    plural = frame.verbs[0].norm in ("are", "were", "have", "do") or frame.verbs[0].tag == "VBP"
    is_one = frame.verbs[0].norm in ("is", "was", "has", "does") or frame.verbs[0].tag == "VBZ"
    if predicate.lemma == "be":
        typed_subject = subject
        subject, noun, phrases = copulas.recast(subject, phrases)
        is_one = is_one and subject is typed_subject
        _add_noun(predicate, noun, plural)
    parts = [_Part("subject", subject), *_in_order([_part(phrase) for phrase in phrases], predicate)]
    replaced = next((part for part in parts if part.marker in ("instead of", "rather than", "in place of")), None)
    if replaced:
        parts.remove(replaced)
        predicate.change = "instead"
    parts = [_without_no(part, predicate) for part in parts if part.words]
    return [
        Clause(
            " ".join(predicate.words),
            predicate.lemma,
            tuple(_role(part.marker, item.words, plural) for part, item in zip(parts, items, strict=True)),
            predicate.holds and not any(item.denied for item in items),
            predicate.modality if frame.modality == "asserted" else frame.modality,
            None if predicate.change == "no longer" and predicate.holds else predicate.change,
            frame.confidence,
            predicate.passive,
            text_of(replaced.words[marker_length(replaced.words) :]) if replaced and replaced.words else None,
        )
        for items in _combinations(parts, predicate, frame, is_one)
    ]


def _add_noun(predicate: Predicate, noun: Words, plural: bool) -> None:
    """ "are citizens" is worded, like every predicate, for one thing: "is a citizen"."""
    if not noun:
        return
    words = [word.norm if word.norm in FUNCTION_WORDS else word.text for word in noun]
    head = next((i - 1 for i, word in enumerate(words) if i and word == "of"), len(words) - 1)
    if plural and lexicon.is_plural(words[head]) and not any(word.tag == "CD" or word.norm == "some" for word in noun):
        words[head] = lexicon.singular(words[head])
        if words[0] not in lexicon.DETERMINERS:
            words.insert(0, lexicon.article_for(words[0]))
    predicate.words += words
    predicate.lemma = " ".join(["be", *(word.lower() for word in words if word not in lexicon.ARTICLES)])


def _part(phrase: Words) -> _Part:
    length = marker_length(phrase)
    if length and length < len(phrase):
        return _Part(" ".join(norms(phrase[:length])).removeprefix("in order "), trimmed(phrase[length:]))
    if len(phrase) == 1 and (phrase[0].asks or phrase[0].is_answer):
        return _Part("" if phrase[0].is_adverb else "object", phrase)
    is_adverbial = phrase[-1].is_adverb and not any(word.is_nominal or word.is_verb for word in phrase)
    is_date = is_time(text_of(phrase)) and any(word.dep in ("npadvmod", "advmod") for word in phrase)
    is_participial = phrase[0].tag in ("VBG", "VBN") and phrase[0].dep == "advcl"
    return _Part("" if length or is_adverbial or is_date or is_participial else "object", phrase)


def _in_order(parts: list[_Part], predicate: Predicate) -> list[_Part]:
    """ "gave Ada a book" is "gave a book to Ada"."""
    if [part.marker for part in parts[:2]] == ["object", "object"] and predicate.lemma in _GIVING:
        return [parts[1], _Part("to", parts[0].words), *parts[2:]]
    return parts


def _without_no(part: _Part, predicate: Predicate) -> _Part:
    """ "has no car" denies "has a car"."""
    first, *rest = part.words
    if first.norm not in _NOBODY or first.is_answer or norms(rest[:1]) in (["more"], ["less"], ["fewer"], ["later"]):
        return part
    if part.marker not in ("subject", "object") or (first.norm == "no" and not rest):
        return part
    predicate.holds = not predicate.holds
    if first.norm == "no" and part.marker == "object":
        return _Part(part.marker, rest)
    if norms(part.words[:2]) == ["no", "one"]:
        return _Part(part.marker, [supplied("anyone", "NN"), *rest[1:]])
    return _Part(part.marker, [supplied(_NOBODY[first.norm], "DT"), *rest])


def _combinations(parts: list[_Part], predicate: Predicate, frame: Frame, is_one: bool) -> list[tuple[Item, ...]]:
    """Every choice of one item from each part."""
    said = {word.norm for phrase in [frame.verbs, *frame.phrases] for word in phrase}
    is_mutual = predicate.lemma.split()[0] in _MUTUAL and (
        len(parts) == 1 or (predicate.lemma == "be" and parts[1].words[-1].tag == "NNS" and parts[1].marker == "object")
    )
    is_mutual = is_mutual or (
        predicate.lemma in _MUTUAL - {"be"} and all(p.marker in ("in", "on", "at") for p in parts[1:])
    )
    is_work = not _OF_WORKS.isdisjoint(predicate.lemma.split())
    lists = []
    for part in parts:
        is_joint = is_one or is_mutual or not said.isdisjoint(_TOGETHER)
        if part.marker in _WHOLE or (part.marker == "subject" and is_joint and part.words[0].norm != "neither"):
            lists.append([Item(part.words)])
        else:
            maybe_title = is_work and (part.marker == "subject") == predicate.passive
            lists.append(items_of(part.words, negated=not predicate.holds, maybe_title=maybe_title))
    longest = max(map(len, lists))
    if "respectively" in said and all(len(items) in (1, longest) for items in lists):
        return [tuple(items[min(i, len(items) - 1)] for items in lists) for i in range(longest)]
    if "respectively" in said or prod(map(len, lists)) > _MOST_CLAUSES:
        return [tuple(Item(part.words) for part in parts)]
    return list(product(*lists))


def _role(marker: str, words: Words, plural: bool) -> Role:
    if blank := next((word for word in words if word.asks), None):
        return Role(marker, blank.text if len(words) == 1 else text_of(words), blank.asks)
    first, text = words[0], text_of(words)
    if len(words) == 1 and first.is_name:
        text = _unquoted(text)
    is_ordinary = first.norm in FUNCTION_WORDS or (
        plural and first.tag in ("NNS", "JJ") and lexicon.is_known(first.norm)
    )
    if first.position == 0 and is_ordinary and first.norm != "i" and not (len(words) > 1 and words[1].is_proper):
        text = text[0].lower() + text[1:] if text[1:2].islower() or len(first.text) == 1 else text
    is_pronoun = first.norm in POSSESSIVES or (
        len(words) == 1 and first.norm.lower() in PRONOUNS and not first.is_proper
    )
    return Role(marker, text, pronoun=is_pronoun or text == "I", answer=any(word.is_answer for word in words))


def _unquoted(text: str) -> str:
    quotes = "\"'\u201c\u201d\u2018\u2019"
    return text[1:-1].strip(" ,.") or text if text[0] in quotes and text[-1] in quotes else text
