"""What each piece of hand-written English in the question reader earns, on some held-out questions on tables."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from benchmarks.common import parser, print_table
from benchmarks.question_answering import Tally, spider, written

STAND_INS = {
    "nothing": {},
    "logic_words": {
        "corrected": lambda _, parse: parse,
        "disagreements": lambda *_: 0,
        "changes_negation": lambda *_: False,
    },
    "coverage": dict.fromkeys(["overlooked", "is_turned_round"], lambda *_: False),
    "guards": {"is_barred": lambda *_: False},
    "roles": {"is_named": lambda *_: False},
    "scope": {"meant": lambda _, __, reading: reading.query},
    "value_words": {"dropped": lambda *_: []},
    "repairs": {"neighbours": lambda *_: ()},
    "aliases": {"of": lambda _: []},
}


def results(data: Path) -> Iterator[list[object]]:
    for module, functions in STAND_INS.items():
        with ExitStack() as stack:
            for name, stand_in in functions.items():
                stack.enter_context(patch(f"askback.qa.{module}.{name}", stand_in))
            spider(tally := Tally(), data, "test", step=4)
            written(tally, data, "test", step=7)
        yield from ([module, *row[:-1]] for row in tally.rows() if row[0] in ("Spider, not nested", "Sheets"))


def main() -> None:
    headings = ["Without", "Questions", "Asked", "Right", "Wrong, as known", "Right or first offered"]
    print_table(headings, results(parser(__doc__).parse_args().data))


if __name__ == "__main__":
    main()
