"""The closed class of words that compare, rank, total and negate.

A retrieval model finds "over" and "under" nearly alike, and a reading that swaps them is the worst kind of wrong. So
these words overrule the matcher on direction, and a reading that disagrees with them counts as less likely.
"""

import re
from dataclasses import replace

from askback.english.lexicon import FINITE_AUXILIARIES, QUESTION_WORDS
from askback.qa.assembly import Reading
from askback.qa.mentions import Mention, Question
from askback.qa.parse import Order, Parse, Part, Ranking, Use
from askback.qa.schema_linking import Linked, is_time, label
from askback.qa.words import stems
from askback.query import comparison
from askback.query.logical_form import Aggregate, Operator

_HIGHER = "more|greater|higher|larger|bigger|longer|later|heavier|taller"
_LOWER = "less|fewer|lower|smaller|shorter|earlier|cheaper|lighter"
_THAN = r"(?: (?!than\b)\w+){0,4} than"
_BEFORE: list[tuple[str, Operator]] = [
    (rf"(?:{_HIGHER})(?: than)? or equals?(?: to| than)?|equal(?: to)? or (?:(?:{_HIGHER}) than|over|above)", ">="),
    (rf"(?:{_LOWER})(?: than)? or equals?(?: to| than)?|equal(?: to)? or (?:(?:{_LOWER}) than|under|below)", "<="),
    (r"(?:at|on|in) or (?:above|over|after)", ">="),
    (r"(?:at|on|in) or (?:below|under|before)", "<="),
    (r"at least|not? (?:less|fewer|lower|earlier) than|since|between", ">="),
    (r"at most|not? (?:more|higher|later) than|up to|until|between \S+(?: \S+){0,2} and", "<="),
    (rf"(?:{_HIGHER}){_THAN}|over|above|after|exceed\w*", ">"),
    (rf"(?:{_LOWER}){_THAN}|under|below|before", "<"),
    (r"due by", "<="),
    (r"exactly", "="),
]
_AFTER: list[tuple[str, Operator]] = [
    ("more|higher|above|later|over", ">="),
    ("less|fewer|lower|below|earlier|under", "<="),
]
_HIGH = r"(?<!at )most|highest|largest|biggest|greatest|maximum|latest|newest|tallest|heaviest"
_LOW = r"(?<!at )least|lowest|smallest|fewest|minimum|earliest|cheapest|lightest"
_NEGATION = re.compile(
    r"\b(?:not|no|never|without|except|nobody|none|other than|lack\w*|missing|un[a-z]{2,}(?:ed|id|d))\b|(?<=.{6})n't"
)
_COUNTS = re.compile(r"how many|count |(?:\w+ ){0,2}the (?:total )?number of ")
_AVERAGE = r"\b(?:average|avg|mean)\b"
_FIGURES: dict[Aggregate, str] = {
    "sum": "total|sum",
    "average": "average|avg|mean",
    "min": "minimum|min|lowest|smallest",
    "max": "maximum|max|highest|largest",
}
_FIGURE = f"(?:{'|'.join(_FIGURES.values())})"
_LISTED_FIGURES = re.compile(rf"\b{_FIGURE}(?:(?:,? and | ?[,/&] ?)(?:the )?{_FIGURE})+\b")
_SYMBOLS = {">": "over", "<": "under", "=": "is", "==": "is"} | dict.fromkeys(["!=", "<>", "\u2260"], "is not")
_SYMBOLS |= dict.fromkeys([">=", "=>", "\u2265"], "at least") | dict.fromkeys(["<=", "=<", "\u2264"], "at most")
_SYMBOL = re.compile(
    r"(?<![-<>=!])(?:!=|<>|\u2260"
    r"|(?:[<>]=?|=[<>]|[\u2264\u2265])(?= ?[-$\u00a3\u20ac]?\d)"
    r"|(?<=[a-zA-Z ])==?(?= ?[\w'\"$]))"
)


def in_words(question: Question) -> str:
    """With `>` and the like spelt out, which the models take for punctuation. In a name such as `<18`, they stay."""
    text, words = question.text, question.words
    names = [range(words[m.start].start, words[m.end - 1].end) for m in question.mentions if m.sort == "name"]

    def spelt(match: re.Match[str]) -> str:
        is_in_an_address = "/" in text[: match.start()].rpartition(" ")[2]
        return (
            match[0] if is_in_an_address or any(match.start() in name for name in names) else f" {_SYMBOLS[match[0]]} "
        )

    said = _SYMBOL.sub(spelt, text)
    return text if said == text or re.search("<[a-zA-Z]", text) else " ".join(said.split())


