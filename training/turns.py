"""Trains the models of `askback.english.turns`: python -m training.turns [--held-out]

The samples in turn_samples/ are model-written, one turn a line. A line `# act: situations` heads those of one act, and
`as <slot>` after it lets them fill that slot in other lines. [Square brackets] mark a turn's content, and {braces} its
target. With --held-out, it trains on five sixths of the lines, reports on turns made of the others, and saves nothing.
"""

import argparse
import random
import re
import tempfile
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from askback.english import lexicon, turns
from askback.english.assertions import hedge_of
from askback.english.encoder import encode
from training.matcher import changes

SAMPLES = Path(__file__).with_name("turn_samples")
FILLINGS = 12  # turns made of a line with slots
TYPINGS = 5  # and of one without
MEANING_SCALE = 4.0  # a unit vector's parts are small beside features that are 0 or 1
GRAMMAR_SCALE = 2.5
DROPOUT = 0.5  # of the words that only content has, so that the act does not hang on a subject matter
PENALTY = 0.3
LEAST_WEIGHT = 0.03
_CORRECTS = re.compile(r", not |ctually|really|wrong|Correction|Sorry")


class Line(NamedTuple):
    act: str
    situations: tuple[str, ...]
    text: str
    copies: int = 0  # of the turns to make of it, if not the usual


class Turn(NamedTuple):
    act: str
    situation: str
    text: str
    words: list[str]
    tags: list[int]


def read_samples(*paths: Path) -> tuple[list[Line], dict[str, list[str]]]:
    lines, slots = [], defaultdict(list)
    for path in paths or sorted(SAMPLES.glob("*.txt")):
        for text in filter(None, path.read_text(encoding="utf-8").splitlines()):
            if heading := re.fullmatch(r"# (?:([\w ]+): ([\w ]+))?(?:, as )?(<\w+>)?", text):
                act, situations, slot = heading.groups()
                continue
            if slot:
                slots[slot].append(text)
            if act:
                where = turns.SITUATIONS if situations == "any" else tuple(situations.split())
                lines.append(Line(act, where, f"[{text}]" if slot else text))
    return lines, slots


def plain_statements() -> list[Line]:
    """The topics' own sentences, so that no subject matter is taken for a sign of a question or an objection."""
    lines = []
    for path in sorted(SAMPLES.with_name("effect_samples").glob("topics*.txt")):
        for _, lists in changes.blocks(path):
            for label, act in [("states", "statement"), ("leaves", "statement"), ("ends", "change")]:
                texts = (text for text in lists[label] if not hedge_of(text) and not _CORRECTS.search(text))
                lines += [Line(act, turns.SITUATIONS, f"[{_with_names(text)}]", copies=1) for text in texts]
    return lines


def _with_names(text: str) -> str:
    chance = random.Random(text)
    who, other = chance.sample(changes.PEOPLE, 2)
    return text.replace("<who>'s", chance.choice([f"{who}'s", "my"])).replace("<who>", who).replace("<other>", other)


def typed(text: str, chance: random.Random) -> str:
    """As someone in a hurry might type it. The comma of "Forget that, Sam has flu" stays, or it would say otherwise."""
    for marks, share in [(r"[.!?](?=\]?$)", 0.45), (r"(?<!that),(?= )", 0.3), ("'", 0.15)]:
        text = re.sub(marks, "", text) if chance.random() < share else text
    if chance.random() < 0.2 and not re.search(r"[.!?]\]?$", text):
        text += "."
    return text.lower() if chance.random() < 0.35 else text


def made_of(lines: list[Line], slots: dict[str, list[str]]) -> list[Turn]:
    made = []
    for line in lines:
        chance = random.Random(line.text)
        count = line.copies or (FILLINGS if "<" in line.text else TYPINGS)
        offset = chance.randrange(len(line.situations))
        for number in range(count):
            marked = "".join(
                chance.choice(slots[one]) if one in slots else one for one in re.split(r"(<\w+>)", line.text)
            )
            marked = typed(marked, chance) if number or line.copies else marked
            made.append(_turn(line.act, line.situations[(offset + number) % len(line.situations)], marked))
    return made


def _turn(act: str, situation: str, marked: str) -> Turn:
    text, tags = "", []
    for piece in re.split(r"(\[.*?\]|\{.*?\})", marked):
        tag = {"[": turns.CONTENT, "{": turns.TARGET}.get(piece[:1], turns.FRAME)
        text += piece[1:-1] if tag else piece
        tags += [tag] * (len(text) - len(tags))
    tokens = list(turns.TOKEN.finditer(text))
    return Turn(act, situation, text, [token[0] for token in tokens], [tags[token.start()] for token in tokens])


