"""Turns a frame into clauses: one for each item of its lists."""

from dataclasses import replace
from itertools import product
from math import prod

from askback.english import lexicon
from askback.english.clause import Clause
from askback.english.lexicon import word_set
from askback.english.syntax import copulas
from askback.english.syntax.frames import Frame
from askback.english.syntax.lists import Item, items_of
from askback.english.syntax.phrases import marker_length
from askback.english.syntax.predicates import Predicate, predicate_of
from askback.english.syntax.roles import Part, part_of, role_of
from askback.english.syntax.words import Words, norms, supplied, text_of

_MOST_CLAUSES = 400  # from one frame; past it, its lists stay whole
_ANY = {"nobody": "anybody", "nothing": "anything", "none": "any", "no": "any"}
_TOGETHER = word_set("together other another jointly combined total apart same alike")
_MUTUAL_VERBS = word_set("marry meet merge divorce agree differ collide relate connect")
_MUTUAL_NOUNS = lexicon.KIN | word_set("couple cousin neighbor neighbour partner rival team twin")
_OF_WORKS = word_set("write direct read watch publish compose star author film adapt translate paint sing record")
_GIVING_TO = lexicon.GIVING - {"allow", "ask", "deny", "tell"}
_REPLACING = ("instead of", "rather than", "in place of")
_TAKE_NO_LIST = word_set("between among amongst if unless when while because although whether")


def clauses_of(frame: Frame) -> list[Clause]:
    return [clause for one_way in _each_way(frame) for clause in _clauses(one_way)]


def _each_way(frame: Frame) -> list[Frame]:
    """ "Ada and Bo are married" is said of each, about the other. So is "Ada and Bo are friends"."""
    first, *rest = frame.phrases or [[]]
    if frame.verbs[0].norm not in ("are", "were") or frame.modality != "asserted":
        return [frame]
    if frame.verbs[-1].norm in ("married", "engaged", "related") and not first:
        link = [supplied("to", "IN")]
    elif len(first) == 1 and lexicon.is_plural(first[0].norm) and lexicon.singular(first[0].norm) in _MUTUAL_NOUNS:
        link = [*first, supplied("of", "IN")]
    else:
        return [frame]
    pair = [item.words for item in items_of(frame.subject, "subject", negated=False, maybe_title=False)]
    if len(pair) != 2:
        return [frame]
    return [replace(frame, subject=one, phrases=[[*link, *other], *rest]) for one, other in (pair, pair[::-1])]


def _clauses(frame: Frame) -> list[Clause]:
    predicate = predicate_of(frame.verbs)
    parts = _parts(frame, predicate)
    if not parts or not predicate.words:
        return []
    replaced = next((part.words for part in parts if part.marker in _REPLACING), [])
    parts = [_without_no(part, predicate) for part in parts if part.marker not in _REPLACING]
    if predicate.holds and predicate.modality == "asserted" and any(_is_a_guess(part.words) for part in parts):
        predicate.modality = "asserted" if predicate.words[0] == "can" else "possible"
    change = None if predicate.change == "no longer" and predicate.holds else predicate.change
    return [
        Clause(
            predicate=" ".join(predicate.words),
            lemma=predicate.lemma,
            roles=tuple(
                role_of(part.marker, item.words, has_plural_verb=predicate.number == "plural")
                for part, item in zip(parts, items, strict=True)
            ),
            holds=predicate.holds != any(item.opposed for item in items),
            modality=predicate.modality if frame.modality == "asserted" else frame.modality,
            change="instead" if replaced else change,
            confidence=frame.confidence,
            passive=predicate.passive,
            replaces=text_of(replaced[marker_length(replaced) :]) if replaced else None,
        )
        for items in _combinations(parts, predicate)
    ]


def _parts(frame: Frame, predicate: Predicate) -> list[Part]:
    """The subject first. What belongs to the predicate is moved into it."""
    subject = frame.subject
    phrases = [phrase for phrase in frame.phrases if not predicate.take_adverb(phrase)]
    if norms(subject) == ["there"] and phrases:  # "There is a mill in Cork"
        subject, *phrases = phrases
        if not phrases and predicate.words[-1:] in (["is"], ["was"]):
            predicate.words[-1], predicate.lemma = "exists" if predicate.words[-1] == "is" else "existed", "exist"
    if not subject:
        return []
    if predicate.lemma == "be":
        recast, noun, phrases = copulas.recast(subject, phrases)
        predicate.take_noun(noun)
        if recast is not subject and predicate.number == "singular":
            predicate.number = None  # the verb agreed with the other side
        subject = recast
    parts = [part for part in map(part_of, phrases) if part.words]
    if predicate.lemma in _GIVING_TO:
        parts = _with_the_receiver_last(parts)
    return [Part("subject", subject), *parts]