def corrected(linked: Linked, parse: Parse) -> Parse:
    """With each comparison and ranking in the direction that the question's words give."""
    uses = (
        use._replace(op=_operator(linked, mention, use) or use.op) if isinstance(use, Use) else use
        for mention, use in zip(linked.question.mentions, parse.uses, strict=True)
    )
    ranking = parse.ranking and parse.ranking._replace(order=_order(linked, parse.ranking) or parse.ranking.order)
    return replace(parse, uses=tuple(uses), ranking=ranking, parts=_figures(linked, parse))


def disagreements(question: Question, reading: Reading, said: str) -> int:
    """How many of these words only one of the two has. `said` is the reading in words."""
    query, text = reading.query, _outside_names(question, reading)
    figures = {part.aggregate for part in (*query.select, *query.conditions, query.order_by) if part}
    first, is_top = text.partition(" ")[0].removesuffix("n't"), bool(query.limit or figures & {"min", "max"})
    extremes = re.findall(rf"\b(?:{_HIGH}|{_LOW}|oldest|youngest)\b", text)
    counts = re.search(r"\bhow many\b|\bnumber\b|\bcount\b", text)
    found = [
        changes_negation(question, reading),
        _drops_the_groups(question, reading, said),
        any(word not in said.lower() for word in extremes) and not is_top and not query.order_by,
        any(one.aggregate == "count" for one in query.select) and not counts,
        "average" in figures and not re.search(_AVERAGE, text),
        bool(re.search(_AVERAGE, text)) and not re.search(r"average|avg|mean", said.lower()),
        query.exists
        and (first in QUESTION_WORDS or bool(re.match(r"(?:can|could) you (?!tell me (?:if|whether))", text))),
        bool(_COUNTS.match(text)) and not any(one.aggregate for one in query.select) and not _gives_a_figure(reading),
        reading.mode == "list"
        and not query.exists
        and first in FINITE_AUXILIARIES
        and not re.match(r"\w+ (?:you|i|we)\b", text),
    ]
    return sum(map(bool, found))


def changes_negation(question: Question, reading: Reading) -> bool:
    """Whether the question negates and its reading does not, or the other way about."""
    text, ops = _outside_names(question, reading), {one.op for one in reading.query.conditions}
    if re.search(r"\b(?:not|never|without|except)\b(?! (?:\w+ than|sure)\b)|(?<=.{6})n't", text):
        # Those who did not direct Jaws are not the directors of the other films.
        is_of_a_name = not reading.query.type and not any(one.path for one in reading.query.conditions)
        return not ops & {"!=", "missing"} or (is_of_a_name and "except" not in text)
    return (
        "!=" in ops
        and not _NEGATION.search(text)
        and not re.search(r"\b(?:other|different|outside|besides|apart|non|exclud)", text)
    )


def swaps_ends(asked: str, said: str) -> bool:
    """From Rome to Oslo is not from Oslo to Rome."""
    ends = r"\b(from|to) (?:(?:the|an?|my|our|your) )?(\w+)"
    ours, theirs = (set(re.findall(ends, text.lower())) for text in (asked, said))
    return any(("to" if end == "from" else "from", word) in theirs for end, word in ours - theirs)


def drops_a_comparison(question: Question, reading: Reading) -> bool:
    """Whether the question has "more than" or the like, and its reading compares nothing."""
    compares = re.search(r"(?<!other)(?<!rather) than\b|\bexceed", _outside_names(question, reading))
    return bool(compares) and not any(one.op[0] in "<>" for one in reading.query.conditions)


def drops_a_connective(question: Question, reading: Reading, said: str) -> bool:
    """ "And" joins two conditions or two fields. "Only knows Go" denies every other value, which no query does."""
    query, text = reading.query, _outside_names(question, reading)
    is_single = len(query.conditions) <= 1 and len(query.select) == 1 and query.group_by is None and not query.order_by
    is_exclusive = re.search(r"\b(?:who|which|that) only\b", text)
    return bool(is_exclusive) or (is_single and "and" in text.split() and "and" not in said.split())


def _drops_the_groups(question: Question, reading: Reading, said: str) -> bool:
    """Whether the question wants a figure for each of some things, and its reading gives one for them all."""
    query = reading.query
    cues = re.findall(r"\b(?:for every|each|grouped|broken down)\b", _outside_names(question, reading))
    is_one_figure = query.group_by is None and all(one.aggregate for one in query.select)
    return is_one_figure and any(cue not in said.lower() for cue in cues)


