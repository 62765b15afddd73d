"""Mends the faults that the parser often makes. Each rule changes a sentence's tree in place."""

from itertools import pairwise

from askback.english import lexicon
from askback.english.lexicon import ARTICLES, DETERMINERS, FINITE_AUXILIARIES, PRONOUNS, QUESTION_WORDS, word_set
from askback.english.syntax.words import Word, Words, norms, text_of, trimmed
from askback.english.times import is_time

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_MODIFIERS = ("punct", "det", "amod", "compound", "poss", "advmod", "neg")
_OFFICES = lexicon.PERSON_NOUNS | word_set("analyst chairman minister secretary senator spokesman spokeswoman")


def repair_tags(words: Words) -> None:
    for rule in OF_TAGS:
        rule(words)


def repair_statement(words: Words) -> None:
    for rule in OF_STATEMENTS:
        rule(words)


def name_read_as_grammar(words: Words) -> None:
    """A known name, a capital inside a sentence or a word in no dictionary is no verb or adverb: "Saving Grace"."""
    for word in words:
        is_misread = word.is_verb or word.tag in ("RB", "UH", "FW", "IN", "RP", "XX", "ADD")
        is_unknown = word.tag in ("RB", "UH", "RP") and not lexicon.is_known(word.norm) and not word.norm.endswith("ly")
        is_disguised = word.shown.istitle() and word.shown != word.text and word.norm not in lexicon.SMALL_WORDS
        if is_disguised or (is_misread and word.norm[0].isupper()) or (is_unknown and word.norm.isalpha()):
            word.tag = "NNP"


def noun_read_as_verb(words: Words) -> None:
    """The plural in "Which countries border France?" can be no verb."""
    for word in words:
        if word.tag == "VBZ" and lexicon.is_plural(word.norm) and not word.forms and words[0].norm in QUESTION_WORDS:
            word.tag = "NNS"


def contracted_verb(words: Words) -> None:
    """ "'s" is "is" or "has" after a pronoun, before an article, and wherever it is tagged as a verb."""
    said = ["", *norms(words), ""]
    for word, before, after in zip(words, said, said[2:], strict=False):
        follows_pronoun = before in PRONOUNS | QUESTION_WORDS | {"there"}
        if word.norm == "'s" and (word.is_verb or follows_pronoun or after in ARTICLES | {"not", "from", "in", "at"}):
            word.norm, word.tag = "has" if after in ("been", "got") else "is", "VBZ"


def verb_read_as_noun(words: Words) -> None:
    """ "Mira chairs the board" has a verb, though the parser finds none, or none with a subject."""
    root = root_of(words)
    if (root.is_verb and root.child(*SUBJECTS)) or words[0].is_auxiliary:
        return
    for i in range(1, len(words)):
        if words[i - 1].norm in QUESTION_WORDS:
            return
        if _must_be_the_verb(words, i):
            _make_root(words, i)
            return


def subject_read_as_two(words: Words) -> None:
    """ "The Dutch town Delft lies near Leiden" has one subject."""
    root = root_of(words)
    nouns = [child for child in root.children if child.position < root.position and child.is_nominal]
    for first, second in pairwise(nouns):
        is_adjacent = first.subtree()[-1].position + 1 == second.subtree()[0].position
        if is_adjacent and {first.dep, second.dep} & set(SUBJECTS) and not is_time(text_of(first.subtree())):
            second.dep = second.dep if second.dep in SUBJECTS else first.dep
            first.attach(second, "compound")


def label_read_as_subject(words: Words) -> None:
    """In "Note: Ada lives in Cork", the subject is Ada."""
    root = root_of(words)
    if root.position > 2 and words[1].text == ":" and lexicon.is_known(words[0].norm):
        label, colon = words[:2]
        for word in [*label.children, *colon.children]:
            word.attach(root, "nsubj" if label.dep in SUBJECTS and word.is_nominal else word.dep)
        label.attach(root, "meta")
        colon.attach(root, "punct")


