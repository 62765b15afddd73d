"""Mends the faults that the parser often makes. Each rule changes a sentence's tree in place."""

from askback.language import lexicon
from askback.language.lexicon import DETERMINERS, FINITE_AUXILIARIES, PRONOUNS, QUESTION_WORDS
from askback.language.reading.words import Word, Words

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")


def repair_tags(words: Words) -> None:
    for rule in (name_read_as_grammar, contracted_verb):
        rule(words)


def repair_statement(words: Words) -> None:
    for rule in (verb_read_as_noun, subject_list_cut_short, verb_in_a_list_of_nouns):
        rule(words)


def name_read_as_grammar(words: Words) -> None:
    """A known name, a capital inside a sentence or a word in no dictionary is no verb or adverb: "Saving Grace"."""
    for word in words:
        is_misread = word.is_verb or word.tag in ("RB", "UH", "FW", "IN", "RP", "XX", "ADD")
        is_unknown = word.norm.isalpha() and not lexicon.is_known(word.norm) and not word.norm.endswith("ly")
        is_capitalised = word.norm[0].isupper()
        if word.is_name or (is_misread and is_capitalised) or (word.tag in ("RB", "UH", "RP") and is_unknown):
            word.tag = "NNP"


def contracted_verb(words: Words) -> None:
    """ "'s" is "is" or "has" after a pronoun or a question word, and wherever it is tagged as a verb."""
    for i, word in enumerate(words):
        if word.norm == "'s" and i and (word.is_verb or words[i - 1].norm in PRONOUNS | QUESTION_WORDS | {"there"}):
            word.norm = "has" if i + 1 < len(words) and words[i + 1].norm in ("been", "got") else "is"
            word.tag = "VBZ"


def verb_read_as_noun(words: Words) -> None:
    """ "Mira chairs the board" has a verb, though the parser finds none, or none with a subject."""
    root = root_of(words)
    if root.is_verb and root.child(*SUBJECTS):
        return
    for i in range(1, len(words)):
        if _must_be_the_verb(words, i):
            make_root(words, i)
            return


def subject_list_cut_short(words: Words) -> None:
    """In "Ada, Bo and Cy speak Thai", the first names belong to the subject."""
    root = root_of(words)
    subject = root.child("nsubj", "nsubjpass")
    if subject is None or not subject.is_proper:
        return
    before = words[: subject.subtree()[-1].position + 1]
    if any(word.norm == "and" for word in before) and all(w.is_proper or w.norm in (",", "and") for w in before):
        for word in before:
            if word.head is root and word is not subject:
                word.attach(subject, "conj")


def verb_in_a_list_of_nouns(words: Words) -> None:
    """In "Ada owns Volta and chairs its board", "chairs" is a second verb."""
    root = root_of(words)
    for i in range(root.position + 2, len(words) - 1):
        word, following = words[i], words[i + 1]
        is_misread = words[i - 1].norm == "and" and not word.is_verb and "singular" in word.forms
        if is_misread and root.tag == "VBZ" and (following.norm in DETERMINERS - {"that"} or following.is_proper):
            words[i - 1].attach(root, "cc")
            word.attach(root, "conj")
            word.tag = "VBZ"
            _hang(words[i + 1 :], word, "dobj")
            return


def root_of(words: Words) -> Word:
    return next(word for word in words if word.head is None)


def tag_as_finite(verb: Word) -> None:
    if verb.norm in lexicon.MODALS:
        verb.tag = "MD"
    elif not verb.is_finite:
        verb.tag = "VBZ" if "singular" in verb.forms else "VBD" if "past" in verb.forms else "VBP"


def collapse(words: Words, phrase: Words, single: Word) -> Words:
    """The sentence with one word in a phrase's place, in its tree too."""
    top = min(phrase, key=lambda word: sum(1 for _ in word.ancestors()))
    kept = [single if word is top else word for word in words if word is top or word not in phrase]
    for position, word in enumerate(kept):
        word.position = position
    single.spaced = phrase[0].spaced or phrase[0] is words[0]
    single.attach(top.head, top.dep)
    for word in phrase:
        for child in [child for child in word.children if child not in phrase]:
            child.attach(single, child.dep)
        word.attach(None, "")
    return kept


def make_root(words: Words, i: int) -> None:
    """Make a word the main verb, with all before it as its subject."""
    verb = words[i]
    verb.attach(None, "ROOT")
    tag_as_finite(verb)
    _hang(words[:i], verb, "nsubj")
    _hang(words[i + 1 :], verb, "dobj")
    *others, subject = [child for child in verb.children if child.position < i]
    for other in others:
        other.attach(subject, "compound")


def _hang(span: Words, verb: Word, dep: str) -> None:
    inside = set(span)
    for word in span:
        if word.head not in inside:
            is_kept = word.dep in ("punct", "det", "amod", "compound", "poss", "advmod", "neg") and dep != "nsubj"
            word.attach(verb, "prep" if word.is_preposition else word.dep if is_kept else dep)


def _must_be_the_verb(words: Words, i: int) -> bool:
    word, before = words[i], words[i - 1]
    following = words[i + 1] if i + 1 < len(words) and not words[i + 1].is_punctuation else None
    if before.norm in DETERMINERS or before.is_preposition or before.norm in ("and", "'s", "who", "which", ","):
        return False
    if words[0].is_verb and words[0].norm in lexicon.AUXILIARIES or any(w.norm in QUESTION_WORDS for w in words[:i]):
        return False
    if word.norm in FINITE_AUXILIARIES and word.is_auxiliary:
        return True
    is_plural = before.tag == "NNS" or any(earlier.norm == "and" for earlier in words[:i])
    if (
        following is None
        or following.norm in ("of", "by")
        or not word.forms.keys() & {"past", "base" if is_plural else "singular"}
    ):
        return False
    has_object = following.norm in DETERMINERS or following.is_proper or following.tag == "CD"
    is_name = before.is_proper or (i == 1 and not lexicon.is_adjective(before.norm))
    return is_name or (not before.tag.startswith("JJ") and (has_object or not lexicon.is_noun(word.norm)))
