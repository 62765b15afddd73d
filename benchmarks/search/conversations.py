"""Finds the turns that answer LoCoMo's questions, from its observations and from the turns themselves."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import askback
from askback.formats import OBSERVATION
from benchmarks import common
from benchmarks.search.baselines import Baselines

TOP = 5
NO_ANSWER = 5  # the category

Found = Callable[[str], list[set[str]]]  # for a question, the turns behind each hit
Store = Callable[[Any, Any], dict[str, Found]]


def from_observations(kb: Any, conversation: Any) -> dict[str, Found]:
    turns = defaultdict(set)
    for observation in (one for chat in conversation["chats"] for one in chat["observations"]):
        turns[observation["about"], observation["text"]].update(observation["evidence"])
    kb.tell([(about, OBSERVATION, text) for about, text in turns])
    return _baselines([f"{about}: {text}" for about, text in turns], list(turns.values())) | {
        "kb.search": lambda question: [
            turns[hit.key, hit.text] for hit in kb.search(question, TOP, kinds=["observation"])
        ]
    }


def from_turns(kb: Any, conversation: Any) -> dict[str, Found]:
    chats = [{"time": chat["time"], "turns": chat["turns"]} for chat in conversation["chats"]]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "log.json").write_text(json.dumps({"chats": chats}), encoding="utf-8")
        kb.load(Path(folder, "log.json"))
    ids = [{turn["id"]} for chat in chats for turn in chat["turns"]]
    with kb.parts() as parts:
        parts.index.corpus.catch_up()
        texts = [item.wording for item in parts.index.corpus.items]  # "8 May 2023, 13:56: Caroline: Hey Mel!"
    assert len(texts) == len(ids)

    def search(question: str) -> list[set[str]]:
        return [ids[int(hit.place.split()[1]) - 1] for hit in kb.search(question, TOP, kinds=["passage"])]

    return _baselines(texts, ids) | {"kb.search": search}


def _baselines(texts: list[str], turns: list[set[str]]) -> dict[str, Found]:
    alone = Baselines(texts)
    return {
        "BM25": lambda question: [turns[row] for row in alone.by_words(question, TOP)],
        "MiniLM": lambda question: [turns[row] for row in alone.by_meaning(question, TOP)],
    }


def rows(conversations: list[Any], name: str, store: Store, step: int) -> Iterator[list[Any]]:
    hits, is_observed = defaultdict(list), []
    for conversation in conversations:
        asked = [one for one in conversation["questions"] if one["category"] != NO_ANSWER and one["evidence"]][::step]
        observed = {turn for chat in conversation["chats"] for one in chat["observations"] for turn in one["evidence"]}
        is_observed += [not observed.isdisjoint(one["evidence"]) for one in asked]
        with askback.KnowledgeBase() as kb:
            for method, search in store(kb, conversation).items():
                for one in asked:
                    right = [not turns.isdisjoint(one["evidence"]) for turns in search(one["question"])]
                    hits[method].append((right[0], any(right)))
    for method, found in hits.items():
        yield [name, method, f"all {len(found)}", *np.mean(found, axis=0)]
        if store is from_observations:  # for the other questions, no observation cites an evidence turn
            yield [name, method, f"{sum(is_observed)} observed", *np.mean(np.array(found)[is_observed], axis=0)]


def main() -> None:
    stores = {"observations": from_observations, "turns": from_turns}
    parser = common.parser(__doc__)
    parser.add_argument("--only", choices=list(stores))
    parser.add_argument("--step", type=int, default=1, help="ask every nth question")
    arguments = parser.parse_args()
    conversations = common.read_jsonl(arguments.data / "text" / "locomo" / "first-five.jsonl.gz")
    wanted = [arguments.only] if arguments.only else stores
    table = (row for name in wanted for row in rows(conversations, name, stores[name], arguments.step))
    common.print_table(["From", "By", "Questions", "An evidence turn first", "Among five"], table)


if __name__ == "__main__":
    main()
