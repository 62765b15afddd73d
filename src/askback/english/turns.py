"""What a turn of conversation is meant to do, and which of its words carry what it says.

Two linear models, trained by `python -m training.turns`. One chooses the act from the sentence encoder's vector, the
words and the situation. The other tags each word as frame ("sorry, I meant"), content or target.
"""

import re
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from math import exp
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from askback.english import assertions, lexicon, parsing, phrases, revising
from askback.english.encoder import encode
from askback.english.syntax import questions
from askback.english.syntax.repairs import SUBJECTS
from askback.english.times import is_time

Act = Literal[
    "question",
    "statement",
    "change",  # a statement that something is not as it was
    "hedge",  # a hope, a rumour, a guess or a condition
    "value",  # a few words that answer a question
    "correction",  # something was wrong, and this is right
    "wrong",  # something was wrong
    "misread",  # the answer was to another question
    "undo",  # the last change
    "take back",  # the last thing said
    "forget",  # one named thing
    "yes",
    "no",
    "unsure",
    "drop",  # "never mind"
    "why",
    "ask me",
    "help",
    "hello",
    "bye",
    "thanks",
    "okay",
    "restore",  # what was last removed
    "swap",  # "the other way round"
]
# What came just before: nothing, the user's statement, an answer, "I don't know", a question back, a yes/no one.
Situation = Literal["idle", "told", "answered", "unknown", "asked", "confirm"]

ACTS: tuple[Act, ...] = get_args(Act)
SITUATIONS: tuple[Situation, ...] = get_args(Situation)
TELLING: tuple[Act, ...] = ("statement", "change", "hedge")
OBJECTING: tuple[Act, ...] = ("correction", "wrong", "swap", "undo", "restore", "take back", "forget")
FRAME, CONTENT, TARGET = range(3)
WEIGHTS = Path(__file__).with_name("turns.npz")
MOST_WORDS = 60  # a longer sentence is judged by its opening
SEARCH_WORDS = 3
NEW_IN_FRAME = 1.0  # what it costs, in logits, to take a word for frame that no frame was seen to have
PLAIN, SHORTLIST, LEAST = 0.95, 4, 0.003  # an act is checked against others unless it is harmless and this likely
TRUST = 1.0  # the weight of these models' logits beside those of the check
SWITCH = 2.0  # what a change of tag between two words costs, in logits

