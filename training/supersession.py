"""Trains the network of `askback.english.supersession`: python -m training.supersession [--held-out topics|lines]

The samples in supersession_samples/ are model-written. A topic is headed `# name, one|many|fixed, group`, by how many
values it has at a time. It lists sentences that state a value, and sentences that replace it, end it, add to it or
leave it. Pairs are made within a topic, across topics of different groups, and with another person or thing in the
newer. With --held-out, it trains without a sixth of the topics or of the lines, reports on those, and saves nothing.
"""

import argparse
import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from askback.english import deixis, generation, supersession
from askback.english.encoder import DIMENSIONS
from askback.english.supersession import Chances, Overlap

SAMPLES = Path(__file__).with_name("supersession_samples")
PEOPLE = (
    "Maria",
    "Tom",
    "Priya Nair",
    "Kwame",
    "Lena",
    "Oliver Hart",
    "Yuki",
    "Omar",
    "Sofia",
    "Jakub",
    "Ruth",
    "Amir",
)
RELATIVES = ("sister", "boss", "dad", "neighbour", "friend", "son")
OPENINGS = ("", "", "", "Update: ", "Good news, ", "As of last week ", "Turns out ", "Finally ")
CLOSINGS = ("", "", " last month", " at last", ", which is a relief", " a while ago", " this week", ", long story")
FILLINGS, OLDER, STRANGERS = 5, 3, 3  # of a topic; and for each newer sentence, older ones of its topic and of others
RANK, HIDDEN, EPOCHS, BATCH = 48, 128, 5, 256
VECTOR_SCALE, OVERLAP_SCALE = 1.5, 2.0
BLINDED = 0.25  # the share of pairs that are read without their vectors, as one on an unseen topic nearly is
LEAVES, ADDS, REPLACES, ENDS = range(4)
OUTCOMES = {"states": LEAVES, "replaces": REPLACES, "adds": ADDS, "ends": ENDS, "ends all": ENDS, "leaves": LEAVES}


class Topic(NamedTuple):
    name: str
    count: str
    group: str
    values: list[str]
    things: list[str]
    lines: dict[str, list[str]]


class Pair(NamedTuple):
    older: str
    newer: str
    outcome: int
    topics: tuple[str, str]  # of the two
    line: str  # that the newer was made of


def read_topics() -> Iterator[Topic]:
    for path in sorted(set(SAMPLES.glob("*.txt")) - {SAMPLES / "any.txt"}):
        for heading, lists in blocks(path):
            lines = {label: lists[label] for label in OUTCOMES}
            yield Topic(*heading.split(", "), lists["values"], lists["things"], lines)


def blocks(path: Path) -> Iterator[tuple[str, dict[str, list[str]]]]:
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        heading, *rows = block.splitlines()
        lists, label = defaultdict(list), ""
        for row in rows:
            if not row.startswith(" "):
                label, _, row = row.partition(":")
            lists[label] += filter(None, row.strip().split("; "))
        yield heading.removeprefix("# "), lists