def _figures(linked: Linked, parse: Parse) -> tuple[Part, ...]:
    """A list such as "the total and maximum" is of one column. A lone extreme lies at the end that is named."""
    figured = [at for at, part in enumerate(parse.parts) if set(part.select) & _FIGURES.keys()]
    several = [at for at in figured if parse.parts[at].select[1:]] or (figured if len(figured) == 1 else [])
    parts, text = list(parse.parts), linked.question.text.lower()
    if len(lists := _LISTED_FIGURES.findall(text)) == 1:
        named = tuple(how for how, own in _FIGURES.items() if re.search(rf"\b(?:{own})\b", lists[0]))
        for at in several if named[1:] and not re.search(_FIGURE, text.partition(lists[0])[2][:8]) else ():
            parts[at] = parts[at]._replace(select=named)
    elif len(figured) == 1 and parts[at := figured[0]].select in (("min",), ("max",)) and not parse.ranking:
        has_own = re.search(r"\b(?:min|max)\b", text) or re.search(
            _FIGURE, label(linked.catalog, linked.items[at]).heading
        )
        if order := None if has_own else _order(linked, Ranking(at, "lowest")):
            parts[at] = parts[at]._replace(select=("min" if order == "lowest" else "max",))
    return tuple(parts)


def _gives_a_figure(reading: Reading) -> bool:
    column = reading.item and reading.item.column
    return reading.item is None or len(reading.query.select) > 1 or bool(column and column.kind in ("number", "amount"))


def _outside_names(question: Question, reading: Reading) -> str:
    names = [referent.mention for referent in reading.referents if not referent.mention.is_literal]
    kept = (word.text for at, word in enumerate(question.words) if not any(m.start <= at < m.end for m in names))
    return " ".join(kept).lower().replace("\u2019", "'")


def _operator(linked: Linked, mention: Mention, use: Use) -> Operator | None:
    question = linked.question
    before = " ".join(word.text.lower() for word in question.words[: mention.start])
    if edge := re.search(r"\b(?:(start|begin)|end)\w* with(?: the| a)?(?: letter| word)?(?: [\"'])?$", before):
        return "starts with" if edge[1] else "ends with"
    if mention.sort == "date" and " to " in mention.literal:  # "in the last 7 days"
        return "="
    is_ordered = mention.is_literal or use.bearing == "same value" or comparison.levels([mention.text])
    if not is_ordered or (use.op in ("contains", "starts with", "ends with") and mention.sort != "date"):
        return None
    after = " ".join(word.text.lower() for word in question.words[mention.end :])
    if after.startswith("+") or mention.text.endswith("+"):
        return ">="
    if aged := re.search(rf"\b(older|younger|newer){_THAN}$", before):
        return ">" if (aged[1] == "older") != is_time(linked.catalog, linked.items[use.item]) else "<"
    if aged := re.match(r"(?:\w+ ){0,2}(?:or|and) (older|younger)\b(?! than)", after):
        return ">=" if (aged[1] == "older") != is_time(linked.catalog, linked.items[use.item]) else "<="
    if re.search(r"\b(?:not|never|n't)\b", before) and not re.search(r"\bnot? \w+ than$", before):
        return None  # "not over 5"
    ends = (op for words, op in _AFTER if re.match(rf"(?:\w+ )?(?:or|and) (?:{words})\b(?! than| \d)", after))
    starts = (
        op for words, op in _BEFORE if re.search(rf"\b(?:{words})(?: the)?(?: year| date| age of)?(?: [\"'])?$", before)
    )
    return next(ends, None) or next(starts, None)


def _order(linked: Linked, ranking: Ranking) -> Order | None:
    text, is_top = linked.question.text.lower(), ranking.order in ("lowest", "highest")
    is_of_time = is_time(linked.catalog, linked.items[ranking.item])
    old, young = ("oldest|older", "youngest|younger")[:: -1 if is_of_time and not ranking.aggregate else 1]
    high, low = (
        (rf"{_HIGH}|{old}|{_HIGHER}", rf"{_LOW}|{young}|{_LOWER}")
        if is_top
        else ("descending|decreasing", "ascending|increasing")
    )
    if (
        is_top
        and not ranking.aggregate
        and stems(label(linked.catalog, linked.items[ranking.item]).heading) == {"rank"}
    ):
        high, low = f"{low}|worst|bottom", f"{high}|best|top"  # the highest rank is 1
    if is_of_time and is_top:
        high, low = f"{high}|last(?! name)", f"{low}|first(?! name)"
    is_high, is_low = (bool(re.search(rf"\b(?:{words})\b(?!{_THAN})", text)) for words in (high, low))
    if is_high == is_low:
        return None
    return ("highest" if is_high else "lowest") if is_top else "descending" if is_high else "ascending"
