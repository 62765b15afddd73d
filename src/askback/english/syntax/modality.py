"""Whether a statement's clause is asserted, or only supposed, wished, reported or thought possible."""

from itertools import pairwise

from askback.english.clause import Modality
from askback.english.lexicon import word_set
from askback.english.syntax import nouns
from askback.english.syntax.predicates import HEDGES, WISHING
from askback.english.syntax.repairs import SUBJECTS
from askback.english.syntax.words import Word, Words, norms

SAYING = word_set(
    "add allege announce argue assume believe bet claim doubt estimate expect explain feel guess hear hope insist note "
    "reckon report say state suggest suppose suspect tell think warn write"
)
_SUPPOSING = word_set("if unless whenever suppose supposing assuming imagine hypothetically")
_SUPPOSING_PAIRS = {("provided", "that"), ("providing", "that"), ("long", "as"), ("in", "case"), ("as", "though")}
_REPORTING_PAIRS = {("according", "to"), ("rumour", "has"), ("rumor", "has"), ("legend", "has"), ("word", "is")}
_FACTUAL = word_set("because since although though whereas while as after")
_FACTUAL_IF_PAST = word_set("when before until where once")


def of_sentence(words: Words) -> Modality | None:
    """A condition anywhere unsettles the whole sentence, for its reach is what parsers get wrong."""
    said = norms(words)
    pairs = set(pairwise(said))
    is_supposed = said[0] in ("had", "were", "should", "assume", "let", "say", "pretend")  # "Had Kai joined, ..."
    is_habit = said[0] in ("when", "once") and not any(word.tag in ("VBD", "VBN", "VBG") for word in words)
    if is_supposed or is_habit or not _SUPPOSING.isdisjoint(said) or pairs & _SUPPOSING_PAIRS:
        return "conditional"
    if pairs & _REPORTING_PAIRS or any(word.dep == "parataxis" and word.base in SAYING for word in words):
        return "reported"
    return HEDGES.get(said[0])


def of_verb(verb: Word) -> Modality | None:
    """How a verb's clause is meant, or None if it is no statement on its own."""
    inherited = _by_place(verb)
    return (_own_doubt(verb) or inherited) if inherited == "asserted" else inherited


def of_remark(word: Word) -> Modality:
    """A clause inside another is as firm as that one."""
    verb = next((above for above in word.ancestors() if above.is_verb and above.dep != "xcomp"), None)
    if verb is None:
        return "asserted"
    is_modal = any(child.tag == "MD" and child.norm not in ("will", "can") for child in verb.children)
    return "possible" if is_modal and not nouns.is_remark(word) else of_verb(verb) or "possible"


def _own_doubt(verb: Word) -> Modality | None:
    if any(child.dep == "advcl" and _opener(child) in ("when", "once") for child in verb.children) and not is_past(
        verb
    ):
        return "conditional"  # "The road floods when it rains"
    if (joiner := verb.child("cc")) and joiner.norm == "or" and not verb.child("neg"):
        return "possible"
    if verb.base in WISHING and verb.child("ccomp", "xcomp"):
        return "wished"
    hedges = (word for word in verb.subtree() if word.norm in HEDGES and _clause_of(word) is verb)
    return next((HEDGES[word.norm] for word in hedges), None)


def _clause_of(word: Word) -> Word | None:
    return next((above for above in word.ancestors() if above.is_verb and above.dep not in ("xcomp", "amod")), None)


def _by_place(verb: Word) -> Modality | None:
    head = verb.head
    if head is None:
        return "asserted"
    if verb.dep == "conj":
        return of_verb(head) if head.dep not in ("xcomp", "amod", "csubj") else None
    if verb.dep == "ccomp":
        is_run_on = verb.position < head.position and head.base not in SAYING and not verb.child("mark")
        return of_verb(head) if is_run_on else "wished" if head.base in WISHING else "reported"
    if verb.dep == "advcl":
        opener = _opener(verb)
        is_factual = opener in _FACTUAL or (opener in _FACTUAL_IF_PAST and is_past(verb))
        return of_remark(verb) if is_factual or not verb.child(*SUBJECTS) else None
    if verb.dep == "pcomp":  # "after leaving Volta"
        is_done = head.norm in ("after", "upon", "before", "by") and head.head is not None and is_past(head.head)
        return of_remark(verb) if is_done else None
    if verb.dep in ("relcl", "acl") and not verb.child("mark"):
        return of_remark(verb) if nouns.is_remark(verb) or nouns.is_particular(head) else None
    return None


def _opener(verb: Word) -> str:
    return verb.subtree()[0].norm


def is_past(verb: Word) -> bool:
    return (verb.child("aux", "auxpass") or verb).tag in ("VBD", "VBN")
