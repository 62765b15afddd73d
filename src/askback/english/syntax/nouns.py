"""A noun's phrase in a tree, and which of its modifiers are remarks that it can do without."""

from askback.english import lexicon
from askback.english.lexicon import word_set
from askback.english.syntax.words import Word, Words, trimmed

_SEEKING = word_set("wish hope want need seek look require")


def phrase_at(head: Word, *, renamed: bool = True) -> Words:
    """A word and its dependants, less the remarks. If `renamed`, "her brother, Tom," is "Tom"."""
    return trimmed(span_at(head, renamed=renamed))


def span_at(head: Word, *, renamed: bool = True) -> Words:
    """The same, with any punctuation at its ends."""
    remarks = [child for child in head.children if is_remark(child)]
    name = next((word for word in remarks if word.dep == "appos" and is_a_name(word)), None)
    if name and renamed:
        return span_at(name)
    words = [head]
    for child in head.children:
        if child not in remarks and not (remarks and child.is_punctuation):
            words += span_at(child)
    return sorted(words, key=lambda word: word.position)


def is_remark(word: Word) -> bool:
    """True of ", a doctor," after "Ada" and of ", which is in Ireland" after "Cork"."""
    head = word.head
    if head is None or word.dep not in ("appos", "relcl", "acl"):
        return False
    below = word.subtree()
    if any(other.asks for other in below):
        return False
    start = below[0].position
    has_comma = any(other.text in (",", "--") and start - 1 <= other.position <= start for other in head.subtree())
    if word.dep == "appos" and word.position < head.position:
        return True  # "the writer Edna Daly"
    if word.dep == "appos":
        in_a_list = head.child("cc") or any(
            other.dep == "cc" and other.head and other.head.dep in ("conj", "appos") for other in below
        )
        is_figure = word.tag == "CD" and not word.child("prep")
        is_named = word.is_proper and not head.is_proper and head.tag == "NN" and head.child("det", "poss") is not None
        return (has_comma or is_named) and not (in_a_list or is_figure or (is_a_name(word) and head.is_proper))
    is_a_class = head.dep == "attr" and head.subtree()[0].norm in ("a", "an") and is_particular(head)
    return has_comma or (head.is_proper and word.dep == "relcl") or (is_a_class and not word.child("aux", "mark"))


def is_a_name(word: Word) -> bool:
    """ "Tom", but not "the CTO of Volta"."""
    is_a_post = word.child("det") is not None and (word.text.isupper() or word.text.lower() in lexicon.PERSON_NOUNS)
    return word.is_proper and not is_a_post


def is_particular(noun: Word) -> bool:
    """ "Staff who work at night" does not say that staff work at night, nor "no car that flies" that one flies."""
    if any(above.child("neg") or lexicon.base_of(above.norm) in _SEEKING for above in noun.ancestors()):
        return False
    article = noun.child("det", "nummod", "poss")
    return noun.is_proper or (article is not None and article.norm not in ("no", "any", "every", "each", "all"))


def antecedent(noun: Word, clause: Word) -> Words:
    """What a noun's clause is about. In "Emma is a novel that Austen wrote", what Austen wrote is Emma."""
    owner = noun.head
    if owner and noun.dep == "attr" and (subject := owner.child("nsubj")) and not owner.child("neg", "expl"):
        return phrase_at(subject)
    if owner and noun.dep == "appos" and owner.is_proper:
        return phrase_at(owner)
    start = clause.subtree()[0].position
    return trimmed([word for word in phrase_at(noun) if word.position < start])
