"""The best candidate as an answer: how likely it is to be one, and how much of the words around it to quote."""

import re
from typing import Literal

from askback.formats.documents import sentences
from askback.qa.quoting.candidates import Candidate, candidates
from askback.qa.quoting.probability import probability
from askback.search.index import Index
from askback.values import Answer, Evidence, Speaker

KINDS = ("passage", "observation")
QUOTED = 0.45  # the least probability for an answer. A quotation shows its words, so a miss misleads little
QUOTED_FROM_A_DOCUMENT = 0.35  # it also shows its heading, and a question on something else seldom comes near
RELATED = 0.2  # and for being shown beside "I don't know"
LONGEST = 400  # characters, unless one sentence is longer
CLOSE = 6.0  # logits: a sentence of the same passage that is no further behind is quoted too

_ITEM = re.compile(r" *(?:[-*+\u2022]|\d+[.)]|\[.\]) ")


def quote(index: Index, question: str, speaker: Speaker | None) -> Answer | None:
    """A "quoted" answer; an "unknown" that shows a hedge or a related sentence; or None if nothing is near."""
    found = candidates(index, question, speaker, KINDS)
    if not found:
        return None
    best, chance = found[0], probability(found[0])
    sound = next((one for one in found if one.is_asserted), best)
    if sound is not best and (its_chance := probability(sound)) >= least(sound.item.kind):
        best, chance = sound, its_chance
    if chance < RELATED:
        return None
    words = excerpt(best, found)
    evidence = _evidence(index, best, words, chance)
    shown = f'"{words}"{_credit(evidence)}'
    if chance < least(best.item.kind) or not best.is_asserted:
        return Answer("unknown", f"I don't know. The nearest I have is: {shown}", evidence=[evidence])
    return Answer("quoted", shown, words, [words], chance, [evidence])


def least(kind: str) -> float:
    """The probability from which an item of this kind is an answer."""
    return QUOTED_FROM_A_DOCUMENT if kind == "passage" else QUOTED


def excerpt(best: Candidate, others: list[Candidate]) -> str:
    """The sentence and, as far as there is room, what it depends on, what it leads into, and its close rivals."""
    text = best.item.text
    rivals = (one for one in others if one.item is best.item and one.is_asserted and one.score > best.score - CLOSE)
    wanted = [(best.opening, best.start), *_same_list(text, best), *((one.start, one.end) for one in rivals)]
    spans = [(best.start, best.end)]
    for span in wanted:
        if len(_joined(text, [*spans, span])) <= LONGEST:
            spans.append(span)
    return _joined(text, spans)


def _same_list(text: str, best: Candidate) -> list[tuple[int, int]]:
    """The line that leads into a list or into code, and what follows it, where the sentence is one of them."""
    spans = list(sentences.spans(text))
    starts = [start for start, _ in spans]
    if best.start not in starts:
        return []
    at = starts.index(best.start)
    is_item = [bool(_ITEM.match(text, text.rfind("\n", 0, start) + 1)) for start in starts]
    while at and is_item[at]:
        at -= 1
    if not text[: spans[at][1]].endswith(":"):
        return []
    end = next((after for after in range(at + 2, len(spans)) if not is_item[after]), len(spans))
    return spans[at:end]


def _joined(text: str, spans: list[tuple[int, int]]) -> str:
    stretches: list[tuple[int, int]] = []
    for start, end in sorted(span for span in spans if span[0] < span[1]):
        if stretches and not text[stretches[-1][1] : start].strip():
            start, before = stretches.pop()
            end = max(end, before)
        stretches.append((start, end))
    return " \u2026 ".join(text[start:end].strip() for start, end in stretches)


def _evidence(index: Index, best: Candidate, words: str, chance: float) -> Evidence:
    item, corpus = best.item, index.corpus
    kind: Literal["passage", "text"] = "text" if item.kind == "observation" else "passage"
    return Evidence(kind, words, (), chance, corpus.source(item), item.heading, corpus.place(item), item.id)


def _credit(evidence: Evidence) -> str:
    """A file goes by its name: its path is the server's business."""
    source = re.split(r"[/\\]", evidence.source.rstrip("/\\"))[-1] if evidence.source else None
    parts = list(filter(None, [source, evidence.heading, evidence.place]))
    return f" ({', '.join(parts)})" if parts else ""
