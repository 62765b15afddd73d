"""Finds the questions of a document, and the answers under them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from askback import limits
from askback.formats.contents import Collector
from askback.formats.documents.blocks import LINK, LOWEST_HEADING, Block

LONGEST_QUESTION = 300  # characters

_QUESTION_LABEL = re.compile(r"(?:Q|Question) ?\d*\s*[:)]\s*|Q ?\d+\.\s*|Q\.\s+|\? +", re.IGNORECASE)
_ANSWER_LABEL = re.compile(r"(?:A|Answer) ?\d*\s*:\s*", re.IGNORECASE)
_NUMBER = re.compile(r"(?:Chapter |[A-PR-Z]\.)?\d+(?:\.\d+)*[.)]\s+|\d+(?:\.\d+)+\s+")
_OPENING_QUESTION = re.compile(r"[^?\uff1f]+[?\uff1f]+")
_FAQ = re.compile(r"(?<![a-z])(?:faqs?|q ?& ?as?|(?:frequently asked|common) questions|troubleshooting)(?![a-z])", re.I)
_PARAGRAPH = LOWEST_HEADING + 1  # the level of a question that is no heading


class _Question(NamedTuple):
    text: str
    level: int
    rest: str = ""  # of its block: the start of the answer


def read_pairs(blocks: Sequence[Block], into: Collector) -> list[Block]:
    """Add a document's pairs, and give the blocks that remain. None of an answer does, so it goes with its pair."""
    questions = _marked(blocks) or _unmarked(blocks)
    questions |= _statements(blocks, questions, is_faq=bool(_FAQ.search(PurePath(into.label).name)))
    remaining: list[Block] = []
    headings: list[Block] = []
    start = 0
    while start < len(blocks):
        end, pair = _pair_at(start, blocks, questions)
        block = blocks[start]
        if block.kind == "heading":
            headings = [above for above in headings if above.level < block.level]
        if pair:
            into.add_pair(pair[0], [pair[1]], _topic(headings), pair[2:])
        else:
            remaining.append(block)
            headings += [block] if block.kind == "heading" else []
        start = end
    return remaining


def _marked(blocks: Sequence[Block]) -> dict[int, _Question]:
    """By their places: those with a label, and the headings and bold words that end in a question mark."""
    found = {}
    for at, block in enumerate(blocks):
        level = block.level if block.kind == "heading" else _PARAGRAPH
        text, label = unnumbered(block.text), _QUESTION_LABEL.match(unnumbered(block.text))
        if block.kind in ("code", "table"):
            continue
        if label:
            question, *answer = re.split(r"\s+(?:A|Answer):\s*", text[label.end() :], maxsplit=1)
            found[at] = _Question(question, level, *answer)
        elif block.kind == "heading" and _is_asked(text):
            found[at] = _Question(text, level)
        elif _is_asked(block.bold):
            found[at] = _Question(
                unnumbered(block.bold), level, block.text.removeprefix(block.bold).lstrip(" :-\u2013\u2014")
            )
    return found


def _unmarked(blocks: Sequence[Block]) -> dict[int, _Question]:
    """Plain paragraphs that open with a question. Where they are few, they are rhetorical."""
    found = {}
    for at, block in enumerate(blocks):
        opening = _OPENING_QUESTION.match(block.text) if block.kind in ("paragraph", "item") else None
        if opening and len(opening[0]) <= LONGEST_QUESTION and ". " not in opening[0]:
            found[at] = _Question(opening[0], _PARAGRAPH, block.text[opening.end() :].strip())
    return found if len(found) > 1 and 3 * len(found) >= sum(block.kind == "paragraph" for block in blocks) else {}


def _statements(blocks: Sequence[Block], questions: dict[int, _Question], *, is_faq: bool) -> dict[int, _Question]:
    """Headings such as "The printer keeps jamming": in a FAQ, or among others that are mostly questions."""
    titles = [(at, block.level if block.kind == "heading" else _PARAGRAPH) for at, block in enumerate(blocks)
              if block.kind == "heading" or at in questions or block.bold == block.text != ""]  # fmt: skip
    above: list[tuple[int, int]] = []
    leaves, asked = [], Counter[tuple[int, int]]()
    for (at, level), (_, following) in zip(titles, [*titles[1:], (0, 0)], strict=False):
        above = [one for one in above if one[1] < level]
        siblings = (above[-1][0] if above else -1, level)
        asked[siblings] += 1 if at in questions else -1
        is_in_a_faq = is_faq or any(_FAQ.search(blocks[parent].text) for parent, _ in above)
        is_in_an_answer = any(parent in questions for parent, _ in above)
        if at not in questions and following <= level and not is_in_an_answer and not _FAQ.search(blocks[at].text):
            leaves.append((at, level, siblings, is_in_a_faq and level < _PARAGRAPH))
        above.append((at, level))
    return {
        at: _Question(unnumbered(blocks[at].text), level)
        for at, level, siblings, is_in_a_faq in leaves
        if (is_in_a_faq or asked[siblings] > 0) and not blocks[at].text.endswith(":")
        if not any(block.rows for block in blocks[at + 1 : at + 2])  # the title of a table
    }


def _pair_at(start: int, blocks: Sequence[Block], questions: dict[int, _Question]) -> tuple[int, list[str]]:
    """Where the pair that starts here ends, and its question, its answer and any alternative questions."""
    if (question := questions.get(start)) is None:
        return start + 1, []
    end, alternatives = start + 1, list[str]()
    while (
        not question.rest
        and end in questions
        and all(_QUESTION_LABEL.match(one.text) for one in blocks[end - 1 : end + 1])
    ):
        question, alternatives, end = questions[end], [*alternatives, question.text], end + 1
    first = end
    while (
        end < len(blocks)
        and end not in questions
        and not (blocks[end].kind == "heading" and blocks[end].level <= question.level)
    ):
        end += 1
    answer = _without(_ANSWER_LABEL, "".join([question.rest, *_written(blocks[first:end])]).strip())
    wordings = [LINK.sub("", text).strip() for text in [*alternatives, question.text]]
    if not 0 < len(answer) <= limits.TEXT_CHARACTERS or not all(
        0 < len(text) <= limits.QUESTION_CHARACTERS for text in wordings
    ):
        return first, []
    return end, [wordings[0], answer, *wordings[1:]]


def _written(blocks: Sequence[Block]) -> Iterator[str]:
    """With its lists, code and tables."""
    for before, block in zip([None, *blocks], blocks, strict=False):
        yield "\n" if before and before.kind == block.kind == "item" else "\n\n"
        if block.kind == "item":
            yield f"{'  ' * max(0, block.level - 1)}{block.marker or '-'} "
        yield "\n".join(" | ".join(cells) for _, cells in block.rows) or block.text


def _topic(headings: Sequence[Block]) -> str:
    """ "Kettle FAQ" is about the kettle."""
    subjects = (_FAQ.sub("", unnumbered(LINK.sub("", one.text))).strip(" :()-\u2013\u2014") for one in headings)
    return ", ".join(dict.fromkeys(filter(None, subjects)))[:LONGEST_QUESTION]


def unnumbered(heading: str) -> str:
    return _without(_NUMBER, heading)


def _is_asked(text: str) -> bool:
    return LINK.sub("", text).rstrip(" ¶#").endswith(("?", "\uff1f"))


def _without(label: re.Pattern[str], text: str) -> str:
    return text[match.end() :] if (match := label.match(text)) else text