def verb_in_a_list_of_nouns(words: Words) -> None:
    """In "Ada owns Volta and chairs its board", "chairs" is a second verb."""
    root = root_of(words)
    if (root.child("aux", "auxpass") or root).tag != "VBZ":
        return
    for i in range(root.position + 2, len(words) - 1):
        word, following = words[i], words[i + 1]
        if words[i - 1].norm not in ("and", "but") or "singular" not in word.forms:
            continue
        if any(other.is_finite for other in words[root.position + 1 :] if other is not word):
            return  # a longer sentence is left to the parser
        has_object = following.norm in DETERMINERS - {"that"} or following.is_proper
        could_have_one = following.is_nominal and word.norm not in lexicon.MOSTLY_NOUNS
        could_have_one |= following.is_preposition and word.base in lexicon.INTRANSITIVE
        if has_object or (could_have_one and words[i - 2].tag != "NNS"):
            word.attach(root, "conj")
            word.tag = "VBZ"
            words[i - 1].attach(root, "cc")
            _hang(words[root.position + 1 : i - 1], root, "dobj")
            _hang(words[i + 1 :], word, "dobj")
            return


def subject_read_as_a_list_item(words: Words) -> None:
    """In "Al works at Acme and Bo chairs the board", Bo is the second verb's subject, and not where Al works."""
    root = root_of(words)
    for joiner, subject, verb in zip(words, words[1:], words[2:], strict=False):
        is_stranded = verb.head is root and verb.tag == root.tag == "VBZ" and not verb.child(*SUBJECTS)
        if is_stranded and joiner.norm == "and" and subject.dep == "conj" and joiner.position > root.position:
            verb.attach(root, "conj")
            joiner.attach(root, "cc")
            subject.attach(verb, "nsubj")


def description_read_as_part_of_a_name(words: Words) -> None:
    """ "The Irish writer Edna Daly" names Edna Daly, and says that she is an Irish writer."""
    for office, first_name in pairwise(words):
        name = office.head
        if office.dep != "compound" or office.norm not in _OFFICES or name is None or not first_name.is_proper:
            continue
        if name.is_proper and name.dep not in ("appos", "compound", "poss") and not name.child("conj"):
            description = [child for child in name.children if child.position < office.position]
            for word in description:
                word.attach(office, word.dep)
            office.dep = "appos"


OF_TAGS = (name_read_as_grammar, noun_read_as_verb, contracted_verb)
OF_STATEMENTS = (
    verb_read_as_noun,
    subject_read_as_two,
    label_read_as_subject,
    verb_in_a_list_of_nouns,
    subject_read_as_a_list_item,
    description_read_as_part_of_a_name,
)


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


def _make_root(words: Words, i: int) -> None:
    """Make a word the main verb, with all before it as its subject."""
    verb = words[i]
    verb.attach(None, "ROOT")
    tag_as_finite(verb)
    _hang(words[:i], verb, "nsubj")
    _hang(words[i + 1 :], verb, "dobj")
    *others, subject = [child for child in verb.children if child.position < i]
    subject.dep = "nsubj"
    for other in others:
        other.attach(subject, "compound")


def _hang(span: Words, verb: Word, dep: str) -> None:
    """Make a span's loose words a verb's dependants."""
    inside = set(span)
    for word in span:
        if word.head not in inside:
            word.attach(verb, "prep" if word.is_preposition else word.dep if word.dep in _MODIFIERS else dep)


def _must_be_the_verb(words: Words, i: int) -> bool:
    word, following = words[i], trimmed(words[i + 1 : i + 2])
    subject_end = i - 1 - (i > 1 and words[i - 1].is_adverb)  # "Wei no longer studies ..."
    before = words[subject_end]
    if before.norm in DETERMINERS or before.is_preposition or before.norm in ("and", "'s", ","):
        return False
    if word.norm in FINITE_AUXILIARIES and word.is_auxiliary:
        return True
    is_plural = (before.tag == "NNS" and not before.is_proper) or "and" in norms(words[:i])
    if not word.forms.keys() & {"past", "base" if is_plural else "singular"} or norms(following) in (["of"], ["by"]):
        return False
    is_name = before.is_proper or (subject_end == 0 and not lexicon.is_adjective(before.norm))
    if not following:
        return is_name and (word.norm in lexicon.MOSTLY_VERBS or not lexicon.is_noun(word.norm))
    has_object = following[0].norm in DETERMINERS or following[0].is_proper or following[0].tag == "CD"
    return is_name or (not before.tag.startswith("JJ") and (has_object or not lexicon.is_noun(word.norm)))
