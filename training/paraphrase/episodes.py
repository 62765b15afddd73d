"""Episodes to learn from: some taught pairs, and questions that they do or do not answer.

Nothing that `benchmarks.pairs` reports on is here: not its Banking77 intents, its SQuAD questions or its FAQs.
"""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby, product
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from askback.english import lexicon
from benchmarks import common, pairs
from training.paraphrase.edits import NAME, Editor

HERE = Path(__file__).parent
PRODUCTS = ["toaster", "blender", "tent", "printer", "stroller", "drill", "camera", "mattress", "scooter", "router"]
ABOUT_A_PRODUCT = [
    "Is it waterproof?", "How do I clean it?", "How much does it weigh?", "Where is it made?", "Can it be repaired?",
    "Does it come with a warranty?", "How do I store it?", "Is it safe for children?", "What does it cost?",
]  # fmt: skip
VERBS = [
    "supervise",
    "train",
    "hire",
    "coach",
    "replace",
    "invite",
    "defeat",
    "visit",
    "mentor",
    "pay",
    "follow",
    "sue",
]

FIRST_NAMES = ["Abe", "Bess", "Cal", "Dora", "Eli", "Faye", "Gus", "Hana", "Ivan", "Jo", "Kit", "Lars", "Mei", "Nils"]
SETTINGS = ["the alarm", "dark mode", "backups", "location sharing", "reminders", "the heating", "sync", "the camera"]
THINGS = ["files", "cards", "rooms", "items", "regions", "plugins", "drivers", "payments"]
NEGATED = ["unavailable", "unverified", "incompatible", "ineligible", "unlocked", "unpaid", "inactive", "unprotected"]


class Taught(NamedTuple):
    question: str
    answer: str
    topic: str = ""


class Episode(NamedTuple):
    source: str
    taught: list[Taught]
    asked: list[tuple[str, str | None]]  # each with its answer, if it has one


class Written(NamedTuple):
    question: str
    answer: str
    reworded: list[str]
    near_misses: list[str]


def all_episodes(data: Path, vector: Callable[[str], np.ndarray], random: Random) -> Iterator[Episode]:
    def read(name: str) -> list[dict]:
        return common.read_jsonl(data / "text" / name / "train.jsonl.gz")

    squad = read("squad")
    editor = Editor([row["question"] for row in squad[:8000:2]], random)
    banking = [row for row in read("banking77") if row["intent"] in pairs.training_intents(data)]
    yield from _intents("banking", banking, 150, 130, vector, random)
    yield from _intents("clinc", [row for row in read("clinc150") if row["intent"]], 30, 90, vector, random)
    yield from _faqs(editor, random)
    yield from _squad(squad, editor, random)
    yield from _grouped("spider", read("spider"), "database", lambda row: str(row["rows"])[:60], 50, random)
    yield from _grouped("webquestions", read("webquestions"), "topic", lambda row: row["answers"][0], 450, random)
    yield from _products(editor, random)
    yield from _opposites(random)
    yield from _roles([name for row in squad[:2000:2] for name in NAME.findall(row["question"])], random)


def _by(field: str, rows: Iterable[dict]) -> dict[str, list[dict]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[field]].append(row)
    return groups


