"""Lists the sentences of some documents that give facts, with those facts, to be judged by reading."""

import argparse
import random
from pathlib import Path

import askback
from askback import formats
from askback.english.assertions import triples_of
from askback.formats.documents import sentences
from askback.ingest.document_facts import sure_remarks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path, help="a file or a folder")
    parser.add_argument("--sample", type=int, default=200)
    arguments = parser.parse_args()
    passages = [passage for file in formats.read(arguments.documents) for passage in file.passages]
    with askback.KnowledgeBase() as kb, kb.parts() as parts:
        remarks = {remark.typed: remark for passage in passages for remark in sure_remarks(parts.prose, passage)}
    total = sum(len(sentences.split(passage.text)) for passage in passages)
    print(f"{len(remarks):,} distinct sentences of {total:,} give facts.")
    for number, remark in enumerate(
        random.Random(0).sample([*remarks.values()], min(arguments.sample, len(remarks))), 1
    ):
        facts = [
            f"{'' if one.holds else 'not '}({', '.join(fact)})" for one in remark.clauses for fact in triples_of(one)
        ]
        print(number, remark.typed, *facts, *remark.details.aliases)


if __name__ == "__main__":
    main()
