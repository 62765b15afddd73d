"""A question and its answer as one statement, built from the question's parse."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from askback import limits
from askback.english import answers, generation, lexicon, parsing, verbs
from askback.english.clause import Sentence, Statement
from askback.english.lexicon import DETERMINERS, FUNCTION_WORDS, PRONOUNS, QUESTION_WORDS, word_set
from askback.english.syntax.clauses import clauses_of
from askback.english.syntax.names import IsName
from askback.english.syntax.predicates import without_do
from askback.english.syntax.questions import read_question
from askback.english.syntax.word_order import WordOrder
from askback.english.syntax.words import Word, Words, norms, supplied, text_of

_VERDICT = re.compile(
    r"(?P<yes>yes|yeah|yep|true|correct)|no|nope|false|(?:do|does|did|is|are|was|were) not", re.IGNORECASE
)
_REFERRING = word_set("ask call check consult contact email message phone ping ring see speak talk tell text try visit")
_ABBREVIATED = re.compile(r"\b(?:[A-Za-z]\.[A-Za-z]|Inc|Ltd|Jr|Sr|Co|etc)\.$")


def declarative(question: str, answer: str) -> str:
    """The sentence that a pair states: "Who built the mill?" and "Oren" give "Oren built the mill."."""
    return statements_of([(question, answer)])[0].text


def statements_of(pairs: Iterable[tuple[str, str]], names: IsName | None = None) -> list[Statement]:
    """One statement a pair, whether or not it is understood. Much faster than one pair at a time."""
    checked = [
        (
            limits.check_text(question, "question", limits.QUESTION_CHARACTERS).strip(),
            limits.check_text(answer, "answer", limits.TEXT_CHARACTERS).strip(),
        )
        for question, answer in pairs
    ]
    asking = parsing.annotated(_asking_sentence(question, names) for question, _ in checked)
    return [_statement(question, words, answer) for (question, answer), words in zip(checked, asking, strict=True)]


def _asking_sentence(question: str, names: IsName | None) -> Words:
    """Of "I lost my card. Who do I call?", the second sentence."""
    sentences = parsing.sentences_in(" ".join(question.split()), names)
    asking = [words for words in sentences if not QUESTION_WORDS.isdisjoint(norms(words))]
    return asking[0] if asking else sentences[-1] if sentences else []


def _statement(question: str, words: Words, answer: str) -> Statement:
    reading = read_question(words) if parsing.is_readable(words) else None
    asked = Sentence(question, parsing.asked_clauses(reading), is_question=True)
    essence = answers.essence(answer, reading) if reading else answer
    if answers.stands_alone(essence, reading) or _is_an_order(essence) or _has_its_own_verb(essence, reading):
        return Statement(answer, (), asked)
    stated = _answered(reading, _bare(essence)) if reading and reading.frame else None
    if stated is None or stated.frame is None:
        joint = " " if question.endswith(("?", ":", ".")) else ": "
        return Statement(generation.ended(question + joint + answer), (), asked)
    # An answer is its teacher's word. A "might" or an "if" of the question stays in the facts' own wording.
    clauses = [replace(clause, modality="asserted") for clause in clauses_of(stated.frame)]
    return Statement(_sentence(stated), parsing.resolved_within(clauses, stated), asked)


def _is_an_order(answer: str) -> bool:
    """ "Ask Nora" says where to turn, and not who it is. "Call of the Wild" and "Phone bills" are things."""
    first, *rest = answer.rstrip(".!").split() or [""]
    if (
        not rest
        or not first[0].isupper()
        or rest[0] in ("of", "and")
        or "base" not in lexicon.verb_forms(verb := first.lower())
    ):
        return False
    if verb in _REFERRING:
        return not rest[0].islower() or not lexicon.is_noun(verb) or rest[0] in FUNCTION_WORDS
    is_only_a_verb = not lexicon.is_noun(verb) and not lexicon.is_adjective(verb)
    return is_only_a_verb and rest[0].islower() and answer.endswith((".", "!"))


def _has_its_own_verb(answer: str, reading: WordOrder | None) -> bool:
    """As "Ines orders them" has. A plural is shown to be a verb by its object, or by the question."""
    words = answer.rstrip(".!").split()
    if not answer[:1].isupper() or (reading and reading.blank and reading.blank.asks == "why"):
        return False
    asked = {word.norm for word in reading.frame.verbs} if reading and reading.frame else set()
    for word, following in zip(words[1:], [*words[2:], ""], strict=False):
        if word in QUESTION_WORDS | lexicon.PREPOSITIONS | {"that"}:
            break
        has_an_object = following in (PRONOUNS | DETERMINERS) - {"that", "i"}
        if "singular" in lexicon.verb_forms(word) and (has_an_object or word in asked or word == "does"):
            return True
    return False


def _bare(answer: str) -> str:
    """Without the punctuation around it, unless that is an abbreviation's."""
    bare = answer if _ABBREVIATED.search(answer) else answer.rstrip(" .,;:")
    return bare.removeprefix(". ").removeprefix(", ").strip() or answer