def _intents(
    source: str, rows: list[dict], kept: int, count: int, vector: Callable[[str], np.ndarray], random: Random
) -> Iterator[Episode]:
    """Bases of every size, mostly of intents that lie close together, as those of one FAQ do."""
    groups = {name: [row["question"] for row in random.sample(rows, min(kept, len(rows)))]
              for name, rows in _by("intent", rows).items()}  # fmt: skip
    names = list(groups)
    centroids = np.array([np.mean([vector(question) for question in groups[name]], axis=0) for name in names])
    for _ in range(count):
        size = random.choice([3, 6, 12, 26, 26, 40, 60])
        near = [names[at] for at in np.argsort(-centroids @ random.choice(centroids))[: size + size // 4]]
        used = random.sample(near, min(size, len(near)))
        known = used[: max(2, round(len(used) * random.choice([0.7, 0.8, 0.9])))]
        shots, form = random.choice([1, 1, 1, 2, 5, 5, 5, 10]), random.choice([0, 0, 1, 2, 3])
        answers = {name: _answer(name, names.index(name), form) for name in used}
        taught = [Taught(text, answers[name]) for name in known for text in random.sample(groups[name], shots)]
        seen = {one.question for one in taught}
        asked = [(text, answers[name]) for name in used for text in random.sample(groups[name], 3) if text not in seen]
        yield Episode(source, taught, asked)


def _answer(intent: str, number: int, form: int) -> str:
    """An answer may say nothing of its question, or name its subject, briefly or at length."""
    subject = intent.replace("_", " ")
    return [
        f"Answer {number}",
        f"Please follow the steps in article {number} of our guide.",
        subject,
        f"For help with {subject}, see article {number}.",
    ][form]


def written_faqs() -> Iterator[tuple[str, list[Written], list[str]]]:
    for section in (HERE / "faqs.txt").read_text(encoding="utf-8").split("\n= ")[1:]:
        title, related, *lines = section.strip().splitlines()
        rows = (line.split(" | ") for line in lines)
        faq = [Written(question, answer, same.split("; "), other.split("; ")) for question, answer, same, other in rows]
        yield title, faq, related.split("; ")


def _faqs(editor: Editor, random: Random) -> Iterator[Episode]:
    for title, faq, related in written_faqs():
        edited = {
            one.question: ([editor.reworded(one.question) for _ in range(2)], editor.changed(one.question))
            for one in faq
        }
        for size in (len(faq), len(faq) - 2, 5, 2, 1):
            known = random.sample(faq, size)
            answers = {one.question: one.answer for one in faq}
            if size == 5:  # unrelated questions may share an answer
                answers |= dict.fromkeys([one.question for one in known[:3]], random.choice(["Yes.", "Ask us."]))
            topic = title.title() if size == len(faq) - 2 else ""
            taught = [Taught(one.question, answers[one.question], topic) for one in known]
            asked = []
            for one in faq if size > 5 else [*known, *random.sample(faq, 2)]:
                answer, (same, other) = answers[one.question] if one in known else None, edited[one.question]
                asked += [(text, answer) for text in [*one.reworded, *same]]
                asked += [(text, None) for text in [*one.near_misses, other] if text and one in known]
            yield Episode("faq", taught, asked + [(editor.retyped(text), None) for text in related if size > 2])
        # The other way round: near misses are taught. Two may share an answer, and the question is still another.
        for shared in (False, True):
            taught = [
                Taught(text, one.answer if shared else f"{one.answer} ({at})")
                for one in faq
                for at, text in enumerate(one.near_misses[:2] if shared else random.sample(one.near_misses, 1))
            ]
            yield Episode(
                "faq", taught, [(text, None) for one in faq for text in (one.question, random.choice(one.reworded))]
            )
        # With its near misses taught too, a rewording has a small lead and is still right.
        taught = [Taught(one.question, one.answer) for one in faq]
        taught += [Taught(one.near_misses[0], f"Answer {at}") for at, one in enumerate(faq)]
        asked = [(text, one.answer) for one in faq for text in [*one.reworded, *edited[one.question][0]]]
        yield Episode("faq", taught, asked + [(text, None) for one in faq for text in one.near_misses[1:]])


def _squad(squad: list[dict], editor: Editor, random: Random) -> Iterator[Episode]:
    """Questions of fact, in one large base and in many small ones."""
    by_id = {row["id"]: Taught(row["question"].strip(), row["answer"]) for row in squad[::2]}
    with (HERE / "squad.tsv").open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    reported = {row["id"] for half in ("tune", "report") for row in pairs.written("reworded.tsv", half)}
    sampled = random.sample([pair for id, pair in by_id.items() if id not in reported], 1500)
    sources = {
        "squad written": [(by_id[row["id"]], row["reworded"], row["near miss"]) for row in rows],
        "squad edited": [(pair, editor.reworded(pair.question), editor.changed(pair.question)) for pair in sampled],
    }
    for source, edits in sources.items():
        asked = [
            [(same, pair.answer), *([(editor.retyped(other), None)] if other else [])] for pair, same, other in edits
        ]
        yield Episode(source, list(by_id.values()), [one for both in asked for one in both])
        for _, group in groupby(range(len(edits)), lambda at: int(at**0.5 * 9)):
            places = list(group)
            yield Episode(source, [edits[at][0] for at in places], [one for at in places for one in asked[at]])
    yield Episode("squad written", list(by_id.values()), [case[:2] for case in pairs.other_parts(squad, "tune")])
    untaught = random.sample(pairs.untaught(squad, "tune")[1500:], 7000)
    yield Episode("squad untaught", list(by_id.values()), [(row["question"], row["answer"]) for row in untaught])


def _grouped(
    source: str, rows: list[dict], field: str, answer: Callable[[dict], str], count: int, random: Random
) -> Iterator[Episode]:
    """People's own questions about one subject. Two are the same if their answers are."""
    groups = [rows for rows in _by(field, rows).values() if len(rows) > 2]
    for group in random.sample(groups, min(count, len(groups))):
        group = group[:30]
        known = random.sample(group, len(group) // 2)
        asked = [(row["question"], answer(row)) for row in group if row not in known]
        yield Episode(source, [Taught(row["question"], answer(row)) for row in known], asked)


def _products(editor: Editor, random: Random) -> Iterator[Episode]:
    """One question under several headings."""
    for _ in range(40):
        *products, absent = random.sample(PRODUCTS, random.choice([2, 3, 4]))
        questions = random.sample(ABOUT_A_PRODUCT, 3)
        pages = zip(
            ((question, product) for product in products for question in questions[:2]),
            random.sample(range(40), 8),
            strict=False,
        )
        answers = {key: f"See page {page} of the manual." for key, page in pages}
        taught = [Taught(question, answer, product.title()) for (question, product), answer in answers.items()]
        asked = [
            (
                editor.retyped(question.replace(" it", f" {random.choice(['the', 'my'])} {product}")),
                answers.get((question, product)),
            )
            for question in questions
            for product in [*products, absent]
        ]
        yield Episode("products", taught, asked)


def _opposites(random: Random) -> Iterator[Episode]:
    """Those that differ by a particle or a prefix, which the encoder hardly notices."""
    for setting, thing, negated in product(SETTINGS, random.sample(THINGS, 2), random.sample(NEGATED, 4)):
        opening = partial(random.choice, ["How do I", "How can I", "Where do I", "How to"])
        switches = [
            [
                f"{opening()} {words}?"
                for words in (f"turn {way} {setting}", f"turn {setting} {way}", f"switch {setting} {way}")
            ]
            for way in ("on", "off")
        ]
        states = [[f"{which} {thing} are {state}?" for which in ("Which", "What")] for state in (negated, negated[2:])]
        for meanings in (switches, states):
            (question, *same), other = (random.sample(one, len(one)) for one in random.sample(meanings, 2))
            answer = random.choice(["See the settings page.", "It is all explained under Help, in the second part."])
            yield Episode("roles", [Taught(question, answer)], [(same[0], answer), (other[0], None)])


def _roles(names: list[str], random: Random) -> Iterator[Episode]:
    """Who does what to whom."""
    for _ in range(300):
        verb, (name, other, answer) = random.choice(VERBS), random.sample(random.choice([names, FIRST_NAMES]), 3)
        done, is_past = lexicon.inflect(verb, "participle"), random.random() < 0.5
        does, do, be = (
            (lexicon.inflect(verb, "past"), "did", "was")
            if is_past
            else (lexicon.inflect(verb, "singular"), "does", "is")
        )
        meanings = random.sample(
            [
                [f"Who {does} {name}?", f"By whom {be} {name} {done}?", f"Who {be} {name} {done} by?"],
                [f"Whom {do} {name} {verb}?", f"Who {do} {name} {verb}?", f"Who {be} {done} by {name}?"],
            ]
            if random.random() < 0.7
            else [
                [f"When {do} {one} {verb} {two}?", f"When {be} {two} {done} by {one}?"]
                for one, two in [(name, other), (other, name)]
            ],
            2,
        )
        question, *same = random.sample(meanings[0], len(meanings[0]))
        asked = [(text, answer) for text in same] + [(text, None) for text in meanings[1]]
        yield Episode("roles", [Taught(question, answer)], asked)


def validation(data: Path) -> Iterator[Episode]:
    """For choosing the design and the threshold. The network is not fitted to these."""
    squad = common.read_jsonl(data / "text" / "squad" / "train.jsonl.gz")
    base = [Taught(row["question"].strip(), row["answer"]) for row in squad[::2]]
    yield Episode("SQuAD, reworded", base, [case[:2] for case in pairs.reworded(squad, "tune")])
    untaught = pairs.untaught(squad, "tune")[:1500]
    yield Episode("SQuAD, untaught", base, [(row["question"], row["answer"]) for row in untaught])
    for faq in pairs.faqs("tune"):
        taught = [Taught(*pair) for pair in faq.pairs]
        yield Episode("FAQs, reworded", taught, [case[:2] for case in faq.same])
        yield Episode("FAQs, near misses", taught, [case[:2] for case in faq.different])
    for shots in (1, 5):
        for seed in range(100, 104):
            faq = pairs.banking(data, "tune", shots, 400, seed)
            asked = [case[:2] for case in [*faq.same, *faq.different]]
            yield Episode(f"Banking77, {shots}", [Taught(*pair) for pair in faq.pairs], asked)
