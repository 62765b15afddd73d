"""Whole numbers that are written in words."""

import re

CARDINALS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
]
_TENS = "thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_SMALL = {word: n for n, word in enumerate(CARDINALS)} | {word: 10 * n for n, word in enumerate(_TENS, 3)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1_000, "million": 10**6, "billion": 10**9}
_TIMES = {"once": 1, "twice": 2}
_NUMBER = re.compile(
    rf"(?:a(?= )|(?P<count>{'|'.join(_SMALL)})(?:(?<=ty)[- ](?P<units>{'|'.join(CARDINALS[1:10])}))?)"
    rf"(?P<scales>(?: (?:{'|'.join(_SCALES)})){{0,2}})"
)


def parse(text: str) -> int | None:
    """Such as "fifteen", "twenty-one", "a hundred", "two hundred thousand" and "twice"."""
    if not (match := _NUMBER.fullmatch(text.lower())):
        return _TIMES.get(text.lower())
    number = _SMALL.get(match["count"], 1) + _SMALL.get(match["units"], 0)
    for scale in match["scales"].split():
        number *= _SCALES[scale]
    return number
