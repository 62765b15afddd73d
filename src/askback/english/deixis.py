"""Writes out the words whose meaning depends on who is speaking and what came before: "I", "our", "she", "it"."""

import re
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from askback.english import generation, lexicon, parsing, phrases, pronouns, verbs
from askback.english.clause import Sentence
from askback.english.lexicon import FINITE_AUXILIARIES, FUNCTION_WORDS, PERSON_NOUNS, word_set
from askback.english.syntax.words import Word, Words, text_of

OWNER = "the user"  # who "I" is where there is no speaker
TEAM = "the team"
LONGEST_ANSWER = 400  # characters that are read for whom it is about

_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|me|my|mine|myself|we|us|our|ours)\b", re.IGNORECASE)
_UNMARKED = re.compile(r"\b(?:([Ii])(m|ve)|([Ss]?[Hh]e|[Tt]hat)(s)|(i))\b(?!\.e\b|[-/@])")
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_ADDRESSING = word_set("tell show give remind let help find get excuse")  # their "me" is no part of what is asked
_THIRD_PERSON = re.compile(
    r"\b(he|him|his|she|her|hers|its?|they|them|their)\b(['\u2019](?:s|re|ve|ll))?", re.IGNORECASE
)
_GENDERS = {word: kind for kind in ("he him his", "she her hers", "it its", "they them their") for word in kind.split()}
_CLOSE = word_set("aunt uncle cousin niece nephew mum mom dad grandma grandpa girlfriend boyfriend neighbour dog cat")
_GENDERED = {
    "he him his": "brother|father|dad|son|husband|boyfriend|uncle|nephew|grandpa",
    "she her hers": "sister|mother|mum|mom|daughter|wife|girlfriend|aunt|niece|grandma",
}
_CLITIC = re.compile(r"(?<=\w)(?<!\b[Ll]et)['\u2019]s(?= ([a-z]+)\b(?: (\w+))?)")
_AFTER_IS = word_set("a an the not now at in on from with")
_EMPTY_IT = re.compile(r" (?:turns|turned|seems|looks|sounds|rains|is (?:raining|said|important|time|true|possible))\b")


def speakers_name(name: str | None) -> str:
    return OWNER if name is None else name.title() if name.isalpha() and name.islower() else name


def in_third_person(text: str, speaker: str) -> str:
    """ "I live in Cork" is "Dana lives in Cork", and "Where do we meet?" is "Where does the team meet?"."""
    if not _FIRST_PERSON.search(text):
        return text
    sentences = list(parsing.annotated(parsing.sentences_in(with_apostrophes(text), None)))
    if not sum(_rewrite(words, position, speaker) for words in sentences for position in range(len(words))):
        return text
    rewritten = " ".join(text_of(words, asides=True) for words in sentences)
    return generation.capitalise(rewritten.replace(f"{TEAM}'s team", TEAM))


def with_verbs_in_full(text: str) -> str:
    """ "Mia's moved" is "Mia has moved", "Bo's at Volta" is "Bo is at Volta", and "has got" is "has"."""

    def in_full(match: re.Match[str]) -> str:
        following, after = match[1], match[2] or ""
        is_done = "participle" in lexicon.verb_forms(following) and "base" not in lexicon.verb_forms(following)
        if following in ("been", "got") or (is_done and (not after.islower() or after in FUNCTION_WORDS)):
            return " has" if _is_perfect(following) else " is"
        return " is" if following in _AFTER_IS else match[0]

    return re.sub(r"\bhas got (?=an? |two |three |\d)", "has ", _CLITIC.sub(in_full, text))


def _is_perfect(following: str) -> bool:
    """Whether "'s" before a word is "has"."""
    is_active = lexicon.base_of(following) in lexicon.SELDOM_PASSIVE
    return following in ("been", "got") or ("participle" in lexicon.verb_forms(following) and is_active)


def with_apostrophes(text: str) -> str:
    """ "im" is "I'm", and "shes" is "she's"."""
    return _UNMARKED.sub(lambda m: "I" if m[5] else f"I'{m[2]}" if m[1] else f"{m[3]}'{m[4]}", text)


