"""Finds the clauses of a statement in its tree: main, joined, subordinate, relative and in apposition."""

from collections.abc import Iterator

from askback.language import lexicon
from askback.language.clause import Modality
from askback.language.lexicon import word_set
from askback.language.reading.frames import Frame, frame_of, phrases_of
from askback.language.reading.predicates import HEDGES
from askback.language.reading.repairs import SUBJECTS
from askback.language.reading.words import Word, Words, norms, supplied, trimmed

_SUPPOSING = word_set("if unless whether whenever suppose supposing assuming imagine otherwise")
_SUPPOSING_PAIRS = {("provided", "that"), ("providing", "that"), ("long", "as"), ("in", "case"), ("as", "though")}
_WISHING = word_set("wish hope want dream prefer pray")
_SAYING = word_set(
    "add allege announce argue assume believe bet claim doubt estimate expect explain feel guess hear hope insist note "
    "reckon report say state suggest suppose suspect tell think warn write"
)
_FACTUAL = word_set("because since although though whereas while as after")
_RELATIVES = word_set("who whom which that")
_AUXILIARY = ("aux", "auxpass", "neg")


def frames_of(words: Words) -> list[Frame]:
    """Main clauses first."""
    frames = [frame for word in words for frame in _frames_at(word, words)]
    doubt = _doubt(words)
    for frame in frames:
        frame.modality = doubt or frame.modality
    return sorted(frames, key=lambda frame: -frame.confidence)


def _doubt(words: Words) -> Modality | None:
    """A condition or a hedge anywhere unsettles the whole sentence, for its reach is what parsers get wrong."""
    said = norms(words)
    pairs = set(zip(said, said[1:], strict=False))
    is_inverted = said[0] in ("had", "were", "should")  # "Had Kai joined, ..."
    if is_inverted or not _SUPPOSING.isdisjoint(said) or pairs & _SUPPOSING_PAIRS:
        return "conditional"
    if ("according", "to") in pairs or any(word.dep == "parataxis" and word.base in _SAYING for word in words):
        return "reported"
    return next((HEDGES[word] for word in said if word in HEDGES), None)


def _frames_at(word: Word, words: Words) -> Iterator[Frame]:
    if word.dep == "appos" and word.head and _is_detached(word):
        head, other = phrase_at(word.head, renamed=False), phrase_at(word)
        subject, complement = (other, head) if word.is_proper and not word.head.is_proper else (head, other)
        yield Frame(subject, [supplied("is", "VBZ")], phrases_of(complement), _inherited(word), 0.7)
    elif word.is_verb and word.dep not in (*_AUXILIARY, "amod", "xcomp", "pcomp", "csubj") and (frame := _frame(word)):
        if modality := _modality(word):
            frame.modality = modality
            frame.confidence = _confidence(word, words)
            yield frame


def _frame(verb: Word) -> Frame | None:
    subject_head = verb.child(*SUBJECTS)
    subject = phrase_at(subject_head) if subject_head else _borrowed_subject(verb)
    if not subject:
        return None
    start = subject_head.position if subject_head and subject_head.position < verb.position else -1
    lead, group, rest = [], [], []
    for child in verb.children:
        if child is subject_head or not _belongs(child, verb):
            continue
        if child.position > verb.position:
            rest += phrase_at(child, trim=False)
        elif child.dep in _AUXILIARY or (child.position > start and child.dep in ("advmod", "preconj")):
            group += phrase_at(child)
        elif child.dep != "punct":
            lead.append(phrase_at(child))
    if "to" in norms(group) or verb.tag == "VB" and not group and verb.dep not in ("conj", "ROOT"):
        return None
    frame = frame_of(subject, _with_tense(verb, group) + rest)
    frame.phrases += filter(None, lead)
    return _with_antecedent(frame, verb)


def _belongs(child: Word, verb: Word) -> bool:
    """Whether a verb's dependant is part of its own clause."""
    if child.dep in ("cc", "mark", "parataxis", "intj", "meta") or (child.dep == "conj" and _is_predicate(child)):
        return child.dep == "cc" and any(c.dep == "conj" and not _is_predicate(c) for c in verb.children)
    if child.dep == "ccomp" and child.position < verb.position:
        return verb.base in _SAYING
    return child.tag not in ("``", "''") and not (child.tag == "WRB" and verb.dep == "advcl")


