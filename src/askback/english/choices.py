"""Which of a few things a reply picks."""

import re

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_POSITION = re.compile(
    rf"(?:(?:the|that|my) )?(?:(?P<word>{'|'.join(_ORDINALS)}|last|latter|former)(?: (?:one|bit|part"
    r"|thing|item|line|bullet|sentence|point|fact))?"
    r"|(?:number |option |#)?(?P<number>\d\d?))"
)


def position(reply: str, count: int) -> int | None:
    """Of "2", "the second one" or "the last bit", from 0."""
    match = _POSITION.fullmatch(reply.casefold().strip(" .!?"))
    if match is None:
        return None
    words = {"last": count, "latter": count, "former": 1} | {word: i for i, word in enumerate(_ORDINALS, 1)}
    number = int(match["number"] or words[match["word"]])
    return number - 1 if 0 < number <= count else None


def picked(reply: str, options: tuple[str, ...]) -> int | None:
    """By its text, its position, or words that only it has."""
    said = reply.casefold().strip(" .!?")
    labels = [option.casefold().strip(" .!?") for option in options]
    if said in labels:
        return labels.index(said)
    if (found := position(said, len(options))) is not None:
        return found
    said = re.sub(r"^(?:the )?(?:one (?:\w+ )?)?| one$", "", said)  # "the one in Oregon"
    having = [i for i, label in enumerate(labels) if said and re.search(rf"(?<!\w){re.escape(said)}(?!\w)", label)]
    return having[0] if len(having) == 1 else None
