"""Finds the clauses of a statement in its tree: main, joined, subordinate, relative and in apposition."""

from dataclasses import replace

from askback.english import lexicon
from askback.english.lexicon import word_set
from askback.english.syntax import modality, nouns
from askback.english.syntax.frames import Frame, frame_of
from askback.english.syntax.nouns import phrase_at
from askback.english.syntax.phrases import phrases_of
from askback.english.syntax.repairs import SUBJECTS
from askback.english.syntax.words import RELATIVES, Word, Words, norms, supplied, text_of, trimmed
from askback.english.times import is_time

_RELATIVE_PRONOUNS = word_set("who whom which that")
_AUXILIARY = ("aux", "auxpass", "neg")
_MAIN = ("ROOT", "conj", "ccomp")
_CONTRASTS = word_set("although though whereas")


def frames_of(words: Words) -> list[Frame]:
    """Main clauses first, in the order of the text."""
    doubt = modality.of_sentence(words)
    frames = []
    for word in sorted(words, key=lambda word: word.dep not in _MAIN):
        frame = _apposition(word) if word.dep == "appos" else _clause(word)
        if frame:
            frame.modality = doubt or frame.modality
            frame.confidence = _confidence(word, frame, len(words))
            frames.append(frame)
    return frames


def opening_clauses(words: Words) -> list[Frame]:
    """The frames of a subordinate clause that comes first, before a comma."""
    opening = words[: norms(words).index(",")] if "," in norms(words) else []
    verbs = (word for word in opening if word.is_verb and word.dep == "advcl")
    return [frame for verb in verbs if (frame := _frame(verb)) and set(frame.subject) <= set(opening)]


def _apposition(word: Word) -> Frame | None:
    """ "Ada, a doctor," says that Ada is a doctor."""
    if word.head is None or not nouns.is_remark(word):
        return None
    head, other = phrase_at(word.head, renamed=False), phrase_at(word)
    subject, complement = (other, head) if nouns.is_a_name(word) else (head, other)
    is_set_off = any(mark.text == "," for mark in word.head.children)
    is_a_kind = len(complement) > 1 and complement[-1].tag == "NN" and all(one.tag != "POS" for one in complement)
    if not is_set_off and is_a_kind and complement[0].norm == "the":
        complement = [supplied(lexicon.article_for(complement[1].text), "DT"), *complement[1:]]  # "the novel Emma"
    return Frame(subject, [supplied("is", "VBZ")], phrases_of(complement), modality.of_remark(word))


def _clause(verb: Word) -> Frame | None:
    meant = modality.of_verb(verb) if verb.is_verb and verb.dep not in _AUXILIARY else None
    frame = _frame(verb) if meant else None
    return replace(frame, modality=meant) if frame and meant else None


def _frame(verb: Word) -> Frame | None:
    subject_head = verb.child(*SUBJECTS)
    subject = phrase_at(subject_head) if subject_head else _borrowed_subject(verb)
    fronted, group, rest = _dependants(verb, subject_head)
    is_infinitive = "to" in norms(group) or (verb.tag == "VB" and not group and verb.dep not in _MAIN)
    is_order = any(
        child.text == ":" and child.position == verb.position - 1 for child in verb.subtree()
    )  # "To do: ask"
    if not subject or is_infinitive or is_order or subject[0].norm in lexicon.INTERJECTIONS:
        return None
    frame = frame_of(subject, _with_tense(verb, group) + rest)
    frame.phrases += filter(None, fronted)
    if verb.dep == "relcl" and verb.head:
        return _with_antecedent(frame, verb, nouns.antecedent(verb.head, verb))
    return None if frame.subject[0].tag in ("WP", "WDT", "WP$") else frame


def _dependants(verb: Word, subject: Word | None) -> tuple[list[Words], Words, Words]:
    """The phrases that come before the subject, the words of the verb's group, and those after the verb."""
    start = subject.position if subject and subject.position < verb.position else -1
    fronted: list[Words] = []
    group: Words = []
    rest: Words = []
    for child in verb.children:
        if child is subject or not _belongs(child, verb):
            continue
        if child.position > verb.position:
            rest += nouns.span_at(child)
        elif child.dep in _AUXILIARY or (child.position > start and child.dep in ("advmod", "preconj")):
            group += phrase_at(child)
        elif child.dep == "ccomp":  # "It is red, she said"
            fronted.insert(0, [supplied("that", "IN"), *phrase_at(child)])
        elif child.dep != "punct" and not _is_stray_noun(child):
            fronted.append(phrase_at(child))
    joined = verb.child("conj")
    if not trimmed(rest) and joined and joined.position == verb.position + 2 and verb.base not in lexicon.INTRANSITIVE:
        rest = _dependants(joined, None)[2]  # "designed and built the mill"
    return fronted, group, rest


def _is_stray_noun(word: Word) -> bool:
    """A bare noun before the subject, as in "Sam, the mill is red", is no object."""
    below = word.subtree()
    is_bare = word.tag.startswith("NN") and not any(other.is_blank or other.norm in RELATIVES for other in below)
    return is_bare and not is_time(text_of(below))


def _belongs(child: Word, verb: Word) -> bool:
    """Whether a verb's dependant is part of its own clause."""
    if child.dep == "cc":
        return any(other.dep == "conj" and not _is_predicate(other) for other in verb.children)
    if child.dep in ("intj", "meta"):
        return child.is_proper and child.position > verb.position  # "likes Yes"
    if child.dep in ("mark", "parataxis") or (child.dep == "conj" and _is_predicate(child)):
        return False
    if child.dep == "ccomp" and child.position < verb.position:
        return verb.base in modality.SAYING
    if child.dep == "advcl":
        return not _is_aside(child, verb)
    return child.tag not in ("``", "''") and not (child.tag == "WRB" and verb.dep == "advcl")


