"""Undoes a question's inversion, by finding where its subject ends.

It goes by the grammar of questions and by what each word can be. The parser has only a vote, since it often takes
the verb after "did", or a last participle, for a noun.
"""

from collections.abc import Callable

from askback.english import lexicon
from askback.english.lexicon import BE, DETERMINERS, DO, HAVE, MODALS, word_set
from askback.english.syntax.phrases import SUBORDINATORS
from askback.english.syntax.words import RELATIVES, Word, Words, norms

NAMING = word_set("call name consider deem dub term title nickname label rename elect appoint declare entitle crown")
_ALSO_PRONOUNS = word_set("this that these those all both her some")


def uninverted(auxiliary: Word, rest: Words) -> tuple[Words, Words] | None:
    """The subject and the predicate, if a main verb follows the subject."""
    negation = rest[:1] if norms(rest[:1]) == ["not"] else []
    rest = rest[len(negation) :]
    verb = main_verb(auxiliary, rest)
    if verb is None:
        return None
    if auxiliary.norm in DO | MODALS:
        rest[verb].tag = "VB"
    else:
        rest[verb].tag = "VBG" if rest[verb].norm.endswith("ing") else "VBN"
    cut = subject_end(rest, verb)
    for adverb in rest[cut:verb]:
        adverb.tag = "RB"
    return rest[:cut], [auxiliary, *negation, *rest[cut:]]


def is_subject_question(auxiliary: Word, rest: Words) -> bool:
    """Whether a verb follows the auxiliary at once, so that nothing was inverted: "What was built in 1900?"."""
    ahead = next((i for i, word in enumerate(rest) if not word.is_adverb), None)
    if norms(rest[:1]) == ["there"]:
        return False
    if ahead is None:
        return True
    word, later = rest[ahead], rest[ahead + 1 :]
    if auxiliary.norm in DO:
        return ahead > 0 and (word.tag == "VB" or ("base" in word.forms and main_verb(auxiliary, rest[ahead:]) is None))
    if auxiliary.norm in MODALS:
        return "base" in word.forms and (word.is_verb or main_verb(auxiliary, rest) is None)
    if not word.can_be_participle and (word.tag != "VBG" or auxiliary.norm in HAVE):
        return False
    if later and later[0].tag in ("NN", "NNS") and word.dep in ("amod", "compound") and word.base not in NAMING:
        return False  # "What are stolen goods?"
    has_later_gap = len(later) > 2 and later[-1].is_preposition and not later[0].is_preposition
    return word.tag != "NN" and not (word.tag == "VBG" and has_later_gap)


def main_verb(auxiliary: Word, rest: Words) -> int | None:
    """Where, in the words after an inverted auxiliary, the verb that it belongs to is."""
    scores = {i: _likelihood(auxiliary, rest, i) for i in range(1, len(rest)) if _fits(auxiliary, rest[i])}
    best = max(scores, key=lambda i: scores[i], default=None)
    least = -4 if auxiliary.norm in DO | MODALS else -1  # "be" and "have" need no other verb
    return best if best is not None and scores[best] > least else None


def _fits(auxiliary: Word, word: Word) -> bool:
    if auxiliary.norm in DO | MODALS:
        return "base" in word.forms or word.is_verb
    return word.can_be_participle or (auxiliary.norm in BE and "gerund" in word.forms)


def _likelihood(auxiliary: Word, rest: Words, i: int) -> float:
    word, before = rest[i], rest[i - 1]
    following = rest[i + 1] if i + 1 < len(rest) else Word("", "")
    wants_base = auxiliary.norm in DO | MODALS
    clues = [
        (2.0, word.is_verb),
        (1.5, auxiliary.head is word),
        (1.0, not lexicon.is_noun(word.norm)),
        (1.0, not following.text or following.norm in DETERMINERS),
        (0.5, before.is_nominal or before.is_adverb),
        (-7.0, _leaves_a_phrase_open(before) or before.is_auxiliary),
        (-1.5, before.tag == "JJ" and before.norm not in ("first", "last") and not before.is_proper),
        (-2.0 if wants_base else -6.0, _is_in_a_clause(rest, i)),
    ]
    if wants_base:
        clues += [
            (-3.0, bool(word.forms) and "base" not in word.forms),
            (-1.5, following.norm == "of"),
            (
                6.0,
                word.norm in lexicon.MOSTLY_VERBS and all(name.is_proper for name in rest[:i]),
            ),  # "Did Ada study jazz?"
            (-4.0, i > 1 and before.norm == "help" and not _leaves_a_phrase_open(rest[i - 2])),
            (-3.0, following.is_verb and "base" in following.forms and word.norm != "help" and not word.is_auxiliary),
        ]
    else:
        clues += [
            (-4.0, word.dep == "amod" and following.is_nominal and not following.is_proper),
            (-2.5, not word.is_verb and bool(following.text) and bool(word.forms.keys() & {"base", "gerund"})),
            (-1.5, "gerund" in word.forms),
        ]
    return sum(weight for weight, is_seen in clues if is_seen) - 0.15 * i


