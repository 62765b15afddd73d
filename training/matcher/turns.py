"""Turns beside their possible effects, as the matcher's examples.

All samples are model-written: training/turn_samples has turns by their act, and effect_samples has things to remember,
with what would change each. A topic also lists what it may be `called`, and `orders` that sound as if they took it back
and do not. Nothing trains on effect_samples/held_out.
"""

import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from askback.english.turns import SITUATIONS
from askback.ingest import readings
from askback.ingest.readings import ADD_TO, CORRECT, EFFECTS, END, OUTDATE, TAKE_BACK
from askback.qa.matcher import Matcher
from askback.qa.words import stems
from training import turns
from training.matcher import changes
from training.matcher.changes import ADDS, ENDS, LEAVES, REPLACES
from training.matcher.examples import Examples

SAMPLES = Path(turns.__file__).with_name("effect_samples")
HELD_OUT = SAMPLES / "held_out"
GROUPS = {"change": 8000, "template": 4000, "take back": 3500, "correct": 2000, "act": 6000}
NAMES = """Aiko Alan Amara Anil Astrid Ben Bilal Camille Chen Dana Dario Edith Elif Emeka Farah Fergus Gita Grace Hugo
Ilse Imran Jade Joao Kate Kenji Lars Lucia Malik Mia Nina Oscar Paolo Quinn Rania Rob Sam Sanjay Tara Tomas Uma Vera
Will Xavier Yara Zoe""".split()  # noqa: SIM905
SURNAMES = ("Ali", "Berg", "Costa", "Diaz", "Evans", "Fox", "Gupta", "Ito", "Khan", "Moreau", "Okafor", "Walsh")
_FIRST_PERSON = {"We're": "The team is", "We've": "The team has", "I'm": "<who> is", "I've": "<who> has"}
_FIRST_PERSON |= {"We": "The team", "Our": "The team's"}
_FIRST_PERSON |= {"our": "the team's", "we": "the team", "I": "<who>", "My": "<who>'s", "my": "<who>'s"}
_GIVES = re.compile(r"\[<(?:value|clause)>\]")
_NAMES_IT = re.compile("<topic>|<noun>")
# Acts that are easily taken for each other.
_CONFUSED = (
    ("statement", "question", "forget", "correction"),
    ("take back", "forget", "undo", "wrong", "statement"),
    ("correction", "wrong", "misread", "no", "value", "statement"),
    ("value", "unsure", "drop", "yes", "no", "okay"),
    ("question", "why", "help", "ask me", "okay", "statement"),
    ("take back", "drop", "okay", "no"),
    ("undo", "restore", "take back", "swap"),
    ("swap", "wrong", "correction", "misread", "statement"),
)


class Group(NamedTuple):
    turn: str
    right: str | None
    wrong: list[str]


class Topic(NamedTuple):
    area: str  # topics of two areas have no bearing on each other
    lines: dict[str, list[str]]


def topics_in(folder: Path) -> list[Topic]:
    blocks = (block for path in sorted(folder.glob("topics*.txt")) for block in changes.blocks(path))
    return [Topic(heading.split(", ")[-1], lines) for heading, lines in blocks]


