"""Tables 2 to 4: link prediction before teaching, on taught facts, and on the facts of new entities."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from random import Random

import askback
from askback.papers import ComplEx, TransE
from benchmarks import common
from benchmarks.incremental_kg import graphs
from benchmarks.incremental_kg.published import ALL, BEFORE, RANKS, TAUGHT, UNSEEN

NEVER_TAUGHT = 2000  # validation facts that are ranked at each stage, at most
ASKED = 500
HEADER = "Engine", "Row", "MRR", "MR", "Hits@10", "Hits@3", "Hits@1", "Never taught: MRR", "Hits@10", "Asked: Hits@1"


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("graph", choices=graphs.GRAPHS)
    parser.add_argument("--engines", nargs="+", choices=["transe", "complex", "default"], default=["transe", "default"])
    parser.add_argument("--epochs", type=int, default=TransE().epochs, help="of the paper's models")
    parser.add_argument("--device", default="cpu", help="to train on")
    parser.add_argument("--sample", type=int, help="rank only so many facts for each row; all are still taught")
    parser.add_argument(
        "--squad-facts", type=Path, default=Path("results/squad-facts.jsonl.gz"), help="made if missing"
    )
    options = parser.parse_args()
    split = graphs.split(options.data, options.graph, options.squad_facts, options.seed)
    print(f"{options.graph}:", ", ".join(f"{len(facts):,} {name}" for name, facts in split._asdict().items()), "\n")
    common.print_table(HEADER, _rows(split, options))


def _rows(split: graphs.Split, options: argparse.Namespace) -> Iterator[list]:
    for row, (mrr, mr, *hits) in RANKS[options.graph].items():
        yield ["published", row, mrr, f"{mr:,.0f}", *hits, "", "", ""]
    engines = {"transe": TransE(epochs=options.epochs), "complex": ComplEx(epochs=options.epochs), "default": None}
    for name in options.engines:
        with askback.KnowledgeBase(exact_names=True, engine=engines[name]) as kb:
            kb.tell(split.train)
            kb.train(seed=options.seed, device=options.device)
            yield from ([name, *row] for row in _stages(kb, split, options))


def _stages(kb: askback.KnowledgeBase, split: graphs.Split, options: argparse.Namespace) -> Iterator[list]:
    true = split.valid + split.test + split.unseen

    def sample(facts: list, most: int | None = None) -> list:
        return Random(options.seed).sample(facts, min(len(facts), options.sample or len(facts), most or len(facts)))

    def ranked(facts: list) -> list:
        ranks = kb.evaluate(sample(facts), true)
        return [ranks.mrr, f"{ranks.mr:,.0f}", ranks.hits_at_10, ranks.hits_at_3, ranks.hits_at_1]

    def never_taught() -> list:
        ranks = kb.evaluate(sample(split.valid, NEVER_TAUGHT), true)
        return [ranks.mrr, ranks.hits_at_10]

    yield [BEFORE, *ranked(split.test), *never_taught(), ""]
    kb.tell(split.test)
    yield [TAUGHT, *ranked(split.test), *never_taught(), _asked(kb, sample(split.test, ASKED))]
    kb.tell(split.unseen)
    yield [UNSEEN, *ranked(split.unseen), *never_taught(), _asked(kb, sample(split.unseen, ASKED))]
    yield [ALL, *ranked(split.test + split.unseen), "", "", ""]


def _asked(kb: askback.KnowledgeBase, facts: list) -> float:
    """The share of questions, from both ends, whose answer is known and lists the taught entity."""
    questions = [question for s, r, o in facts for question in [((s, r, None), o), ((None, r, o), s)]]
    answers = ((kb.ask(pattern, max_questions=0), wanted) for pattern, wanted in questions)
    return sum(answer.status == "known" and wanted in answer.values for answer, wanted in answers) / len(questions)


if __name__ == "__main__":
    main()