def _answered(reading: WordOrder, answer: str) -> WordOrder | None:
    if reading.blank:
        return _filled(reading, reading.blank, answer)
    if reading.verbs and (verdict := _VERDICT.fullmatch(answer)):
        return _decided(reading, holds=bool(verdict["yes"]))
    return _chosen(reading, answer)


def _edited(reading: WordOrder, edit: Callable[[Words], Words]) -> WordOrder:
    """The reading with one change made to its order and to each part of its frame."""
    frame = reading.frame
    if frame:
        phrases = [phrase for phrase in map(edit, frame.phrases) if phrase]
        frame = replace(frame, subject=edit(frame.subject), verbs=edit(frame.verbs), phrases=phrases)
    return WordOrder(edit(reading.order), frame, None, edit(reading.verbs))


def _filled(reading: WordOrder, blank: Word, answer: str) -> WordOrder:
    answer = _with_its_verb_taken(answer, blank, reading.verbs)
    preposition, article, text = answers.fitted(answer, blank, reading)
    first, _, rest = text.partition(" ")
    if first.lower() in FUNCTION_WORDS and rest[:1].islower() and first != "I":
        text = f"{first.lower()} {rest}"
    tag = "RB" if blank.is_adverb and not preposition else "NNP"
    filler = replace(blank, text=text, asks=None, is_answer=True, is_name=True, tag=tag)
    marker = [supplied(word, "IN") for word in preposition.split()]

    def fill(words: Words) -> Words:
        if blank not in words:
            return words
        at = words.index(blank)
        replaces_one = bool(marker) and at > 0 and words[at - 1].is_preposition
        return [*words[: at - replaces_one], *marker, filler, *words[at + 1 :]]

    filled = _edited(reading, fill)
    if article:
        filled.order.insert(filled.order.index(filler), supplied(article, "DT"))
    return filled


def _with_its_verb_taken(answer: str, blank: Word, group: Words) -> str:
    """For "What did Oren do?" and "sold the mill", "do" becomes "sell", and the answer "the mill"."""
    asks_for_an_action = len(group) > 1 and group[-1].base == "do" and blank.asks == "what" and not blank.text
    if not asks_for_an_action or not (action := answers.as_action(answer)):
        return answer
    verb, rest = action
    form = next(iter(group[-1].forms), "base")
    group[-1].text = group[-1].norm = lexicon.inflect(verb, form)
    return rest


def _decided(reading: WordOrder, *, holds: bool) -> WordOrder | None:
    or_not = reading.order[-2:] if norms(reading.order[-2:]) == ["or", "not"] else []
    if "or" in norms(reading.order) and not or_not:
        return None  # "Yes" does not say which
    auxiliary, negation = reading.verbs[0], supplied("not", "RB")
    is_denied = not holds and "not" not in norms(reading.verbs)  # "No" to "Does it not fly?" means that it does not

    def decide(words: Words) -> Words:
        kept = [word for word in words if word not in or_not]
        if is_denied and auxiliary in kept:
            kept.insert(kept.index(auxiliary) + 1, negation)
        return kept

    return _edited(reading, decide)


def _chosen(reading: WordOrder, answer: str) -> WordOrder | None:
    """ "Is it red or blue?" and "blue": the answer takes the place of both choices."""
    said = answer.lower().split()
    asked = [word.text.lower() for word in reading.order]
    if asked[1:-1].count("or") != 1:
        return None
    joint = asked.index("or", 1)
    width = max(1, sum(word in asked and word not in DETERMINERS for word in said))
    start, end = max(0, joint - width), joint + 1 + width
    if (article := asked[joint + 1]) in DETERMINERS:
        start, end = max((i for i in range(joint) if asked[i] in DETERMINERS), default=start), end + 1
        if said[0] not in DETERMINERS:
            answer = f"{lexicon.article_for(answer) if article in ('a', 'an') else article} {answer}"
    group = reading.frame.verbs if reading.frame else []
    first, *others = choices = reading.order[start:end]
    if said[-1] not in asked[start:end] or any(word.is_auxiliary or word in group for word in choices):
        return None
    filler = Word(answer, "", tag="NNP", is_name=True, is_answer=True)
    return _edited(reading, lambda words: [filler if word is first else word for word in words if word not in others])


def _sentence(reading: WordOrder) -> str:
    """With the question's "do" folded into its verb: "did live" is "lived"."""
    spellings = {word: word.norm for word in reading.verbs if word.norm.islower()}
    spellings |= without_do(reading.verbs, singular=False)
    subject = reading.frame.subject if reading.frame else []
    if len(subject) == 1 and subject[0].is_answer and not reading.is_copula and reading.verbs:
        first = reading.verbs[0]  # "Who has ...?" is singular whatever its answer
        spellings[first] = spellings.get(first, "") and verbs.agree(spellings[first], subject[0].text)
    words = [replace(word, text=spellings[word], spaced=True) if word in spellings else word for word in reading.order]
    return generation.sentence(text_of(words, asides=True)).replace(" can not ", " cannot ")