def _rewrite(words: Words, position: int, speaker: str) -> bool:
    word = words[position]
    said, before = word.text.lower(), words[position - 1].norm if position else ""
    if word.is_name or word.text == "US" or (said in ("me", "us") and before in _ADDRESSING and position <= 4):
        return False
    name = TEAM if said in ("we", "us", "our", "ours") else speaker
    if said in ("my", "our", "ours") or (said == "mine" and before not in lexicon.DETERMINERS):
        word.text = f"{name}'s"
    elif said in ("me", "us", "myself") or (said in ("i", "we") and _agree(words, position)):
        word.text = name
    return word.text.lower() != said


def _agree(words: Words, position: int) -> bool:
    """Put a pronoun's verbs in the third person. False if it is a numeral: "World War I"."""
    pronoun, before = words[position], words[position - 1] if position else None
    if before and before.norm == "and" and pronoun.dep == "conj":  # "Tom and I live here"
        return True
    if before and before.norm == "not" and position > 1 and not before.spaced:  # "Don't I ...?"
        before = words[position - 2]
    if before and before.norm in FINITE_AUXILIARIES and not _opens_a_clause(before, pronoun):
        _make_singular(before)
        return True
    following = (word for word in words[position + 1 :] if not _is_adverb(word))
    verb = next(following, None)
    if verb is None or not (verb.forms or verb.is_auxiliary or verb.is_verb):
        return not (before and before.text[0].isupper()) or pronoun.text != "I"
    _make_singular(verb)
    if not verb.is_auxiliary or verb.head is None:
        for joined in _joined_verbs(verb):
            _make_singular(joined.child("aux") or joined)
        for joiner, word, after in zip(words[position:], words[position + 1 :], words[position + 2 :], strict=False):
            takes = (
                after.is_preposition and word.norm in lexicon.INTRANSITIVE
            )  # the parser reads "and work at" as a noun
            if (
                joiner.norm == "and"
                and not word.is_verb
                and verb.tag != "VBD"
                and (takes or after.norm in lexicon.ARTICLES)
            ):
                _make_singular(word)
    return True


def _opens_a_clause(auxiliary: Word, pronoun: Word) -> bool:
    """As in "The thing is I live here"."""
    return auxiliary.norm in ("is", "has", "does") or (
        auxiliary.norm == "was" and pronoun.head is not auxiliary.head and pronoun.head is not auxiliary
    )


def _is_adverb(word: Word) -> bool:
    return word.is_adverb or word.norm in ("also", "just", "still", "all", "both", "now")


def _joined_verbs(verb: Word) -> list[Word]:
    joined = [child for child in verb.children if child.dep == "conj" and child.is_verb and not child.child("nsubj")]
    return [*joined, *(further for child in joined for further in _joined_verbs(child))]


def _make_singular(verb: Word) -> None:
    is_past = verb.forms.get("past") == verb.norm or (verb.tag == "VBD" and "past" in verb.forms)  # "quit"
    is_clitic = verb.text[0] in "'\u2019"
    if verb.norm in _SINGULAR or is_clitic:
        verb.text, verb.spaced = _SINGULAR.get(verb.norm, verb.norm), True
    elif verb.norm not in lexicon.AUXILIARIES and not is_past and ("base" in verb.forms or verb.tag == "VBP"):
        verb.text = lexicon.inflect(verb.norm, "singular")