TOKEN = re.compile(rf"{phrases.WORD.pattern}(?:['\u2019](?:s|t|m|d|re|ve|ll)\b)?|[^\w\s]")
FIRST_PERSON = re.compile(r"\b(?:i|my|me)\b\W+\w", re.IGNORECASE)
_INVERTED = re.compile(  # "how much does", but not "what I need is"
    rf"(?:{'|'.join(lexicon.QUESTION_WORDS)})(?: (?!(?:an?|the|i|we|you|he|she|it|they)\b)\w+){{0,3}}"
    rf" (?:{'|'.join(lexicon.FINITE_AUXILIARIES)})\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Meaning:
    act: Act
    text: str  # as typed
    content: str = ""  # the statement, question or value in it
    target: str = ""  # what it says is wrong, or is to be forgotten
    probability: float = 1.0  # of the act, or of any that has the same effect
    rival: Act | None = None  # the likeliest act that has another effect
    objection: float = 0.0  # the probability that it corrects or takes back something, in whatever way


def meaning_of(text: str, situation: Situation, check: Callable[[Act], float] | None = None) -> Meaning:
    """`check` gives a closer reader's logit for an act, and is asked of the few that are likeliest."""
    chances = dict(zip(ACTS, _chances(text, situation).tolist(), strict=True))
    telling = max(TELLING, key=chances.__getitem__)
    effects = {act: chance for act, chance in chances.items() if act not in TELLING}
    effects[telling] = sum(chances[act] for act in TELLING)
    if situation == "answered" and text.isdecimal():  # a number after an answer is no agreement with it
        effects["yes"] = 0
    ranked = sorted(effects, key=effects.__getitem__, reverse=True)
    if check and (ranked[0] in OBJECTING or effects[ranked[0]] < PLAIN):
        shortlist = {*(act for act in ranked[:SHORTLIST] if effects[act] >= LEAST), telling}
        odds = {act: effects[act] ** TRUST * exp(check(act)) if act in shortlist else 0 for act in effects}
        effects = {act: one / sum(odds.values()) for act, one in odds.items()}
    act, rival = sorted(ranked, key=effects.__getitem__, reverse=True)[:2]
    meaning = Meaning(act, text, *spans(text, act), effects[act], rival, sum(effects[one] for one in OBJECTING))
    if act in OBJECTING and not check and not _has_a_known_frame(meaning):
        return Meaning("statement", text, text, "", 1 - meaning.objection, act, meaning.objection)
    return meaning


def chance(text: str, act: Act) -> float:
    """That a statement is a change or a hedge."""
    chances = _chances(text.rstrip("? "), "idle")
    return float(chances[ACTS.index(act)] / sum(chances[ACTS.index(one)] for one in TELLING))


def spans(text: str, act: Act) -> tuple[str, str]:
    """The content and the target. In a statement or a question, a word that no frame was seen to have is content."""
    model, tokens = _model(), list(TOKEN.finditer(text))
    words = [token[0] for token in tokens]
    rows = tag_features(words, act, model.vocabulary)
    scores = np.array([model.tags[model.rows(features, model.tag_names)].sum(axis=0) for features in rows]).reshape(
        -1, 3
    )
    is_new = [plain(word) not in model.framing and word[0].isalnum() for word in words]
    scores[is_new, FRAME] -= np.inf if act in (*TELLING, "question", "value") else NEW_IN_FRAME
    if act not in ("correction", "wrong", "forget"):
        scores[:, TARGET] = -np.inf
    tags = _best_path(scores)
    for clause in _clauses(words) if act == "forget" else ():  # "the health stuff about Paul" is not all of Paul
        if any(tags[position] == TARGET for position in clause):
            tags = [TARGET if position in clause and is_new[position] else tag for position, tag in enumerate(tags)]
    return _span(text, tokens, tags, CONTENT), _span(text, tokens, tags, TARGET)


def without_preamble(text: str) -> str:
    """A statement without its "Just so you know," or "Remember that". A "no" or a label is never taken for one."""
    content = spans(text, "statement")[0] if len(text.split()) <= MOST_WORDS else ""
    start = text.find(content) if len(content.split()) > 2 else 0
    preamble = text[:start].rstrip().lower()
    is_set_off = preamble.endswith((",", ":", "-", "!", " that")) or preamble.rpartition(" ")[2] in (
        "and",
        "so",
        "also",
        "btw",
        "fyi",
    )
    return text[start:] if is_set_off and not assertions.hedge_of(preamble) else text


def is_framing(word: str) -> bool:
    """Whether it was ever seen outside a turn's content and target."""
    return plain(word) in _model().framing


def plain(word: str) -> str:
    return word.lower().replace("'", "").replace("\u2019", "")


def act_features(text: str, situation: Situation, vocabulary: Container[str]) -> list[str]:
    """Those that begin with "!" are of the grammar, which holds for any words, and count for more."""
    words = [word for word in TOKEN.findall(text)[:MOST_WORDS] if word not in ".,!"]
    said = [_known(word, vocabulary) for word in words]
    padded, grammar = ["^", *said, "$", "$"], _grammar(text)
    outline = [
        f"first {padded[1]}",
        f"opening {padded[1]} {padded[2]}",
        f"last {padded[-3]}",
        "whole " + " ".join(said[:6]),
    ]
    outline += [f"length {min(len(said), 8)}", *grammar[:2]]
    pairs = (f"{first} {second}" for first, second in pairwise(padded[:-1]))
    crossed = (f"{situation}: {feature}" for feature in outline)
    return [situation, *said, *pairs, *outline, *crossed, *(f"!{feature}" for feature in grammar)]


@lru_cache(maxsize=4096)
def _grammar(text: str) -> list[str]:
    sentences = parsing.sentences_in(" ".join(text.split()[:MOST_WORDS]), None)
    if not sentences:
        return []
    words = next(parsing.annotated(sentences[-1:]))
    root = next(word for word in words if word.head is None)
    subject = root.child(*SUBJECTS)
    order = (
        "none"
        if subject is None
        else "first"
        if subject.position < (root.child("aux", "auxpass") or root).position
        else "turned"
    )
    tags = [word.tag[:3] for word in words if not word.is_punctuation][:3]
    found = [
        f"asks {questions.is_question(words)}",
        f"subject {order} {root.is_verb}",
        f"mark {text.rstrip()[-1:] == '?'}",
    ]
    found += [
        f"root {root.tag} {order}",
        f"hedge {assertions.hedge_of(text)}",
        *(f"tags {tags[:count]}" for count in (1, 2, 3)),
    ]
    return [
        *found,
        f"wh {any(word.norm in lexicon.QUESTION_WORDS for word in words)}",
        f"finite {min(3, sum(word.is_finite for word in words))}",
    ]


def tag_features(words: list[str], act: Act, vocabulary: Container[str]) -> list[list[str]]:
    said = ["^", "^", *(_known(word, vocabulary) for word in words), "$", "$"]
    kind, rows = "statement" if act in TELLING else act, []
    for position, word in enumerate(words):
        far, before, this, after, beyond = said[position : position + 5]
        near = [f"w {this}", f"b {before}", f"a {after}", f"bw {before} {this}", f"wa {this} {after}"]
        near += [f"fb {far} {before}", f"ab {after} {beyond}", f"bwa {before} {this} {after}", f"s {_shape(word)}"]
        earlier = {
            f"after {one}" for one in said[2 : position + 2] if one in ("not", "to", ",", "but", "its", "about", "said")
        }
        later = {
            f"before {one}" for one in said[position + 3 :] if one in ("not", "to", ",", "its", "meant", "wrong", "is")
        }
        place = [
            f"at {min(position, 5)}",
            f"left {min(len(words) - position, 4)}",
            f"opens {said[2]} {min(position, 4)}",
        ]
        rows.append([*near, *(f"{kind}: {feature}" for feature in (*near[:5], *sorted(earlier | later), *place))])
    return rows


def _known(word: str, vocabulary: Container[str]) -> str:
    return plain(word) if plain(word) in vocabulary else _shape(word)


@lru_cache(maxsize=8192)
def _shape(word: str) -> str:
    lower = plain(word)
    if not word[0].isalpha() or not lower.isalpha() or is_time(lower):
        return "<value>" if any(map(str.isalnum, word)) else word
    if lower in lexicon.SMALL_WORDS:
        return "<auxiliary>" if lower in lexicon.AUXILIARIES else "<small>"
    if forms := lexicon.verb_forms(lower).keys() - {"base"}:
        return f"<{min(forms)}>"
    return "<word>" if lexicon.is_known(lower) else "<name>"


@lru_cache(maxsize=4096)
def _chances(text: str, situation: Situation) -> np.ndarray:
    model = _model()
    rows = model.rows(act_features(text, situation, model.vocabulary), model.act_names)
    logits = model.acts[rows].sum(axis=0) + _by_meaning(text)
    logits[[act in _barred(text, model) for act in ACTS]] = -np.inf
    chances = np.exp(logits - logits.max())
    return chances / chances.sum()


@lru_cache(maxsize=16)
def _by_meaning(text: str) -> np.ndarray:
    return encode([text])[0] @ _model().meanings


def _clauses(words: list[str]) -> list[range]:
    marks = [-1, *(position for position, word in enumerate(words) if word in ",;:-.!?"), len(words)]
    return [range(start + 1, end) for start, end in pairwise(marks)]


def _has_a_known_frame(meaning: Meaning) -> bool:
    """Nothing is replaced or removed on the strength of words that the model has never seen used so."""
    frame = meaning.text
    for span in filter(None, (meaning.content, meaning.target)):
        frame = frame.replace(span, " ", 1)
    words = TOKEN.findall(frame)
    clauses = [[plain(words[position]) for position in clause] for clause in _clauses(words) if clause]
    known = [all(word in _model().framing or not word[:1].isalnum() for word in clause) for clause in clauses]
    return not known or any(known)


def _barred(text: str, model: "_Model") -> tuple[Act, ...]:
    """A question asserts nothing, and what has much to say is not small talk."""
    is_full = sum(plain(word) not in model.framing for word in phrases.WORD.findall(text)) > 2
    empty: tuple[Act, ...] = (
        ("no", "drop", "why", "ask me", "help", "hello", "bye", "thanks", "okay") if is_full else ()
    )
    is_inverted = _INVERTED.match(text) and "asks True" in _grammar(text) and not text.rstrip().endswith((".", "!"))
    is_asked = (text.rstrip().endswith("?") or is_inverted) and not re.match(r"(?i)(?:can|could|would|will) you", text)
    if is_asked:
        return (*empty, *TELLING, "value", "correction", "yes", "no")
    return (*empty, "question") if _only_states(text) else empty


def _only_states(text: str) -> bool:
    """A plain sentence asks for something only by a frame: "I need" the gate code. A few words may be a search."""
    grammar = set(_grammar(text))
    is_plain = {"asks False", "subject first True", "mark False", "wh False"} <= grammar
    is_plain &= revising.has_a_verb(text) or "tags ['PRP']" in grammar  # the parser finds a verb in any row of nouns
    is_a_sentence = len(text.split()) > SEARCH_WORDS or text.endswith(".")
    return is_plain and is_a_sentence and not FIRST_PERSON.search(text.partition(spans(text, "question")[0] or text)[0])


def _best_path(scores: np.ndarray) -> list[int]:
    """Viterbi's, where every switch of tag costs the same."""
    best, steps = np.zeros(3), []
    for row in scores:
        moves = best[None, :] - SWITCH * (1 - np.eye(3))
        steps.append(moves.argmax(axis=1))
        best = moves.max(axis=1) + row
    path = [int(best.argmax())]
    for step in reversed(steps[1:]):
        path.append(int(step[path[-1]]))
    return path[::-1][: len(scores)]


def _span(text: str, tokens: list[re.Match[str]], tags: list[int], tag: int) -> str:
    """From the first word with a tag to the last that no word with the other tag comes before."""
    start = tags.index(tag) if tag in tags else len(tags)
    stop = next((i for i in range(start, len(tags)) if tags[i] not in (tag, FRAME)), len(tags))
    inside = [tokens[i] for i in range(start, stop) if tags[i] == tag]
    span = text[inside[0].start() : inside[-1].end()].strip(" ,:;-*") if inside else ""
    return span if any(map(str.isalnum, span)) else ""


class _Model:
    def __init__(self) -> None:
        with np.load(WEIGHTS) as stored:
            names = {key: bytes(stored[key]).decode().split("\n") for key in stored if stored[key].dtype == np.uint8}
            self.acts, self.tags, self.meanings = (
                stored[key].astype(np.float32) for key in ("acts", "tags", "meanings")
            )
        self.vocabulary, self.framing = set(names["vocabulary"]), set(names["framing"])
        self.act_names, self.tag_names = (
            {name: row for row, name in enumerate(names[key])} for key in ("act names", "tag names")
        )

    @staticmethod
    def rows(features: Iterable[str], names: dict[str, int]) -> list[int]:
        return [names[feature] for feature in set(features) if feature in names]


_model = cache(_Model)