def _is_aside(clause: Word, verb: Word) -> bool:
    """ "although it rained" and ", killing five" say nothing of when, why or how the main thing happened."""
    first = clause.subtree()[0]
    has_comma = any(other.text == "," and other.position == first.position - 1 for other in verb.children)
    is_participial = clause.tag in ("VBG", "VBN") and not clause.child(*SUBJECTS, "mark", "aux")
    if any(word.asks for word in clause.subtree()):
        return False
    is_set_off = has_comma or clause.position < verb.position
    return first.norm in _CONTRASTS or (is_set_off and (is_participial or first.norm == "while"))


def _is_predicate(word: Word) -> bool:
    return word.is_verb or word.child(*SUBJECTS) is not None


def _borrowed_subject(verb: Word) -> Words:
    """The subject of a verb that has none of its own."""
    head = verb.head.head if verb.head and verb.dep == "pcomp" else verb.head
    is_participle = verb.tag in ("VBN", "VBG")
    if head is None:
        return []
    if verb.dep == "relcl" or (verb.dep == "acl" and is_participle):
        return nouns.antecedent(head, verb)
    if verb.dep != "conj" and not (verb.dep in ("advcl", "pcomp") and is_participle):
        return []
    subject = head.child(*SUBJECTS)
    if subject is None:
        return _borrowed_subject(head) if head.is_verb else []
    if verb.dep == "pcomp" and subject.dep == "nsubjpass":
        return []  # in "It was made by boiling milk", it boiled nothing
    is_relative = subject.norm in _RELATIVE_PRONOUNS and head.dep == "relcl"
    return nouns.antecedent(head.head, head) if is_relative and head.head else phrase_at(subject)


def _with_tense(verb: Word, group: Words) -> Words:
    """A verb's group, with the auxiliaries that it shares or leaves unsaid."""
    auxiliaries = [word for word in group if word.dep in ("aux", "auxpass")]
    is_past = any(modality.is_past(above) for above in verb.ancestors() if above.is_verb)
    if auxiliaries and auxiliaries[0].norm.endswith("ing"):  # "being appointed"
        return [_finite(word, is_past) if word is auxiliaries[0] else word for word in group] + [verb]
    if auxiliaries or verb.dep == "ROOT":
        return [*group, verb]
    if shared := _shared_auxiliaries(verb):
        return [*shared, *group, verb]
    if verb.tag == "VBG":
        return [*group, _finite(verb, is_past)]
    if verb.tag != "VBN" or (verb.dep == "conj" and "past" in verb.forms and not verb.child("agent")):
        return [*group, verb]
    is_state = verb.norm in lexicon.STATES and not is_past
    return [supplied("is", "VBZ") if is_state else supplied("was", "VBD"), *group, verb]


def _finite(gerund: Word, is_past: bool) -> Word:
    return supplied(lexicon.inflect(gerund.base, "past" if is_past else "singular"), "VBD" if is_past else "VBZ")


def _shared_auxiliaries(verb: Word) -> Words:
    """ "does not" goes for both verbs in "does not smoke or drink"."""
    head = verb.head
    if verb.dep != "conj" or head is None or verb.child(*SUBJECTS) or verb.tag in ("VBZ", "VBD"):
        return []
    shared = [child for child in head.children if child.dep in _AUXILIARY and child.position < verb.position]
    if (joiner := head.child("cc")) and joiner.norm == "but":
        shared = [word for word in shared if word.dep != "neg"]
    is_active = verb.child("dobj") or verb.base in lexicon.SELDOM_PASSIVE
    if shared and is_active and shared[-1].dep == "auxpass":
        return []
    return shared or _shared_auxiliaries(head)


def _with_antecedent(frame: Frame, verb: Word, noun: Words) -> Frame | None:
    """Put the noun that a relative clause is about in the place of its "who", "which" or "where"."""
    if not noun:
        return None
    if frame.subject[-1].norm in _RELATIVE_PRONOUNS:
        frame.subject = [*frame.subject[:-1], *noun]  # also "some of which"
    elif frame.subject[0].norm == "whose":
        frame.subject = [*noun, Word("'s", "'s", spaced=False, tag="POS"), *frame.subject[1:]]
    elif verb.child(*SUBJECTS):
        relative = next((p for p in frame.phrases if p[-1].norm in _RELATIVE_PRONOUNS | {"where", "when"}), [])
        frame.phrases = [phrase for phrase in frame.phrases if phrase is not relative]
        if relative and relative[-1].tag == "WRB":
            frame.phrases.append([supplied("in", "IN"), *noun])
        elif len(relative) > 1:
            frame.phrases.append([*relative[:-1], *noun])
        elif frame.phrases and frame.phrases[-1][-1].is_preposition:
            frame.phrases[-1] += noun
        elif relative or verb.child("dobj") is None:
            frame.phrases.insert(0, noun)
        else:
            return None
    return frame


def _confidence(head: Word, frame: Frame, length: int) -> float:
    """A rank more than a probability: parsers are surest of a main clause, a stated subject and a short sentence."""
    kind = {"ROOT": 1.0, "conj": 0.9, "ccomp": 0.9, "relcl": 0.8, "advcl": 0.8, "appos": 0.8}.get(head.dep, 0.7)
    if head.dep in ("acl", "advcl", "pcomp") and not head.child(*SUBJECTS):
        kind = 0.65
    has_object = 1.0 if frame.phrases else 0.8
    return round(kind * has_object * max(0.7, 1 - length / 250), 2)