def _is_predicate(word: Word) -> bool:
    return word.is_verb or word.child(*SUBJECTS) is not None


def _borrowed_subject(verb: Word) -> Words:
    """The subject of a verb that has none of its own."""
    head = verb.head
    if head is None:
        return []
    if verb.dep in ("acl", "relcl"):
        return _antecedent(head, verb) if verb.tag in ("VBN", "VBG") or verb.dep == "relcl" else []
    if verb.dep == "conj" or (verb.dep == "advcl" and verb.tag in ("VBN", "VBG") and not verb.child("mark")):
        subject = head.child(*SUBJECTS)
        if subject and subject.norm in _RELATIVES and head.dep == "relcl" and head.head:
            return _antecedent(head.head, head)
        return phrase_at(subject) if subject else _borrowed_subject(head) if head.is_verb else []
    return []


def _with_tense(verb: Word, group: Words) -> Words:
    """A verb's group, with the auxiliaries that it shares or leaves unsaid."""
    if any(word.dep in ("aux", "auxpass") for word in group):
        return [*group, verb]
    if verb.dep == "conj" and verb.head and not verb.child(*SUBJECTS):
        shared = [child for child in verb.head.children if child.dep in _AUXILIARY and child.position < verb.position]
        is_active = verb.child("dobj") or verb.base in lexicon.INTRANSITIVE
        if shared and verb.tag not in ("VBZ", "VBD") and not (is_active and shared[-1].dep == "auxpass"):
            return [*shared, *group, verb]
    if verb.is_finite or verb.dep == "ROOT" or verb.tag == "VB":
        return [*group, verb]
    is_past = any(word.tag == "VBD" or any(c.tag == "VBD" for c in word.children) for word in verb.ancestors())
    if verb.tag == "VBG":
        finite = lexicon.inflect(verb.base, "past" if is_past else "singular")
        return [*group, supplied(finite, "VBD" if is_past else "VBZ")]
    if verb.dep == "conj" and "past" in verb.forms and not verb.child("agent"):
        return [*group, verb]
    return [supplied("is" if verb.norm in lexicon.STATES and not is_past else "was", "VBD"), *group, verb]


def _with_antecedent(frame: Frame, verb: Word) -> Frame | None:
    """Put the noun that a relative clause is about in the place of its "who", "which" or "where"."""
    if verb.dep != "relcl" or verb.head is None:
        is_open = any(word.tag in ("WP", "WDT", "WP$") and not word.asks for word in frame.subject[:1])
        return None if is_open else frame
    noun = _antecedent(verb.head, verb)
    if len(frame.subject) == 1 and frame.subject[0].norm in _RELATIVES:
        frame.subject = noun
    elif frame.subject[0].norm == "whose":
        frame.subject = [*noun, Word("'s", "'s", spaced=False, tag="POS"), *frame.subject[1:]]
    elif frame.subject[-1].norm in _RELATIVES:
        frame.subject = [*frame.subject[:-1], *noun]  # "some of which"
    elif verb.child(*SUBJECTS):
        relative = next((p for p in frame.phrases if p[-1].norm in _RELATIVES | {"where", "when"}), None)
        frame.phrases = [phrase for phrase in frame.phrases if phrase is not relative]
        if relative and relative[-1].tag == "WRB":
            frame.phrases.append([supplied("in", "IN"), *noun])
        elif relative and len(relative) > 1:
            frame.phrases.append([*relative[:-1], *noun])
        elif frame.phrases and frame.phrases[-1][-1].is_preposition:
            frame.phrases[-1] += noun
        elif verb.child("dobj") is None or relative:
            frame.phrases.insert(0, noun)
        else:
            return None
    return frame


def _antecedent(noun: Word, clause: Word) -> Words:
    """In "Emma is a novel that Austen wrote", what Austen wrote is Emma."""
    owner = noun.head
    if owner and noun.dep == "attr" and (subject := owner.child("nsubj")) and not owner.child("neg", "expl"):
        return phrase_at(subject)
    if owner and noun.dep == "appos" and owner.is_proper:
        return phrase_at(owner)
    return trimmed([word for word in phrase_at(noun) if word.position < clause.subtree()[0].position])