def fit(rows: list[list[str]], labels: list[int], dense: np.ndarray) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Softmax regression. Gives the features that matter, their weights, and the weights of the dense ones."""
    names = sorted(name for name, count in Counter(name for row in rows for name in set(row)).items() if count > 1)
    columns = {name: column for column, name in enumerate(names)}
    cells = [(number, columns[name]) for number, row in enumerate(rows) for name in set(row) if name in columns]
    scales = np.array([GRAMMAR_SCALE if name.startswith("!") else 1 for name in names], np.float32)
    numbers, places = map(list, zip(*cells, strict=True))
    present = sparse.csr_matrix((scales[places], (numbers, places)), (len(rows), len(names)))
    wanted = np.eye(max(labels) + 1, dtype=np.float32)[labels]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.astype(np.float32).reshape(-1, wanted.shape[1])
        logs = special.log_softmax(present @ weights[: len(names)] + dense @ weights[len(names) :], axis=1)
        errors = np.exp(logs) - wanted
        gradient = np.vstack([present.T @ errors, dense.T @ errors]).ravel() + 2 * PENALTY * flat
        return -float((logs * wanted).sum(dtype=np.float64)) + PENALTY * flat @ flat, gradient

    start = np.zeros((len(names) + dense.shape[1]) * wanted.shape[1])
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 80, "maxcor": 5})
    weights = found.x.reshape(-1, wanted.shape[1])
    weights[: len(names)] *= scales[:, None]
    kept = np.flatnonzero(np.abs(weights[: len(names)]).max(axis=1) >= LEAST_WEIGHT)
    return [names[row] for row in kept], weights[kept], weights[len(names) :]


def train(lines: list[Line], slots: dict[str, list[str]], path: Path) -> None:
    made = made_of([*lines, *plain_statements()], slots)
    framing = {turns.plain(word) for turn in made for word, tag in zip(turn.words, turn.tags, strict=True) if not tag}
    used = Counter(word for line in lines for word in set(map(turns.plain, turns.TOKEN.findall(line.text))))
    names = {turns.plain(word) for value in slots["<value>"] for word in value.split() if not word.islower()}
    vocabulary = {word for word, count in used.items() if count > 2 or word in framing} - names | lexicon.SMALL_WORDS
    texts = sorted({turn.text for turn in made})
    vectors = dict(zip(texts, encode(texts) * MEANING_SCALE, strict=True))
    chance, plain = random.Random(0), vocabulary & (framing | lexicon.SMALL_WORDS)
    act_names, acts, meanings = fit(
        [
            turns.act_features(turn.text, turn.situation, plain if chance.random() < DROPOUT else vocabulary)
            for turn in made
        ],
        [turns.ACTS.index(turn.act) for turn in made],
        np.array([vectors[turn.text] for turn in made]),
    )
    common = {word for word in vocabulary if used[word] > 5} | lexicon.SMALL_WORDS  # so that a frame may have new words
    rows = [
        row
        for turn in made
        for row in turns.tag_features(turn.words, turn.act, common if chance.random() < DROPOUT / 2 else vocabulary)
    ]
    tag_names, tags, _ = fit(rows, [tag for turn in made for tag in turn.tags], np.zeros((len(rows), 0), np.float32))
    lists = {
        "vocabulary": sorted(vocabulary),
        "framing": sorted(framing),
        "act names": act_names,
        "tag names": tag_names,
    }
    numbers = {"acts": acts, "tags": tags, "meanings": meanings * MEANING_SCALE}
    np.savez_compressed(
        path,
        **{key: np.frombuffer("\n".join(words).encode(), np.uint8) for key, words in lists.items()},
        **{key: (np.round(weights * 64) / 64).astype(np.float16) for key, weights in numbers.items()},
    )
    print(f"Trained on {len(made):,} turns made of {len(lines) + len(plain_statements()):,} lines.")


def report(held_out: list[Turn], *, misses: bool) -> None:
    def effect(act: str) -> str:
        return "statement" if act in turns.TELLING else "talk" if act in ("hello", "bye", "thanks", "okay") else act

    counts: defaultdict[str, Counter] = defaultdict(Counter)
    for turn in held_out:
        meaning = turns.meaning_of(turn.text, turn.situation)
        content = [
            word for word, tag in zip(turn.words, turn.tags, strict=True) if tag == turns.CONTENT and word[0].isalnum()
        ]
        is_right = effect(meaning.act) == effect(turn.act)
        is_cut = [word for word in turns.TOKEN.findall(meaning.content) if word[0].isalnum()] == content
        for group in (effect(turn.act), "all"):
            counts[group].update(turns=1, act=is_right, content=is_right and is_cut)
        if misses and not (is_right and is_cut):
            print(turn.act, turn.situation, meaning, sep=" | ")
    for group, count in sorted(counts.items()):
        print(
            f"{group:12}{count['turns']:6}  act {count['act'] / count['turns']:.2f}  and content "
            f"{count['content'] / count['turns']:.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    lines, slots = read_samples()
    if not options.held_out:
        return train(lines, slots, turns.WEIGHTS)

    def share(held: bool) -> tuple[list[Line], dict[str, list[str]]]:
        def is_in(text: str) -> bool:
            return (zlib.crc32(text.strip("[]").encode()) % 6 == 0) == held

        fillers = {slot: list(filter(is_in, texts)) or texts for slot, texts in slots.items()}
        return [line for line in lines if is_in(line.text)], fillers

    with tempfile.TemporaryDirectory() as folder:
        turns.WEIGHTS = Path(folder, "turns.npz")
        train(*share(held=False), turns.WEIGHTS)
        report(made_of(*share(held=True)), misses=options.misses)


if __name__ == "__main__":
    main()