class Writer:
    """Makes groups of rival effects at random."""

    def __init__(self, rng: random.Random, folder: Path = SAMPLES) -> None:
        self.rng, self.topics = rng, topics_in(folder)
        lines, self.slots = turns.read_samples()
        self.frames = [
            line.text for line in lines if line.act == "forget" and re.search("{<(topic|clause)>}", line.text)
        ]
        self.corrections = [line.text for line in lines if line.act == "correction" and _GIVES.search(line.text)]
        self.valued = [one for one in _templates() if _is_held_out(one) == (folder == HELD_OUT) and _stating(one)]
        self.lookalikes = (SAMPLES / "lookalikes.txt").read_text(encoding="utf-8").splitlines()
        if folder != SAMPLES:
            lines, _ = turns.read_samples(folder / "turns.txt")
        self.acts = defaultdict(list)
        for line in lines:
            self.acts[line.act].append(line)
        self.names: dict[str, str] = {}

    def change(self) -> Group:
        topic, *others = self._cast()
        label = self._label(topic, {"replaces": 4, "ends": 4, "leaves": 5, "adds": 3, "states": 0.7})
        older, newer = self.rng.choice(topic.lines["states"]), self.rng.choice(topic.lines[label])
        outcome = changes.OUTCOMES[label]
        if label == "ends" and self.rng.random() < 0.1:  # what had ended begins again
            older, newer, outcome = newer, older, REPLACES
        apart = [self._line(one, "states") for one in others[:2]]
        if "<who>" in older and "<who>" in newer and outcome != LEAVES and self.rng.random() < 0.6:
            apart[0] = older.replace("<who>", self.rng.choice(["<stranger>", "<stranger>", "<who>'s <relative>"]))
        if self.rng.random() < 0.2:
            both = self.rng.sample([newer, self._line(others[2], "states", "replaces", "leaves")], 2)
            newer = self.rng.choice([" and ", ", and ", ". ", ", "]).join(both)
        elif self.rng.random() < 0.3:
            newer = self.rng.choice(changes.OPENINGS) + newer + self.rng.choice(changes.CLOSINGS[:4])
        elif self.rng.random() < 0.1 and "<stranger>" not in apart[0]:
            newer = newer.removeprefix("<who> ")
        return self._effects(self._filled(newer), self._filled(older), outcome, list(map(self._filled, apart)))

    def template(self) -> Group:
        pair, apart = self.rng.choice(
            _template_pairs()[self.rng.choice([LEAVES, LEAVES, ADDS, REPLACES, REPLACES, ENDS])]
        )
        names = dict(zip(changes.PEOPLE, self.rng.sample(NAMES, len(changes.PEOPLE)), strict=True))
        texts = [pair.newer, pair.older, *self.rng.sample(apart, min(2, len(apart)))]
        newer, older, *apart = (re.sub(rf"\b(?:{'|'.join(names)})\b", lambda m: names[m[0]], one) for one in texts)
        return self._effects(newer, older, pair.outcome, apart)

    def take_back(self) -> Group:
        rng, (topic, *others) = self.rng, self._cast()
        stored, called = self._line(topic, "states", "states", "states", "replaces"), self._line(topic, "called")
        clause = stored if rng.random() < 0.5 or stored not in topic.lines["states"] else self._line(topic, "states")
        wrong, right, draw = [self._line(one, "states", "replaces") for one in others], stored, rng.random()
        if draw < 0.2 and topic.lines["orders"]:
            turn, right, wrong = self._line(topic, "orders"), None, [stored, self._line(topic, "states")]
            turn = rng.choice(["", "", "", "Please ", "Can you ", "Oh and "]) + turn
        elif draw < 0.3 and "<who>" in stored:  # a name alone
            is_meant = rng.random() < 0.6
            frames = [one for one in (self.frames if is_meant else self.lookalikes) if "<topic>" in one]
            turn, right = rng.choice(frames).replace("<topic>", "<who>"), stored if is_meant else None
            wrong = [stored.replace("<who>", "<stranger>" if is_meant else "<who>")]
        elif draw < 0.42:
            turn, right, wrong = rng.choice(self.lookalikes), None, [stored]
        else:
            turn = rng.choice(self.frames)
            named = called if "<topic>" in turn else clause
            if stored not in topic.lines["states"] and named == called and not called.startswith("<who>'s"):
                right = stored = self._line(topic, "states")
            if "<who>" in named and "<who>" in stored:
                wrong[0] = stored.replace("<who>", "<stranger>")
            near = [one for one in topic.lines["leaves"] if not stems(one) & (stems(named) - {"who"})]
            wrong[1] = rng.choice(near) if near and rng.random() < 0.5 else wrong[1]
            if rng.random() < 0.2:
                right = None
            elif turn.endswith("}") and rng.random() < 0.2:
                turn += rng.choice([" but keep ", ", but not ", ", leave "]) + self._line(others[2], "called")
                wrong[2] = self._line(others[2], "states")
        turn = self._typed(turn.replace("<topic>", self._filled(called)).replace("<clause>", self._filled(clause)))
        return Group(
            turn,
            right and TAKE_BACK.format(self._filled(right)),
            [TAKE_BACK.format(self._filled(one)) for one in dict.fromkeys(wrong) if one != right],
        )

    def correct(self) -> Group:
        """A value alone is told apart by its sort, so its rivals are of other sorts unless the turn says more."""
        rng, _ = self.rng, self._cast()
        topic, *others = rng.sample(self.valued, 8)
        old, new, _ = rng.sample(NAMES if topic.values == ["people"] else topic.values, 3)
        thing, line = rng.choice(topic.things or [""]), rng.choice(_stating(topic))
        labels = [found[1] for one in _stating(topic) if (found := re.fullmatch("((?:The|<who>'s) .*) is <old>", one))]
        called = rng.choice(labels or ["<thing>" * bool(thing)]).replace("<thing>", thing)
        has_topic = bool(called) and rng.random() < 0.45
        turn = rng.choice([one for one in self.corrections if bool(_NAMES_IT.search(one)) == has_topic])
        is_plain = has_topic or "{<value>}" in turn or "[<clause>]" in turn
        others = [one for one in others if one.group != topic.group and (is_plain or not _are_alike(one, topic))]
        apart = [
            rng.choice(_stating(one))
            .replace("<thing>", rng.choice(one.things or [""]))
            .replace("<old>", f"[{rng.choice(NAMES if one.values == ['people'] else one.values)}]")
            for one in others[:3]
        ]
        line, is_of_a_name = line.replace("<thing>", thing), topic.values == ["people"]
        right, subject = (
            line.replace("<old>", f"[{old}]"),
            next((one for one in (thing, "<who>") if one and one in line), ""),
        )
        wrong = [line.replace(subject, f"[{subject}]", 1).replace("<old>", old)] * bool(
            subject and (is_plain or not is_of_a_name)
        )
        if has_topic and called in right and rng.random() < 0.7:
            wrong = [line.replace(called, f"[{called}]").replace("<old>", old)]
        if has_topic and "<who>" in called and "<who>" in right:
            wrong.append(right.replace("<who>", "<stranger>"))
        if subject == "<who>" and wrong and not has_topic and not is_of_a_name and rng.random() < 0.15:
            value, right, wrong, apart, old, new = old, wrong[0], [right], [], "<who>", "<other>"
        elif apart and rng.random() < 0.4:  # the two values are in one sentence
            order, other = rng.choice([1, -1]), apart.pop()
            both = [right, re.sub(r"[][]", "", other)], [re.sub(r"[][]", "", right), other]
            right, joined = (" and ".join(some[::order]) for some in both)
            wrong.insert(0, joined)
        clause = rng.choice([line, rng.choice(_stating(topic))]).replace("<thing>", thing)
        clause = (
            clause.replace("<who>", new).replace("<old>", value) if old == "<who>" else clause.replace("<old>", new)
        )
        turn = (
            turn.replace("[<clause>]", clause)
            .replace("[<value>]", new)
            .replace("{<value>}", old)
            .replace("<topic>", called)
            .replace("<noun>", re.sub(r"^(?:[Tt]he|<who>'s) ", "", called))
        )
        first, *rest = (
            CORRECT.format(*re.split(r"[][]", self._filled(one))) for one in map(_tight, [right, *wrong, *apart])
        )
        return Group(self._typed(turn), first if rng.random() < 0.8 or not rest else None, rest)

    def act(self) -> Group:
        rng, topic = self.rng, self._cast()[0]
        [act] = rng.choices(list(self.acts), [len(lines) ** 0.6 for lines in self.acts.values()])
        line = rng.choice(self.acts[act])
        text, situation = line.text, rng.choice(line.situations)
        if act in ("statement", "change") and rng.random() < 0.4:
            text, situation = (
                self._line(topic, "orders", "orders", "leaves", "ends", "replaces"),
                rng.choice(SITUATIONS),
            )
            text = (
                self._line(topic, "ends", "states")
                if re.search(r"\bnot\b|ctually|really|wrong|Correction", text)
                else text
            )
        if rng.random() < 0.6:
            text = text.replace("<topic>", self._line(topic, "called")).replace("<clause>", self._line(topic, "states"))
        if rng.random() < 0.4:
            text = text.replace("<who>'s", rng.choice(["my", "my", "her", "his"]))
        return self.rivals(self._typed(text), act, situation)

    def rivals(self, turn: str, act: str, situation: str) -> Group:
        confused = [one for some in _CONFUSED if EFFECTS[act] in map(EFFECTS.get, some) for one in some]
        drawn = [*self.rng.sample(confused, min(4, len(confused))), *self.rng.sample(list(EFFECTS), 4)]
        drawn.insert(1, drawn.pop())
        right, *wrong = dict.fromkeys(readings.of_act(one, situation) for one in [act, *drawn])
        return Group(turn, right, wrong)

    def _effects(self, newer: str, older: str, outcome: int, apart: list[str]) -> Group:
        rng = self.rng
        wrong = [rng.choice([OUTDATE, OUTDATE, OUTDATE, ADD_TO]).format(one) for one in apart]
        right, own = {
            LEAVES: (None, [OUTDATE, rng.choice([ADD_TO, ADD_TO, END])]),
            ADDS: (ADD_TO, [OUTDATE]),
            REPLACES: (OUTDATE, [rng.choice([END, END, ADD_TO])]),
            ENDS: (rng.choice([OUTDATE, OUTDATE, END]), [ADD_TO] * (rng.random() < 0.3)),
        }[outcome]
        return Group(
            newer + "." * (rng.random() < 0.6),
            right and right.format(older),
            [*(one.format(older) for one in own), *wrong],
        )

    def _cast(self) -> list[Topic]:
        """Four topics of different areas, and new names for the people in them."""
        rng = self.rng
        who, other, stranger = (
            name + f" {rng.choice(SURNAMES)}" * (rng.random() < 0.15) for name in rng.sample(NAMES, 3)
        )
        who = rng.choices([who, "the user", "default_user", f"{other}_{rng.choice(SURNAMES)}"], [86, 6, 4, 4])[0]
        self.names = {"who": who, "other": other, "stranger": stranger, "relative": rng.choice(changes.RELATIVES)}
        first = rng.choice(self.topics)
        apart = {one.area: one for one in rng.sample(self.topics, 16) if one.area != first.area}
        alike = sorted(apart.values(), key=lambda one: _is_personal(one) != _is_personal(first))
        return [first, *alike[:3]]

    def _label(self, topic: Topic, weights: dict[str, float]) -> str:
        return self.rng.choices(list(weights), [weight * bool(topic.lines[one]) for one, weight in weights.items()])[0]

    def _line(self, topic: Topic, *labels: str) -> str:
        return self.rng.choice(topic.lines[self.rng.choice(labels)] or topic.lines["states"])

    def _filled(self, line: str, *, third_person: bool = True) -> str:
        if third_person:  # as sentences are stored
            line = re.sub(rf"\b(?:{'|'.join(_FIRST_PERSON)})\b(?!')", lambda word: _FIRST_PERSON[word[0]], line)
        return re.sub(r"<(\w+)>", lambda slot: self.names.get(slot[1]) or self.rng.choice(self.slots[slot[0]]), line)

    def _typed(self, line: str) -> str:
        return re.sub(r"[][{}]", "", turns.typed(self._filled(line, third_person=False), self.rng))


