"""From a question and its answer to a sentence and facts: how often on SQuAD, and how well on full-answers.

python -m benchmarks.sentences --data DIR [--part tune] [--pairs N] [--show N]
"""

import math
import random
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import askback
from askback.english.clause import Statement
from askback.english.declaratives import statements_of
from askback.english.facts import facts_of
from benchmarks.common import parser, print_table, read_jsonl


def tokens(text: str) -> list[str]:
    """As BLEU's usual tokeniser cuts: at punctuation, but not at hyphens and apostrophes or inside numbers."""
    return re.findall(r"(?:[\w'-]|(?<=\d)[.,](?=\d))+|\S", text.lower())


def ngrams(words: Sequence[str], n: int) -> Counter:
    return Counter(tuple(words[i : i + n]) for i in range(len(words) - n + 1))


def bleu(sentences: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """Corpus BLEU-4 (Papineni et al. 2002), with no smoothing."""
    matched, total = Counter(), Counter()
    reference_length = 0
    for sentence, options in zip(sentences, references, strict=True):
        words, expected = tokens(sentence), [tokens(option) for option in options]
        reference_length += min(map(len, expected), key=lambda length: (abs(length - len(words)), length))
        for n in range(1, 5):
            allowed = Counter()
            for option in expected:
                allowed |= ngrams(option, n)
            matched[n] += (ngrams(words, n) & allowed).total()
            total[n] += ngrams(words, n).total()
    brevity = min(0.0, 1 - reference_length / total[1])
    return 100 * math.exp(brevity + sum(math.log(matched[n] / total[n]) for n in range(1, 5)) / 4)


def has_sentence(statement: Statement, answer: str) -> bool:
    """A pair that is not understood is kept as its question and answer side by side, which does not count."""
    return statement.text != answer and not statement.text.startswith(statement.question.text)


def has_fact(statement: Statement, answer: str) -> bool:
    """Whether one of its facts has every word of the answer."""
    needed = set(re.findall(r"\w+", answer.lower()))
    facts = [fact for clause in statement.clauses for fact in facts_of(clause)]
    return any(needed <= set(re.findall(r"\w+", " ".join(fact).lower())) for fact in facts)


def squad_rows(data: Path, half: int, size: int, shown: int, seed: int) -> Iterator[list[object]]:
    rows = read_jsonl(data / "text/squad/train.jsonl.gz")[half::2]
    pairs = [(row["question"], row["answer"]) for row in random.Random(seed).sample(rows, min(size, len(rows)))]
    statements_of(pairs[:1])  # loads the parser
    start = time.process_time()
    statements = statements_of(pairs)
    seconds = time.process_time() - start
    results = [(statement, answer) for statement, (_, answer) in zip(statements, pairs, strict=True)]
    yield [
        "SQuAD pairs that yield a sentence",
        len(pairs),
        f"{sum(has_sentence(*r) for r in results) / len(pairs):.1%}",
    ]
    both = sum(has_sentence(*result) and has_fact(*result) for result in results)
    yield ["... and a fact holding the answer", len(pairs), f"{both / len(pairs):.1%}"]
    yield ["Pairs a second of processor time", len(pairs), round(len(pairs) / seconds)]
    for statement, answer in results[:shown]:
        facts = "; ".join(f"({', '.join(fact)})" for clause in statement.clauses for fact in facts_of(clause))
        yield [f"{statement.question.text} {answer}", statement.text, facts]


def bleu_rows(data: Path, half: int) -> Iterator[list[object]]:
    parts = {name: read_jsonl(data / f"text/full-answers/{name}.jsonl.gz")[half::2] for name in ("freebase", "newsqa")}
    for rows in parts.values():
        for row in rows:
            row["ours"] = askback.declarative(row["question"], row["answer"])
    for name, rows in {**parts, "both": parts["freebase"] + parts["newsqa"]}.items():
        yield [f"BLEU, {name}", len(rows), f"{bleu([r['ours'] for r in rows], [r['sentences'] for r in rows]):.1f}"]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--part", choices=["report", "tune"], default="report", help="odd or even lines")
    arguments.add_argument("--pairs", type=int, default=50_000, help="at most this many of SQuAD's")
    arguments.add_argument("--show", type=int, default=0, help="also print this many sentences with their facts")
    options = arguments.parse_args()
    half = int(options.part == "report")
    squad = squad_rows(options.data, half, options.pairs, options.show, options.seed)
    print_table(["Measure", "Pairs", "Result"], [*bleu_rows(options.data, half), *squad])


if __name__ == "__main__":
    main()