def _is_a_guess(words: Words) -> bool:
    """ "Rome or Milan" names neither."""
    return "or" in norms(words) and all(word.is_proper or word.norm in ("or", "either", ",") for word in words)


def _with_the_receiver_last(parts: list[Part]) -> list[Part]:
    """ "gave Ada a book" is "gave a book to Ada"."""
    if [part.marker for part in parts[:2]] == ["object", "object"]:
        return [parts[1], Part("to", parts[0].words), *parts[2:]]
    words = parts[0].words if parts and parts[0].marker == "object" else []
    cut = next((i for i, word in enumerate(words) if not word.is_proper), 0)
    is_amount = cut > 0 and (cut < len(words) - 1 or not words[cut].text[0].isalnum())
    if is_amount and words[cut].tag in ("CD", "DT"):  # the parser saw one object: "Bo 50 euros"
        return [Part("object", words[cut:]), Part("to", words[:cut]), *parts[1:]]
    return parts


def _without_no(part: Part, predicate: Predicate) -> Part:
    """ "has no car" denies "has a car"."""
    first, *rest = part.words
    is_measure = bool(rest) and rest[0].norm in ("more", "less", "fewer", "later")
    if first.norm not in _ANY or part.marker not in ("subject", "object") or is_measure or norms(part.words) == ["no"]:
        return part
    predicate.holds = not predicate.holds
    if norms(part.words[:2]) == ["no", "one"]:
        return Part(part.marker, [supplied("anyone", "NN"), *rest[1:]])
    if first.norm == "no" and part.marker == "object":
        is_one = lexicon.is_countable(rest[-1].norm) and not any(word.is_preposition for word in rest)
        return Part(part.marker, [supplied(lexicon.article_for(rest[0].text), "DT"), *rest] if is_one else rest)
    return Part(part.marker, [supplied(_ANY[first.norm], "DT"), *rest])


def _combinations(parts: list[Part], predicate: Predicate) -> list[tuple[Item, ...]]:
    """Every choice of one item from each part."""
    lists = [_items(part, parts, predicate) for part in parts]
    if predicate.lemma == "be" and len(lists[0]) > 1 and len(parts) > 1 and parts[1].marker == "object":
        lists[1] = [Item(_one_of(item.words), item.opposed) for item in lists[1]]
    longest = max(map(len, lists))
    if predicate.respectively and all(len(items) in (1, longest) for items in lists):
        return [tuple(items[min(i, len(items) - 1)] for items in lists) for i in range(longest)]
    if predicate.respectively or prod(map(len, lists)) > _MOST_CLAUSES:
        return [tuple(Item(part.words) for part in parts)]
    return list(product(*lists))


def _items(part: Part, parts: list[Part], predicate: Predicate) -> list[Item]:
    is_subject = part.marker == "subject"
    if len(part.words) < 3 or part.marker in _TAKE_NO_LIST:
        return [Item(part.words)]
    if is_subject and part.words[0].norm != "neither" and _acts_as_one(parts[1:], predicate):
        return [Item(part.words)]
    maybe_title = is_subject == predicate.passive and not _OF_WORKS.isdisjoint(predicate.lemma.split())
    return items_of(part.words, part.marker, negated=not predicate.holds, maybe_title=maybe_title)


def _acts_as_one(others: list[Part], predicate: Predicate) -> bool:
    """ "Pride and Prejudice is a novel", "Ada and Bo met in 1990", "Ada and Bo are friends"."""
    said = {lexicon.singular(word.norm) for part in others for word in part.words}
    if predicate.number == "singular" or not said.isdisjoint(_TOGETHER):
        return True
    if predicate.lemma == "be":
        return not said.isdisjoint(_MUTUAL_NOUNS) or any(word.tag == "CD" for part in others[:1] for word in part.words)
    return predicate.lemma in _MUTUAL_VERBS and all(part.marker in ("in", "on", "at", "") for part in others)


def _one_of(words: Words) -> Words:
    """ "Ada and Bo are doctors" makes each "a doctor"."""
    last = words[-1]
    if not lexicon.is_plural(last.norm) or any(word.norm in lexicon.FUNCTION_WORDS for word in words):
        return words
    single = [*words[:-1], supplied(lexicon.singular(last.norm), "NN")]
    return [supplied(lexicon.article_for(single[0].text), "DT"), *single]
