"""The small talk of a conversation: "yes", "I don't know", "why?", "and Marie?". It needs no parser."""

import re
from typing import Literal

from askback.english.lexicon import FINITE_AUXILIARIES, PREPOSITIONS, QUESTION_WORDS

Intent = Literal[
    "yes", "no", "wrong", "undo", "unsure", "drop", "why", "ask me", "help", "hello", "bye", "thanks", "okay"
]

_THAT_IS = r"(?:(?:that|this|it)(?:'?s| is| was)|you(?:'re| are)) "
_PRONOUN_VERB = r"(?:he|she|it|they) (?:is|are|was|were|does|do|did|has|have)"
_PHRASES: dict[Intent, str] = {
    "unsure": r"(?:i (?:really )?)?(?:do ?n[o']?t|can ?n?[o']?t) (?:know|remember|recall|say|tell(?: you)?)"
    r"(?: that| it| either)?|(?:i have )?no (?:idea|clue)|(?:i'?m |i am )?(?:not sure|unsure)|dunno|idk|pass"
    r"|skip(?: it| that)?|maybe|perhaps|possibly|(?:yes |yeah )?(?:probably|i (?:think|guess))(?: so| not)?"
    r"|who knows|unknown|n/a"
    r"|neither|none(?: of (?:them|these|those))?|nothing|(?:nobody|no one)(?: knows)?|nowhere"
    r"|good question|you tell me"
    r"|(?:they(?:'re| are) )?(?:not related|unrelated)|they aren'?t related",
    "wrong": rf"(?:no )?(?:{_THAT_IS})?"
    r"(?:wrong|incorrect|mistaken|false|untrue|not (?:right|correct|true|it|what i (?:meant|asked)))"
    r"|(?:that|it) isn'?t (?:right|correct|true)|wrong answer|no,? wait|oops|my mistake",
    "undo": r"undo(?: that)?|scratch that|take that back",
    "yes": rf"(?:yes|yeah|yep|yup|y)(?:,? {_PRONOUN_VERB}| please)?|(?:{_THAT_IS})?(?:right|correct|true)"
    r"|exactly|indeed|of course|sure|definitely|absolutely|certainly|confirm(?:ed)?",
    "no": rf"(?:no|nope|nah|n)(?:,? {_PRONOUN_VERB}(?:n'?t| not))?|not at all|(?:keep )?both|"
    r"(?:certainly|of course|definitely) not",
    "drop": r"never ?mind|forget (?:it|that|about it)|cancel|stop(?: asking)?|enough|whatever|let'?s move on",
    "why": r"why(?: not| so| is that| do you (?:ask|(?:think|say) (?:so|that)))?|how (?:come|do you know(?: that)?)"
    r"|(?:please )?explain(?: that)?|who (?:told you|said)(?: that| so)?|says who",
    "ask me": r"(?:please )?ask me(?: something| anything| a question| another| more)?(?: else)?"
    r"|(?:do you have )?any questions(?: for me)?|what (?:do you want|would you like) to know",
    "help": r"help|what do you know|who are you|what can you do|what can i (?:ask|say)(?: you)?",
    "hello": r"(?:hello|hi|hey)(?: there)?|good (?:morning|afternoon|evening)",
    "bye": r"(?:good ?)?bye|see you(?: later)?|good night",
    "thanks": r"thanks?(?: you)?(?: a lot| very much)?|cheers",
    "okay": r"ok(?:ay)?|hm+|i see|got it|fine|good|great|cool|nice|well|oh|sorry|actually|wow|interesting"
    r"|(?:hm+ |um+ )?let me (?:check|see|think|look)|(?:one|just a) (?:moment|sec(?:ond)?|minute)|hold on|wait|um+",
}
_OPENINGS = {
    intent: re.compile(rf"(?:{phrases})\s*(?:$|[,.!?;:]+(?:\s+|$)|\s[-\u2013\u2014]\s)", re.IGNORECASE)
    for intent, phrases in _PHRASES.items()
}
_UNPUNCTUATED = re.compile(r"^(?:(?:no|nope|yes)(?= (?:he|she|it|its|they|that)\b)|actually(?= ))", re.IGNORECASE)
_POLITE = ("okay", "hello", "thanks")
_REQUEST = re.compile(
    r"(?:please )?(?:(?:tell|show|give) me|list|name (?:a|all|the|some)"
    r"|describe|count|compare|i(?:'d like| want) to know)\b",
    re.IGNORECASE,
)
_ELLIPSIS = re.compile(r"(?:(?:and )?(?:what|how) about|and) (.+?)[ ?.]*", re.IGNORECASE)
_HEDGE = re.compile(r"\b(?:maybe|perhaps|probably|possibly|i (?:think|guess|believe|suppose))\b|\?\s*$", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"(?:(?:it|that)(?:'?s| is| was| should be)|the (?:right |correct )?answer is|(?:sorry,? )?i meant)\s+",
    re.IGNORECASE,
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905


def split(text: str) -> tuple[Intent | None, str]:
    """What a turn opens with, and the rest: "No, that's wrong. It's Paris." is ("wrong", "It's Paris.")."""
    found: Intent | None = None
    text = whole = _UNPUNCTUATED.sub(r"\g<0>,", text.strip())
    while text:
        plain = text.replace("\u2019", "'")
        opening = next(((intent, m) for intent, start in _OPENINGS.items() if (m := start.match(plain))), None)
        if opening is None:
            break
        if found is None or opening[0] not in _POLITE:
            found = "wrong" if found == "wrong" and opening[0] == "no" else opening[0]
        text = text[opening[1].end() :]
    if text and is_hedged(whole.removesuffix(text)):  # "Maybe, Kai knows Rust" must keep its "maybe"
        return None, whole
    return (None if text and found in _POLITE else found), text


def is_question(text: str) -> bool:
    first, *rest = text.lower().split() or [""]
    first = re.sub(r"(?:n['\u2019]t|['\u2019]s|(?<=what)s|(?<=where)s|(?<=who)s)$", "", first)
    opens_one = first in QUESTION_WORDS or first in FINITE_AUXILIARIES
    # With a full stop, these words open statements too: "Will lives in Cork.", "When he left, ...".
    is_stated = text.rstrip().endswith(".") and first in ("will", "may", "can", "when", "where", "do")
    is_request = bool(_REQUEST.match(text) or re.fullmatch(r"(?i)and (?:his |her |its |their )?\S+", text))
    return text.rstrip().endswith("?") or is_request or (opens_one and bool(rest) and not is_stated)


def ellipsis(text: str) -> str | None:
    """ "Marie", of "And Marie?" or "What about Marie?"."""
    match = _ELLIPSIS.fullmatch(text.strip())
    if match is None or match[1].split()[0].lower() in QUESTION_WORDS | FINITE_AUXILIARIES:
        return None
    newcomer = re.sub(r"^(?:his|her|its|their|the(?= [a-z])) |['\u2019]s$", "", match[1])
    return newcomer if is_question(text) or len(newcomer.split()) == 1 else None


def is_ignorance(text: str) -> bool:
    """ "I don't know", as against "Nobody", which answers a question."""
    return split(text) == ("unsure", "") and re.search(r"(?i)know|idea|sure|clue|dunno|idk", text) is not None


def corrects(text: str) -> bool:
    """Whether a statement opens as one that sets something right."""
    return re.match(r"(?i)\s*(?:no|nope|actually|in fact|correction)\b", text) is not None


def is_hedged(text: str) -> bool:
    return _HEDGE.search(text) is not None


def offered_value(text: str) -> str | None:
    """ "Paris", of "It's Paris." or "The answer is Paris."."""
    match = _LEAD_IN.match(text.replace("\u2019", "'"))
    return text[match.end() :] if match else None


def bare(reply: str) -> str:
    """A short reply as a name: "Lyon", of "In Lyon."."""
    first, _, rest = reply.strip().rstrip("!").partition(", ")
    is_aside = rest.partition(" ")[0] in PREPOSITIONS  # "Frank Herbert, in 1965"
    words = (first if is_aside else reply.strip().rstrip("!")).split()
    if len(words) > 1 and words[0].lower() in PREPOSITIONS:
        del words[0]
    name = " ".join(words)
    return name if re.search(r"\b\w\.\w\.$", name) else name.rstrip(". ")


def picked(reply: str, options: tuple[str, ...]) -> int | None:
    """Which option a reply names: by its text, its number, or words that only it has."""
    said = reply.casefold().strip(" .!?")
    labels = [option.casefold().strip(" .!?") for option in options]
    if said in labels:
        return labels.index(said)
    if split(reply)[0]:
        return None
    said = re.sub(r"^(?:i meant? )?(?:the |number )?| one$", "", said)
    positions = {word: i for i in range(len(options)) for word in (str(i + 1), *_ORDINALS[i : i + 1])}
    if said in positions:
        return positions[said]
    said = re.sub(r"^one (?:\w+ )?", "", said)  # "the one in Oregon"
    having = [i for i, label in enumerate(labels) if said and re.search(rf"(?<!\w){re.escape(said)}(?!\w)", label)]
    return having[0] if len(having) == 1 else None
