"""Turns beside their possible effects, as the matcher's examples.

All samples are model-written: training/turn_samples has turns by their act, and supersession_samples and effect_samples
have things to remember, with what would change each. A topic of effect_samples also lists what it may be `called`, and
`orders` that sound as if they took it back and do not. Nothing trains on effect_samples/held_out.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from askback.dialogue import readings
from askback.dialogue.readings import ADD_TO, EFFECTS, END, OUTDATE, TAKE_BACK
from askback.english.turns import SITUATIONS
from askback.qa.matcher import Matcher
from askback.qa.words import stems
from training import supersession, turns
from training.matcher.examples import Examples
from training.supersession import ADDS, ENDS, LEAVES, REPLACES

SAMPLES = Path(turns.__file__).with_name("effect_samples")
HELD_OUT = SAMPLES / "held_out"
GROUPS = {"change": 3200, "template": 1800, "take back": 2400, "act": 3000}
NAMES = """Aiko Alan Amara Anil Astrid Ben Bilal Camille Chen Dana Dario Edith Elif Emeka Farah Fergus Gita Grace Hugo
Ilse Imran Jade Joao Kate Kenji Lars Lucia Malik Mia Nina Oscar Paolo Quinn Rania Rob Sam Sanjay Tara Tomas Uma Vera
Will Xavier Yara Zoe""".split()  # noqa: SIM905
SURNAMES = ("Ali", "Berg", "Costa", "Diaz", "Evans", "Fox", "Gupta", "Ito", "Khan", "Moreau", "Okafor", "Walsh")
_FIRST_PERSON = {"We're": "The team is", "We've": "The team has", "We": "The team", "Our": "The team's"}
_FIRST_PERSON |= {"our": "the team's", "we": "the team", "I": "<who>", "My": "<who>'s", "my": "<who>'s"}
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
    blocks = (block for path in sorted(folder.glob("topics*.txt")) for block in supersession.blocks(path))
    return [Topic(heading.split(", ")[-1], lines) for heading, lines in blocks]


class Writer:
    """Makes groups of rival effects at random."""

    def __init__(self, rng: random.Random, folder: Path = SAMPLES) -> None:
        self.rng, self.topics = rng, topics_in(folder)
        lines, self.slots = turns.read_samples()
        self.frames = [
            line.text for line in lines if line.act == "forget" and re.search("{<(topic|clause)>}", line.text)
        ]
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
        outcome = supersession.OUTCOMES[label]
        if label == "ends" and self.rng.random() < 0.1:  # what had ended begins again
            older, newer, outcome = newer, older, REPLACES
        apart = [self._line(one, "states") for one in others[:2]]
        if "<who>" in older and "<who>" in newer and outcome != LEAVES and self.rng.random() < 0.6:
            apart[0] = older.replace("<who>", self.rng.choice(["<stranger>", "<stranger>", "<who>'s <relative>"]))
        if self.rng.random() < 0.2:
            both = self.rng.sample([newer, self._line(others[2], "states", "replaces", "leaves")], 2)
            newer = self.rng.choice([" and ", ", and ", ". ", ", "]).join(both)
        elif self.rng.random() < 0.3:
            newer = self.rng.choice(supersession.OPENINGS) + newer + self.rng.choice(supersession.CLOSINGS[:4])
        elif self.rng.random() < 0.1 and "<stranger>" not in apart[0]:
            newer = newer.removeprefix("<who> ")
        return self._effects(self._filled(newer), self._filled(older), outcome, list(map(self._filled, apart)))

    def template(self) -> Group:
        pair, apart = self.rng.choice(
            _template_pairs()[self.rng.choice([LEAVES, LEAVES, ADDS, REPLACES, REPLACES, ENDS])]
        )
        names = dict(zip(supersession.PEOPLE, self.rng.sample(NAMES, len(supersession.PEOPLE)), strict=True))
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
        who = "the user" if rng.random() < 0.08 else who
        self.names = {"who": who, "other": other, "stranger": stranger, "relative": rng.choice(supersession.RELATIVES)}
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
def _template_pairs() -> dict[int, list[tuple[supersession.Pair, list[str]]]]:
    """By outcome, each pair of one topic, with the sentences of other topics that its newer one leaves alone."""
    pairs, apart, found = (
        list(supersession.pairs_of(list(supersession.read_topics()))),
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
    makers = {"change": writer.change, "template": writer.template, "take back": writer.take_back, "act": writer.act}
    return ((kind, makers[kind]()) for kind, count in counts.items() for _ in range(count))


def add(examples: Examples, data: Path) -> None:
    for _, (turn, right, wrong) in groups(Writer(examples.rng), GROUPS):
        rivals = [*filter(None, [right]), *wrong][:4]
        examples.add_check(readings.utterance(turn), rivals, has_right=right is not None)


def score(matcher: Matcher, count: int = 300) -> dict[str, float]:
    """The share of held-out groups, of each kind, in which the right reading, or rightly none, comes first."""
    right = Counter[str]()
    for kind, group in groups(Writer(random.Random(0), HELD_OUT), dict.fromkeys(("change", "take back", "act"), count)):
        turn = readings.utterance(group.turn)
        best = max((matcher.check(turn, one) for one in group.wrong[:3]), default=-99)
        own = matcher.check(turn, group.right) if group.right else 0
        right[kind] += own > best and (own >= 0 or kind == "act")
    return {kind: number / count for kind, number in right.items()}
