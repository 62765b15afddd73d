"""A generated graph of any size, with hubs and with regularities to infer."""

from pathlib import Path

import numpy as np

FACTS_A_PERSON = 7.6
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def name(kind: str, number: int) -> str:
    """A made-up proper name, such as "Kodaba Perin"."""
    digits = np.unravel_index(number, [len(SYLLABLES)] * 4)
    return f"{''.join(SYLLABLES[digit] for digit in digits[::-1]).capitalize()} {kind}"


def person(number: int) -> str:
    return name("Perin", number)


def town(number: int) -> str:
    return name("Town", number)


def land(number: int) -> str:
    return name("Land", number)


def write(path: Path, facts: int, seed: int) -> int:
    """Returns the number of people. Every fifth has no stated citizenship."""
    chance = np.random.default_rng(seed)
    people = int(facts / FACTS_A_PERSON)
    towns, firms, topics, lands = people // 15 + 2, people // 25 + 2, people // 50 + 2, min(150, people // 40 + 2)

    def popular(among: int, count: int) -> np.ndarray:
        weights = 1 / np.arange(1, among + 1)
        return chance.choice(among, count, p=weights / weights.sum())

    def mostly(usual: np.ndarray, among: int) -> np.ndarray:
        return np.where(chance.random(len(usual)) < 0.9, usual, popular(among, len(usual)))

    land_of, seat, born, firm = (
        popular(lands, towns),
        popular(towns, firms),
        popular(towns, people),
        popular(firms, people),
    )
    colleagues = np.argsort(firm, kind="stable")
    everyone, stated = np.arange(people), np.flatnonzero(np.arange(people) % 5)
    tables = [
        ("Town", np.arange(towns), "is in", "Land", land_of),
        ("Works", np.arange(firms), "is based in", "Town", seat),
        ("Perin", everyone, "was born in", "Town", born),
        ("Perin", stated, "is a citizen of", "Land", mostly(land_of[born], lands)[stated]),
        ("Perin", everyone, "works at", "Works", firm),
        ("Perin", everyone, "lives in", "Town", mostly(seat[firm], towns)),
        ("Perin", everyone, "speaks", "Tongue", mostly(land_of[born], lands)),
        ("Perin", everyone, "likes", "Music", mostly(firm % topics, topics)),
        ("Perin", colleagues, "knows", "Perin", np.roll(colleagues, 1)),
        ("Perin", stated, "follows", "Perin", popular(people, len(stated))),
    ]
    stems = [name("", number) for number in range(people)]
    with path.open("w", encoding="utf-8") as file:
        for kind, subjects, relation, other_kind, objects in tables:
            pairs = zip(subjects.tolist(), objects.tolist(), strict=True)
            file.writelines(f"{stems[s]}{kind}\t{relation}\t{stems[o]}{other_kind}\n" for s, o in pairs)
    return people
