"""Lists the sentences of some documents that give facts, with those facts, to be judged by reading."""

import argparse
import random
from itertools import chain, islice, zip_longest
from pathlib import Path

import askback
from askback import formats
from askback.english.assertions import triples_of
from askback.formats.documents import sentences
from askback.ingest.document_facts import sure_remarks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path, nargs="+", help="a folder for each kind of document")
    parser.add_argument("--sample", type=int, default=200)
    arguments = parser.parse_args()
    kinds = []
    with askback.KnowledgeBase() as kb, kb.parts() as parts:
        for folder in arguments.documents:
            passages = [passage for file in formats.read(folder) for passage in file.passages]
            remarks = {remark.typed: remark for passage in passages for remark in sure_remarks(parts.prose, passage)}
            total = sum(len(sentences.split(passage.text)) for passage in passages)
            print(f"{folder.name}: {len(remarks):,} distinct sentences of {total:,} give facts.")
            kinds.append([(folder.name, one) for one in random.Random(0).sample([*remarks.values()], len(remarks))])
    in_turn = filter(None, chain.from_iterable(zip_longest(*kinds)))  # so that no kind crowds out the rest
    for number, (kind, remark) in enumerate(islice(in_turn, arguments.sample), 1):
        facts = [
            f"{'' if one.holds else 'not '}({', '.join(fact)})" for one in remark.clauses for fact in triples_of(one)
        ]
        print(number, f"[{kind}]", remark.typed, *facts, *remark.details.aliases)


if __name__ == "__main__":
    main()
