"""Plays conversations, asks about them afterwards, and times one statement: python -m benchmarks.memory [FILE]

Each line of the file has a `kind`, the `turns` that one person types, and `checks`. A check asks a question in a new
conversation. The answer must have every word of `has` and none of `lacks`, or be the `yes` given, where null is
anything but a yes.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import askback

OWN = Path(__file__).with_name("conversations.jsonl")
SPEAKER = "Dana"
QUOTE = 400  # characters of a quotation that count


def outcome(check: dict, answer: askback.Answer | None) -> str:
    """Only an answer that is given as known or inferred can be wrong."""
    answer = answer or askback.Answer("unknown", "")
    if "yes" in check:
        if not isinstance(answer.value, bool):
            return "right" if check["yes"] is None else "unsure"
        return "right" if answer.value is bool(check["yes"]) else "wrong"
    text = " | ".join(map(str, answer.values)).casefold()[: QUOTE if answer.status == "quoted" else None]
    found, unwanted = (sum(word.casefold() in text for word in check[side]) for side in ("has", "lacks"))
    if answer.status in ("known", "inferred") and (unwanted or (check["has"] and not found)):
        return "wrong"
    return "right" if found == len(check["has"]) and (found or not unwanted) else "unsure"


def play(path: Path) -> None:
    counts: defaultdict[str, Counter] = defaultdict(Counter)
    for scenario in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        with askback.KnowledgeBase() as kb:
            telling = kb.conversation(SPEAKER)
            for turn in scenario["turns"]:
                telling.say(turn)
            for check in scenario["checks"]:
                answer = kb.conversation(SPEAKER).say(check["ask"]).answer
                counts[scenario["kind"]][outcome(check, answer)] += 1
    for kind, count in [*counts.items(), ("all", sum(counts.values(), Counter()))]:
        shares = (f"{name} {count[name] / count.total():.3f}" for name in ("right", "wrong"))
        print(f"{kind:14}{count.total():4}", *shares, sep="  ")


def time_statements(count: int = 200) -> None:
    """No sentence is told twice, so that no cache helps."""
    with tempfile.TemporaryDirectory() as folder, askback.KnowledgeBase(Path(folder, "memory.kb")) as kb:
        chat, seconds = kb.conversation(SPEAKER), defaultdict(list)
        for number in range(count):
            for name, store in [("tell", kb.tell), ("say", chat.say)]:
                start = time.perf_counter()
                store(f"Noor {'keeps' if name == 'tell' else 'stores'} {number} boxes in the attic.")
                seconds[name].append(time.perf_counter() - start)
    for name, taken in seconds.items():
        print(f"{name}: median {1000 * statistics.median(taken):.1f} ms a statement, on disk")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=OWN)
    parser.add_argument("--speed", action="store_true", help="time statements instead")
    options = parser.parse_args()
    time_statements() if options.speed else play(options.file)
