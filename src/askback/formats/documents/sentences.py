"""Where a passage's sentences begin and end. It is quick and needs no model, since it runs on every word loaded."""

import re
from collections.abc import Iterator

_END = re.compile(r"[.!?][\"'\u201d\u2019)\]]*(?:\[\w+\])* +(?=[\"'\u201c\u2018(\[]*[^\W_])|[\u3002\n]\s*")
# Before a dot that ends no sentence: an initial, a list's number, "e.g", or a short form that comes before a name.
_SHORT_FORM = re.compile(
    r"(?:^\d{1,2}|\b(?:[A-Z]|\w\.\w|Mrs?|Ms|Dr|Prof|St|Mt|Gen|Col|Lt|Rev|Sen|No|Fig|vs?|ca?|cf|approx|pp?))$"
)


def spans(text: str) -> Iterator[tuple[int, int]]:
    """A line's end is a sentence's end too."""
    start = 0
    for end in _END.finditer(text):
        at = end.start()
        if text[at] in ".!?" and text[end.end()].islower():
            continue
        if text[at] == "." and _SHORT_FORM.search(text[max(start, at - 8) : at]):
            continue
        if text[start:at].strip():
            yield start, at + len(end[0].rstrip())
        start = end.end()
    if text[start:].strip():
        yield start, len(text.rstrip())


def split(text: str) -> list[str]:
    return [text[start:end] for start, end in spans(text)]