def _leaves_a_phrase_open(word: Word) -> bool:
    return word.norm in DETERMINERS - _ALSO_PRONOUNS or word.is_preposition or word.tag in ("CC", "POS")


def _is_in_a_clause(rest: Words, i: int) -> bool:
    """Whether a word comes after a "that" or a "when" whose own verb has not been seen."""
    for word in reversed(rest[:i]):
        if word.norm in RELATIVES | SUBORDINATORS and word.tag != "DT":
            return True
        if word.is_verb and not word.is_auxiliary:
            return False
    return False


def anticipated_subject(subject: Words, predicate: Words) -> int:
    """Where the real subject of "it" begins, or else the length: "to build the mill" in "it cost to build the mill"."""
    if norms(subject) != ["it"]:
        return len(predicate)
    for i, (before, word, following) in enumerate(zip(predicate, predicate[1:], predicate[2:], strict=False), 1):
        is_task = (word.norm == "to" and following.tag == "VB") or (word.norm == "for" and "to" in norms(predicate[i:]))
        is_measured = any(verb.base in ("take", "cost") for verb in predicate[:i]) or before.tag == "JJ"
        is_said = word.norm in ("that", "when") and before.can_be_participle
        if (is_task and is_measured) or is_said:
            return i
    return len(predicate)


def subject_end(rest: Words, verb: int) -> int:
    """The adverbs before a verb are not the subject's."""
    while verb > 1 and (rest[verb - 1].is_adverb or rest[verb - 1].norm in ("first", "best")):
        verb -= 1
    return verb


def complement_start(rest: Words) -> int | None:
    """Where the subject of "be" ends: after "Odile" in "Is Odile a citizen of France?"."""
    if len(rest) < 2:
        return None
    if rest[0].norm in lexicon.PRONOUNS - _ALSO_PRONOUNS or rest[0].norm == "there":
        return 1
    places = [i for i in range(1, len(rest)) if not _leaves_a_phrase_open(rest[i - 1]) and rest[i - 1].text != ","]
    last = len(rest) - (3 if len(rest) > 3 and rest[-2].tag == "CC" else 1)  # "red", or "red or blue"
    surest_first: list[Callable[[int], bool]] = [
        lambda i: rest[i].norm in DETERMINERS - {"that"} or rest[i].is_adverb or rest[i].norm in ("part", "one"),
        lambda i: _is_lone_adjective(rest, i),
        lambda i: rest[i - 1].is_proper and rest[i].text.lower() in lexicon.PERSON_NOUNS,
        lambda i: rest[i].is_preposition and rest[i].norm != "of",
        lambda i: rest[i - 1].is_proper and (not rest[i].is_proper or rest[i - 1].is_name) and rest[i].is_nominal,
        lambda i: i + 1 < len(rest) and rest[i + 1].tag == "POS",
        lambda i: rest[i].is_proper != rest[i - 1].is_proper and rest[i].norm != "of" and rest[i].tag != "POS",
    ]
    return next((i for begins in surest_first for i in places if begins(i)), last)


def _is_lone_adjective(rest: Words, i: int) -> bool:
    word = rest[i]
    is_adjective = word.tag.startswith("JJ") or (lexicon.is_adjective(word.norm) and rest[i - 1].is_proper)
    return is_adjective and not word.is_proper and (i + 1 == len(rest) or rest[i + 1].is_preposition)