@dataclass
class Antecedents:
    """What the next pronoun or fragment may be about."""

    people: list[str] = field(default_factory=list)
    things: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    subject: str = ""  # of the last sentence
    bound: dict[str, str] = field(default_factory=dict)  # whom "he" and "she" last stood for
    are_recent: bool = True  # whether the last sentence mentioned the people
    pending: str = ""  # an answer that was given since, and is parsed only if a statement follows

    def candidates(self, pronoun: str) -> list[str]:
        kind = _GENDERS[pronoun.lower()]
        if kind.startswith("it"):
            return [self.subject] if self.subject in self.things else self.things
        if kind.startswith("they"):
            return self.groups or (
                [generation.join(self.people)] if len(self.people) > 1 else self.things + self.people
            )
        if self.bound.get(kind) in self.people:
            return [self.bound[kind]]
        others = {name for other, name in self.bound.items() if other != kind}
        return [name for name in self.people if name not in others] or list(filter(None, [self.bound.get(kind)]))

    def catch_up(self, speaker: str) -> None:
        pending, self.pending = self.pending, ""
        for sentence in parsing.parse(pending[:LONGEST_ANSWER])[:1] if pending else []:
            self.follow(sentence, speaker)

    def follow(self, sentence: Sentence, speaker: str) -> None:
        """Go on to what a sentence mentions. What it mentions none of stays as it was."""
        names = [name for name in phrases.names_in(sentence.text) if name.text != speaker]
        unmarked = (name.text for name in names if not name.is_placed)
        persons = [name for name in unmarked if phrases.may_be_a_persons(name) or (name.istitle() and " " not in name)]
        if any(name.text[0].isupper() for name in names):  # then a strange word in lower case is no one
            persons = [name for name in persons if name[0].isupper()]
        found = {
            word: [one for one in pronouns.candidates(word, sentence.clauses) if one not in (speaker, TEAM)]
            for word in ("she", "it", "they")
        }
        people = [name for name in persons if not sentence.clauses or any(name in one for one in found["she"])]
        described = [one for one in found["she"] if verbs.head_of(one) in PERSON_NOUNS]
        label = re.match(r"([^:=]{1,60})[:=]\s", sentence.text)
        self.subject = _definite(_subject_of(sentence) or (label[1] if label else names[0].text if names else ""))
        owned = (
            [self.subject] if "'s " in self.subject and (not self.people or self.subject.split()[-1] in _CLOSE) else []
        )
        self.people = list(dict.fromkeys(people or described or persons or owned)) or self.people
        self.are_recent = bool(people or described or persons or owned)
        for (kind, nouns), person in product(_GENDERED.items(), people):  # "My sister Amy"
            if re.search(rf"\b(?:{nouns})(?:,| is)? {re.escape(person)}", sentence.text):
                self.bound[kind] = person
        self._follow_a_relative(speaker)
        if self.subject.partition("'s")[0] == speaker and people:  # "I met Tom" is about Tom
            self.subject = people[0]
        things = [one for one in map(_definite, found["it"]) if one not in people or len(found["it"]) == 1]
        things += [self.subject] * ("'s " in self.subject and self.subject not in things)  # "Bo's car is a Golf"
        self.things = things or ([self.subject] if self.subject not in ("", speaker, TEAM) else self.things)
        self.groups = list(map(_definite, found["they"]))

    def _follow_a_relative(self, speaker: str) -> None:
        """After "Tom's wife is a nurse" or "Dad takes Eliquis", the subject is a person, and often of a known sex."""
        owner, _, noun = self.subject.rpartition("'s ")
        noun = noun.lower() if not owner else verbs.head_of(noun)
        if (
            self.subject
            and owner != speaker
            and noun in (PERSON_NOUNS | _CLOSE if owner else _CLOSE | {"mother", "father"})
        ):
            self.people, self.are_recent = list(dict.fromkeys([self.subject, *self.people])), True
            self.bound = {kind: name for kind, name in self.bound.items() if name != self.subject}
            self.bound |= {kind: self.subject for kind, nouns in _GENDERED.items() if noun in nouns.split("|")}


def _subject_of(sentence: Sentence) -> str:
    """As it stands in the sentence: the clause of "Ann's car is a Golf" may have its sides the other way round."""
    if not sentence.clauses:
        return ""
    clause = sentence.clauses[0]
    owned = f"{clause.roles[1].text}'s {clause.attribute}" if clause.attribute else None
    return owned if owned and sentence.text.startswith(owned) else clause.roles[0].text