def _modality(verb: Word) -> Modality | None:
    """How a verb's clause is meant, or None if it is no statement on its own."""
    head = verb.head
    if any(_is_future_or_habit(child, verb) for child in verb.children):
        return "conditional"
    if _is_alternative(verb) or (head and verb.dep == "conj" and _is_alternative(head)):
        return "possible"
    if head is None:
        return "asserted"
    if verb.dep == "conj":
        return _modality(head) if head.dep not in ("xcomp", "pcomp", "amod", "csubj") else None
    if verb.dep == "ccomp":
        is_run_on = verb.position < head.position and head.base not in _SAYING and not verb.child("mark")
        return _modality(head) if is_run_on else "wished" if head.base in _WISHING else "reported"
    if verb.dep == "advcl":
        opener = verb.subtree()[0].norm
        is_factual = (
            opener in _FACTUAL
            or not verb.child(*SUBJECTS)
            or (opener in ("when", "before", "until", "where") and _is_past(verb))
        )
        return _inherited(verb) if is_factual else None
    if verb.dep in ("relcl", "acl") and not verb.child("mark"):
        return _inherited(verb) if _is_detached(verb) or _is_particular(head) else None
    return None


def _inherited(word: Word) -> Modality:
    verb = next((ancestor for ancestor in word.ancestors() if ancestor.is_verb and ancestor.dep != "xcomp"), None)
    if verb is None:
        return "asserted"
    is_modal = any(child.tag == "MD" and child.norm not in ("will", "can") for child in verb.children)
    return "possible" if is_modal and not _is_detached(word) else _modality(verb) or "possible"


def _is_future_or_habit(child: Word, verb: Word) -> bool:
    """ "When it rains, the road floods" does not say that the road floods."""
    return child.dep == "advcl" and child.subtree()[0].norm in ("when", "once") and not _is_past(verb)


def _is_alternative(verb: Word) -> bool:
    joiner = verb.child("cc")
    return joiner is not None and joiner.norm == "or" and not verb.child("neg")


def _is_past(verb: Word) -> bool:
    return (verb.child("aux", "auxpass") or verb).tag in ("VBD", "VBN")


def _is_particular(noun: Word) -> bool:
    """ "Staff who work at night" does not say that staff work at night, nor "no car that flies" that one flies."""
    if any(
        ancestor.child("neg") or ancestor.base in _WISHING | {"need", "seek", "look"} for ancestor in noun.ancestors()
    ):
        return False
    article = noun.child("det", "nummod", "poss")
    return noun.is_proper or (article is not None and article.norm not in ("no", "any", "every", "each", "all"))


def _is_detached(word: Word) -> bool:
    """Whether a noun's modifier is a remark of its own, which the noun does not need."""
    head = word.head
    if head is None or word.dep not in ("appos", "relcl", "acl") or any(w.asks for w in word.subtree()):
        return False
    start = word.subtree()[0].position
    has_comma = any(other.text in (",", "--") and start - 1 <= other.position <= start for other in head.subtree())
    if word.dep == "appos":
        in_list = any(other.dep == "cc" for other in (*word.children, *head.children))
        return has_comma and not in_list and word.tag != "CD" and not (word.is_proper and head.is_proper)
    is_class = head.dep == "attr" and norms(head.subtree()[:1]) in (["a"], ["an"]) and _is_particular(head)
    return has_comma or (head.is_proper and word.dep == "relcl") or (is_class and not word.child("aux", "mark"))


def phrase_at(head: Word, *, trim: bool = True, renamed: bool = True) -> Words:
    """A word and its dependants, less the remarks. "Her brother, Tom," is "Tom"."""
    words = _gathered(head, renamed)
    words.sort(key=lambda word: word.position)
    return trimmed(words) if trim else words


def _gathered(head: Word, renamed: bool) -> Words:
    remarks = [child for child in head.children if _is_detached(child)]
    name = next((word for word in remarks if word.dep == "appos" and word.is_proper), None)
    if name and renamed:
        return _gathered(name, renamed)
    words = [head]
    for child in head.children:
        if child not in remarks and not (remarks and child.is_punctuation):
            words += _gathered(child, True)
    return words


def _confidence(verb: Word, words: Words) -> float:
    """Parsers are surest of a main clause, and of a short sentence."""
    kind = {"ROOT": 1.0, "conj": 0.9, "ccomp": 0.85, "relcl": 0.8, "advcl": 0.8}.get(verb.dep, 0.7)
    if verb.dep in ("acl", "advcl") and not verb.child(*SUBJECTS):
        kind = 0.6
    return round(kind * max(0.7, 1 - len(words) / 200), 2)