def with_common_lines(topic: Topic, chance: random.Random) -> Topic:
    """Some of those in any.txt, where only the value shows which topic has changed."""
    (_, of_people), (_, of_things) = blocks(SAMPLES / "any.txt")
    is_named = not any(character.isdigit() for value in topic.values for character in value)
    if topic.count != "one" or not (topic.things or is_named) or (topic.things and topic.values == ["people"]):
        return topic
    common = of_things if topic.things else of_people
    lines = {label: own + chance.sample(common[label], len(common[label]) // 4) for label, own in topic.lines.items()}
    return topic._replace(lines=lines)


def filled(line: str, slots: dict[str, str]) -> str:
    for _ in range(2):  # a thing may be someone's
        line = re.sub(r"<(\w+)>", lambda slot: slots[slot[1]], line)
    return generation.capitalise(line)


def slots_for(topic: Topic, number: int) -> dict[str, str]:
    """Every topic has the same people in its nth filling, so that topics can be crossed."""
    who, other, stranger, *people = random.Random(number).sample(PEOPLE, 6)
    chance = random.Random(f"{topic.name} {number}")
    values = people if topic.values == ["people"] else chance.sample(topic.values, 3)
    things = chance.sample(topic.things or ["", ""], 2)
    names = ("who", "other", "stranger", "old", "new", "third", "thing", "another")
    return dict(zip(names, [who, other, stranger, *values, *things], strict=True))


def within(topic: Topic, slots: dict[str, str], chance: random.Random) -> Iterator[tuple[str, str, int]]:
    """Each newer sentence about a topic, with its line and what it does to the topic's statements."""
    second = ADDS if topic.count == "many" else REPLACES
    is_of_a_person = all("<who>" in line for line in topic.lines["states"])
    for label, lines in topic.lines.items():
        for line in lines if label != "states" or topic.count != "fixed" else ():
            own = slots | {"old": slots["new"]} if label == "states" else slots
            outcome = second if label == "states" and "<old>" in line else OUTCOMES[label]
            text = filled(line, own)
            if label != "states" and chance.random() < 0.3:
                opening = chance.choice(OPENINGS)
                text = opening + (text[0].lower() + text[1:] if opening and line[0] != "<" else text)
                text += chance.choice(CLOSINGS)
            yield text, line, outcome
            if label == "states":
                yield filled(line, slots), line, LEAVES
            if outcome == LEAVES or chance.random() < 0.5:
                continue
            if is_of_a_person and "<who>" in line:
                relative = f"{slots['who']}'s {chance.choice(RELATIVES)}"
                yield filled(line, own | {"who": chance.choice([slots["stranger"]] * 2 + [relative])}), line, LEAVES
            if "<thing>" in line:
                yield filled(line, own | {"thing": slots["another"]}), line, LEAVES
            if "<old>" in line and label != "states" and (outcome == ENDS or topic.count == "many"):
                yield filled(line, own | {"old": slots["third"]}), line, LEAVES if outcome == ENDS else ADDS
            if line.startswith("<who>'s"):  # people say "the rent" for "my rent"
                yield filled(line.replace("<who>'s", "the"), own), line, outcome


def pairs_of(topics: list[Topic]) -> Iterator[Pair]:
    chance = random.Random(0)
    for number in range(FILLINGS):
        slots = {topic.name: slots_for(topic, number) for topic in topics}
        if number == FILLINGS - 1:
            slots = {
                name: some | {"who": deixis.TEAM if len(name) % 2 else some["who"]} for name, some in slots.items()
            }
        stated = {one.name: [filled(line, slots[one.name]) for line in one.lines["states"]] for one in topics}
        for topic in (with_common_lines(one, chance) for one in topics):
            own = slots[topic.name]
            earlier = own | {"new": own["old"], "old": own["third"]}
            moves = [line for line in topic.lines["replaces"] if "<new>" in line]
            older = stated[topic.name] + [filled(line, earlier) for line in chance.sample(moves, len(moves) // 4)]
            kin = [one for one in topics if one.group == topic.group and one is not topic]
            others = [(text, one.name) for one in topics if one.group != topic.group for text in stated[one.name]]
            for newer, line, outcome in within(topic, own, chance):
                for text in chance.sample(older, min(OLDER, len(older))):
                    yield Pair(text, newer, outcome, (topic.name,) * 2, line)
                if outcome != LEAVES and line not in topic.lines["ends all"]:
                    yield from _of_kin(topic, kin, own, newer, line, chance)
                for text, name in chance.sample(others, STRANGERS if outcome != LEAVES else 1):
                    yield Pair(text, newer, LEAVES, (name, topic.name), line)
            for line in topic.lines["states"]:
                if "<old>" in line and (topic.count == "one" or topic.group == "origin"):
                    newer = chance.choice(OPENINGS) + filled(line, own | {"old": own["new"]})
                    yield Pair(filled(line, own), newer, REPLACES, (topic.name,) * 2, line)
                for text, name in chance.sample(others, STRANGERS):
                    yield Pair(text, filled(line, own), LEAVES, (name, topic.name), line)
            for _ in range(40 * (topic.values == ["people"])):  # news of someone whom the older sentence only names
                one = chance.choice([one for one in topics if one.group not in (topic.group, "work", "lead")])
                line = chance.choice(one.lines["states"] + one.lines["replaces"])
                newer = filled(line, slots[one.name] | {"who": own["old"]})
                yield Pair(chance.choice(stated[topic.name]), newer, LEAVES, (topic.name, one.name), line)
            for line in topic.lines["ends all"]:
                for one in (one for one in kin if not one.things):
                    text = filled(chance.choice(one.lines["states"]), slots[one.name] | {"who": own["who"]})
                    yield Pair(text, filled(line, own), ENDS, (one.name, topic.name), line)
            for line in topic.lines["ends"]:  # and what had ended may begin again
                if "<old>" in line:
                    again = chance.choice(topic.lines["states"])
                    yield Pair(filled(line, own), filled(again, own), REPLACES, (topic.name,) * 2, again)


def _of_kin(
    topic: Topic, kin: list[Topic], slots: dict[str, str], newer: str, line: str, chance: random.Random
) -> Iterator[Pair]:
    """A new hour leaves an event's place, and a new desk leaves a salary. A new job may leave nothing at work."""
    is_apart = "<new>" in line and topic.group in ("event", "system", "work") and topic.name != "employer"
    for one in (one for one in kin if is_apart and chance.random() < 0.6):
        theirs = slots | {"old": chance.choice(PEOPLE if one.values == ["people"] else one.values)}
        yield Pair(filled(chance.choice(one.lines["states"]), theirs), newer, LEAVES, (one.name, topic.name), line)


class Network(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        self.older, self.newer = (nn.Linear(DIMENSIONS, RANK, bias=False) for _ in range(2))
        self.newer.load_state_dict(self.older.state_dict())  # so that their product begins as the cosine
        self.meanings = nn.Linear(3 * RANK, HIDDEN, bias=False)
        self.overlap = nn.Linear(len(Overlap._fields), HIDDEN)
        self.words = nn.Linear(words, HIDDEN, bias=False)
        self.outcomes = nn.Linear(HIDDEN, len(Chances._fields), bias=False)

    def forward(self, older: torch.Tensor, newer: torch.Tensor, overlap: torch.Tensor, words: torch.Tensor):
        def dropped(values: torch.Tensor, share: float) -> torch.Tensor:
            return values * (torch.rand_like(values) > share) / (1 - share) if self.training else values

        old, new = self.older(dropped(older * VECTOR_SCALE, 0.2)), self.newer(dropped(newer * VECTOR_SCALE, 0.2))
        seen = torch.rand(len(old), 1) > BLINDED * self.training
        hidden = self.meanings(torch.cat([old * new, old, new], 1)) * seen + self.overlap(overlap * OVERLAP_SCALE)
        return self.outcomes(dropped(torch.relu(hidden + self.words(dropped(words, 0.3))), 0.1))

    def arrays(self) -> dict[str, np.ndarray]:
        scales = {"older": VECTOR_SCALE, "newer": VECTOR_SCALE, "overlap": OVERLAP_SCALE}
        weights = {name: layer.weight.T * scales.get(name, 1) for name, layer in self.named_children()}
        return {name: one.detach().half().numpy() for name, one in (weights | {"bias": self.overlap.bias}).items()}


def tensors(pairs: list[Pair], vocabulary: list[str]) -> list[torch.Tensor]:
    for name in ("_names", "_outline", "_words", "_vectors"):  # each sentence is in many pairs
        setattr(supersession, name, cache(getattr(supersession, name).__wrapped__))
    older, newer, overlaps, added = zip(*(supersession.inputs(one.older, one.newer) for one in pairs), strict=True)
    columns = {word: column for column, word in enumerate(vocabulary)}
    words = np.zeros((len(pairs), len(vocabulary)), np.float32)
    for row, some in enumerate(added):
        words[row, [columns[word] for word in some if word in columns]] = 1
    return [torch.from_numpy(np.array(one, np.float32)) for one in (older, newer, overlaps, words)]


def vocabulary_of(topics: list[Topic]) -> list[str]:
    """The words that several topics use, and so are no sign of any one."""
    texts = (" ".join(line for lines in topic.lines.values() for line in lines) for topic in topics)
    counts = Counter(word for text in texts for word in set(re.findall(r"(?<![<\w'])[a-z]+", text.lower())))
    return sorted(word for word, count in counts.items() if count >= 3)


def fit(given: list[torch.Tensor], outcomes: torch.Tensor) -> Network:
    torch.manual_seed(0)
    network = Network(given[-1].shape[1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=EPOCHS * -(-len(outcomes) // BATCH))
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(outcomes)).split(BATCH):
            loss = nn.functional.cross_entropy(
                network(*(one[rows] for one in given)), outcomes[rows], label_smoothing=0.02
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return network.eval()


def report(network: Network, given: list[torch.Tensor], outcomes: torch.Tensor) -> None:
    with torch.no_grad():
        blind = network(given[0] * 0, given[1] * 0, *given[2:])
        chances = ((network(*given) + blind) / 2).softmax(1)
    overturns, is_overturned = chances[:, REPLACES:].sum(1), outcomes >= REPLACES
    print(f"{len(outcomes):,} pairs, of which {is_overturned.sum():,} overturn")
    for least in (0.1, 0.3, 0.5, 0.7):
        found, false = ((overturns[rows] >= least).float().mean() for rows in (is_overturned, ~is_overturned))
        print(f"from {least}: {found:.3f} of those are found, and {false:.3f} of the others are taken to")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", choices=["topics", "lines"])
    held_out = parser.parse_args().held_out
    topics = list(read_topics())
    pairs, vocabulary = list(dict.fromkeys(pairs_of(topics))), vocabulary_of(topics)
    given, outcomes = tensors(pairs, vocabulary), torch.tensor([pair.outcome for pair in pairs])
    keys = [pair.topics if held_out == "topics" else [pair.line] if held_out else [] for pair in pairs]
    is_held = torch.tensor([any(zlib.crc32(key.encode()) % 6 == 0 for key in some) for some in keys])
    network = fit([one[~is_held] for one in given], outcomes[~is_held])
    if held_out:
        return report(network, [one[is_held] for one in given], outcomes[is_held])
    words = np.frombuffer("\n".join(vocabulary).encode(), np.uint8)
    np.savez_compressed(supersession.WEIGHTS, vocabulary=words, **network.arrays())
    print(f"Trained on {len(pairs):,} pairs, made of {len({pair.line for pair in pairs}):,} lines.")


if __name__ == "__main__":
    main()
