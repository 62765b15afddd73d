"""Pairs of an older and a newer sentence, made from the model-written templates in effect_samples/templates.

A topic is headed `# name, one|many|fixed, group`, by how many values it has at a time. It lists sentences that state a
value, and sentences that replace it, end it, add to it or leave it. Pairs are made within a topic, across topics of
different groups, and with another person or thing in the newer.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from askback.english import deixis, generation

SAMPLES = Path(__file__).parents[1] / "effect_samples" / "templates"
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
                    yield Pair(text, newer, outcome, (topic.name,) * 2)
                if outcome != LEAVES and line not in topic.lines["ends all"]:
                    yield from _of_kin(topic, kin, own, newer, line, chance)
                for text, name in chance.sample(others, STRANGERS if outcome != LEAVES else 1):
                    yield Pair(text, newer, LEAVES, (name, topic.name))
            for line in topic.lines["states"]:
                if "<old>" in line and (topic.count == "one" or topic.group == "origin"):
                    newer = chance.choice(OPENINGS) + filled(line, own | {"old": own["new"]})
                    yield Pair(filled(line, own), newer, REPLACES, (topic.name,) * 2)
                for text, name in chance.sample(others, STRANGERS):
                    yield Pair(text, filled(line, own), LEAVES, (name, topic.name))
            for _ in range(40 * (topic.values == ["people"])):  # news of someone whom the older sentence only names
                one = chance.choice([one for one in topics if one.group not in (topic.group, "work", "lead")])
                line = chance.choice(one.lines["states"] + one.lines["replaces"])
                newer = filled(line, slots[one.name] | {"who": own["old"]})
                yield Pair(chance.choice(stated[topic.name]), newer, LEAVES, (topic.name, one.name))
            for line in topic.lines["ends all"]:
                for one in (one for one in kin if not one.things):
                    text = filled(chance.choice(one.lines["states"]), slots[one.name] | {"who": own["who"]})
                    yield Pair(text, filled(line, own), ENDS, (one.name, topic.name))
            for line in topic.lines["ends"]:  # and what had ended may begin again
                if "<old>" in line:
                    again = chance.choice(topic.lines["states"])
                    yield Pair(filled(line, own), filled(again, own), REPLACES, (topic.name,) * 2)


def _of_kin(
    topic: Topic, kin: list[Topic], slots: dict[str, str], newer: str, line: str, chance: random.Random
) -> Iterator[Pair]:
    """A new hour leaves an event's place, and a new desk leaves a salary. A new job may leave nothing at work."""
    is_apart = "<new>" in line and topic.group in ("event", "system", "work") and topic.name != "employer"
    for one in (one for one in kin if is_apart and chance.random() < 0.6):
        theirs = slots | {"old": chance.choice(PEOPLE if one.values == ["people"] else one.values)}
        yield Pair(filled(chance.choice(one.lines["states"]), theirs), newer, LEAVES, (one.name, topic.name))