def _is_personal(topic: Topic) -> bool:
    return "<who>" in topic.lines["states"][0]


@cache
def _templates() -> list[changes.Topic]:
    return list(changes.read_topics())


def _stating(topic: changes.Topic) -> list[str]:
    """The lines that give its value, once."""
    return [line for line in topic.lines["states"] if re.findall("<(?:old|new|third|another)>", line) == ["<old>"]]


def _tight(marked: str) -> str:
    """As a sentence's slots are found: with no article or preposition."""
    return re.sub(r"\[((?:an?|the|on|in|at) )", r"\1[", marked)


def _is_held_out(topic: changes.Topic) -> bool:
    return zlib.crc32(topic.name.encode()) % 7 == 0


def _are_alike(one: changes.Topic, other: changes.Topic) -> bool:
    """Whether a value of one might pass for a value of the other."""
    has_figures = [any(re.search(r"\d", value) for value in topic.values) for topic in (one, other)]
    return all(has_figures) or not set(one.values).isdisjoint(other.values)


@cache
def _template_pairs() -> dict[int, list[tuple[changes.Pair, list[str]]]]:
    """By outcome, each pair of one topic, with the sentences of other topics that its newer one leaves alone."""
    pairs, apart, found = (
        list(changes.pairs_of(_templates())),
        defaultdict(list),
        defaultdict(list),
    )
    for pair in pairs:
        if pair.topics[0] == pair.topics[1]:
            found[pair.outcome].append((pair, apart[pair.newer]))
        elif pair.outcome == LEAVES:
            apart[pair.newer].append(pair.older)
    return found


def groups(writer: Writer, counts: dict[str, int]) -> Iterator[tuple[str, Group]]:
    return ((kind, getattr(writer, kind.replace(" ", "_"))()) for kind, count in counts.items() for _ in range(count))


def add(examples: Examples, data: Path) -> None:
    for _, (turn, right, wrong) in groups(Writer(examples.rng), GROUPS):
        rivals = [*filter(None, [right]), *wrong][:4]
        examples.add_check(readings.utterance(turn), rivals, has_right=right is not None)


def score(matcher: Matcher, count: int = 300) -> dict[str, float]:
    """The share of held-out groups, of each kind, in which the right reading, or rightly none, comes first."""
    right = Counter[str]()
    for kind, group in groups(
        Writer(random.Random(0), HELD_OUT), dict.fromkeys(("change", "take back", "correct", "act"), count)
    ):
        turn = readings.utterance(group.turn)
        best = max((matcher.check(turn, one) for one in group.wrong[:3]), default=-99)
        own = matcher.check(turn, group.right) if group.right else 0
        right[kind] += own > best and (own >= 0 or kind == "act")
    return {kind: number / count for kind, number in right.items()}
