"""Tables 1 and 5: a graph from SQuAD's pairs, by a language model and by rules."""

import time
from collections.abc import Collection

import askback
from askback.papers.incremental.cloze import ROBERTA, ClozeExtractor, facts_in
from benchmarks import common
from benchmarks.incremental_kg import graphs, published


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--pairs", type=int, default=2000)
    parser.add_argument("--model", default=ROBERTA)
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    pairs = graphs.squad_pairs(options.data, options.pairs)
    extractor = ClozeExtractor(options.model, device=options.device)
    graphs.taught_facts(pairs[:1])  # so that loading the parser and the encoder is not timed

    start = time.process_time()
    guessed = set(extractor.extract(question for question, _ in pairs))
    between = time.process_time()
    taught = graphs.taught_facts(pairs)
    seconds = between - start, time.process_time() - between

    rows = [
        _table_1(f"published {name}", counts, published.STATEMENTS, published.SECONDS[name])
        for name, counts in published.EXTRACTORS.items()
    ]
    rows.append(_table_1("reproduced LM", _counts(guessed), len(pairs), seconds[0]))
    rows.append(_table_1("default (`kb.teach`)", _counts(taught), len(pairs), seconds[1]))
    common.print_table(["Extractor", "Pairs", "Entities", "Relations", "Facts", "Facts a pair", "ms a pair"], rows)
    print()

    true = set(facts_in(askback.declarative(*pair) for pair in pairs))
    overlap = dict(zip(published.OVERLAP, [true, guessed, true - guessed, guessed - true, true & guessed], strict=True))
    common.print_table(
        ["Facts", "Published: entities", "relations", "facts", "Reproduced: entities", "relations", "facts"],
        ([name, *published.OVERLAP[name], *_counts(facts)] for name, facts in overlap.items()),
    )


def _counts(facts: Collection[askback.Fact]) -> tuple[int, int, int]:
    return len({end for fact in facts for end in fact[::2]}), len({fact.relation for fact in facts}), len(facts)


def _table_1(name: str, counts: tuple[int, int, int], pairs: int, seconds: float) -> list:
    return [name, pairs, *counts, f"{counts[2] / pairs:.2f}", f"{1000 * seconds / pairs:.1f}"]


if __name__ == "__main__":
    main()