def _definite(phrase: str) -> str:
    return re.sub(r"^an? ", "the ", phrase)


class Resolved(NamedTuple):
    text: str  # a pronoun that is in doubt stays, with what it may be in brackets
    pronoun: str = ""  # the one in doubt
    candidates: tuple[str, ...] = ()


def with_antecedents(text: str, earlier: Antecedents, speaker: str, chosen: dict[str, str]) -> Resolved:
    """With names for the pronouns that point outside the sentence. `chosen` settles those that were asked about."""
    names = [name for name in phrases.names_in(text) if name.text != speaker and not name.is_placed]
    earlier.catch_up(speaker)
    doubts: list[Resolved] = []
    settled: dict[str, list[str]] = {}

    def named(match: re.Match[str]) -> str:
        word, rest = match[1].lower(), text[match.end() :]
        kind = _GENDERS[word]
        # The parser takes later pronouns to a name before them, and does not know that "he" is never the speaker.
        is_unsafe = kind.startswith(("he", "she")) and speaker in text[: match.start()] and word in ("he", "she")
        inside = [name.text for name in names if name.end <= match.start()] or settled.get(kind, [])
        if is_unsafe and len(inside) == 1:
            candidates = inside
        elif kind in settled or match[1] == "IT" or not _points_outside(match, text, names):
            return match[0]
        else:
            candidates = settled[kind] = [chosen[word]] if chosen.get(word) else earlier.candidates(word)
        # In "They have put it off", after "The fair is in May", they are not the fair.
        is_a_thing = kind.startswith("they") and not earlier.groups and not phrases.names_in(" ".join(candidates))
        if len(candidates) != 1 or (is_a_thing and not chosen.get(word)):
            candidates = list(dict.fromkeys(candidates))
            doubts.append(Resolved("", word, tuple(candidates)))
            return f"{match[0]} ({generation.join(candidates, 'or')})" if candidates else match[0]
        [name] = candidates
        if kind.startswith(("he", "she")):
            earlier.bound[kind] = name
        following = rest.split()[0].lower() if rest[:1] == " " and rest.strip() else ""
        is_plural = name in earlier.groups or " and " in name
        if match[2] and match[2].endswith("ll"):
            return f"{name} will"
        if match[2]:
            is_perfect = match[2].endswith("ve") or _is_perfect(following)
            return f"{name} {[['is', 'are'], ['has', 'have']][is_perfect][is_plural]}"
        is_object = not following or following in FUNCTION_WORDS or re.search(r"\bcalls? $", text[: match.start()])
        return f"{name}'s" if word in ("his", "its", "their", "hers") or (word == "her" and not is_object) else name

    resolved = _THIRD_PERSON.sub(named, text)
    return (doubts[0] if doubts else Resolved(""))._replace(
        text=resolved if resolved == text else generation.capitalise(resolved)
    )


def _points_outside(match: re.Match[str], text: str, names: list[phrases.Name]) -> bool:
    """Not so in "Tom says he is late" or "Ann loves her job". It does in "Tom met her" and "Tom is her manager"."""
    word, before = match[1].lower(), text[: match.start()]
    if word in ("it", "its"):
        is_early = len(phrases.stems_of(before)) <= 2 and not re.search(
            r"^for |\b(?:the|a|and|but)\b|'s ", before, re.IGNORECASE
        )
        return is_early and not _EMPTY_IT.match(text.replace("'s ", " is "), match.end(1))
    if word in ("they", "them", "their"):
        return len(phrases.stems_of(before)) <= 1
    has_a_person = any(name.end <= match.start() for name in names) or bool(
        (PERSON_NOUNS | _CLOSE).intersection(phrases.WORD.findall(before))
    )
    is_object = word == "him" or (
        word == "her" and not re.match(r" (?!to|at|in|on|for|with|a|the)\w", text[match.end() :])
    )
    is_complement = word in ("his", "her") and before.endswith((" is ", " was "))
    return not has_a_person or ((is_object or is_complement) and not re.search(r",| and | but ", before))
