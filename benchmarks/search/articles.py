"""Loads SQuAD's articles as Markdown files, then searches and asks, beside BM25 alone.

The questions are the last of a seeded shuffle. Fitting takes the first.
"""

import numpy as np

from askback.formats.documents import sentences
from benchmarks import common
from benchmarks.search import data
from benchmarks.search.baselines import Baselines


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--half", choices=["tune", "report"], default="report")
    parser.add_argument(
        "--questions", type=int, default=400, help="that have an answer; half as many of each other sort"
    )
    arguments = parser.parse_args()
    articles, count = data.articles(arguments.data, arguments.half, arguments.seed), arguments.questions
    kb, cases = data.base_of(articles.texts), articles.answerable[-count:]
    with kb.parts() as parts:
        parts.index.corpus.catch_up()
        passages = list(parts.index.corpus.items)
    print(f"{len(passages)} passages of: {', '.join(articles.texts)}\n")

    alone = Baselines([passage.wording for passage in passages])
    searches = {
        "BM25": lambda question: [passages[row].text for row in alone.by_words(question, 5)],
        "MiniLM": lambda question: [passages[row].text for row in alone.by_meaning(question, 5)],
        "kb.search": lambda question: [hit.text for hit in kb.search(question, 5, kinds=["passage"])],
    }
    rows = []
    for name, search in searches.items():
        holds = [[any(answer in text for answer in case.answers) for text in search(case.question)] for case in cases]
        rows.append([name, np.mean([found[0] for found in holds]), np.mean([any(found) for found in holds])])
    common.print_table(["A passage with the answer", "First", "Among five"], rows)

    split = [sentence for passage in passages for sentence in sentences.split(passage.text)]
    by_sentence = Baselines(split)
    first_passage = np.mean([case.is_answered_by(searches["BM25"](case.question)[0]) for case in cases])
    first_sentence = np.mean([case.is_answered_by(split[by_sentence.by_words(case.question, 1)[0]]) for case in cases])
    print(
        f"\nBM25's first 400 characters hold the answer: passage {first_passage:.3f}, sentence {first_sentence:.3f}\n"
    )

    rows, chances = [], []
    sorts = {
        "Answerable": cases,
        "Not loaded": articles.elsewhere[-count // 2 :],
        "Traps": articles.unanswerable[-count // 2 :],
    }
    for name, some in sorts.items():
        answers = [kb.ask(case.question, max_questions=0) for case in some]
        right = [case.is_answered_by(" | ".join(map(str, one.values))) for case, one in zip(some, answers, strict=True)]
        statuses = [answer.status for answer in answers]
        shares = [statuses.count(status) / len(some) for status in ("known", "inferred", "quoted")]
        rows.append([name, len(some), np.mean(right), *shares])
        if name != "Traps":
            chances += [
                (one.probability, hit) for one, hit in zip(answers, right, strict=True) if one.status == "quoted"
            ]
    common.print_table(["Questions", "Asked", "Right", "Known", "Inferred", "Quoted"], rows)
    print()
    said, right = np.array(chances, float).T
    bands = {f"{low} to {high}": (low <= said) & (said < high) for low, high in [(0.35, 0.7), (0.7, 0.9), (0.9, 1.0)]}
    rows = [[name, band.sum(), said[band].mean(), right[band].mean()] for name, band in bands.items() if band.any()]
    common.print_table(["Probability", "Quotations", "Mean", "Right"], rows)


if __name__ == "__main__":
    main()
