"""Small edits of a question: those that keep its meaning, and those that change what it asks."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from askback.english import lexicon

Edit = Callable[[str], str]

NAME = re.compile(r"(?<=\s)[A-Z][a-z]+(?: [A-Z][a-z]+)*")
OPENINGS = [
    "Can you tell me: ", "Do you know, ", "Quick question: ", "Hi, ", "Hello! ", "Sorry, ", "I was wondering, ",
    "Please, ", "Tell me, ", "So ", "Remind me, ", "I'd like to know: ", "hey ", "Could you please tell me ",
]  # fmt: skip
CLOSINGS = [", please?", "? Thanks.", ", exactly?", " again?", "? Thank you!", "??"]
LIMITING = ["second", "third", "first", "last", "former", "next", "previous", "deputy", "other", "backup", "junior",
            "temporary", "northern", "smallest", "annual", "external", "online", "personal", "spare"]  # fmt: skip
OWNED = ["wife", "father", "brother", "successor", "manager", "rival", "owner", "capital", "founder", "neighbour"]
SAME = [
    ("^What (?=[a-z]+ (is|was|did|does) )", "Which "), ("^Which ", "What "), ("^When ", "In what year "),
    ("^(In what|What) year ", "When "), ("^When ", "On what date "), ("^Why ", "For what reason "),
    ("^Who ", "Which person "), ("^Where ", "In which place "), ("^What is ", "What's "), ("^Who is ", "Who's "),
    ("^How do I ", "How can I "), ("^How do I ", "How to "), ("^How do I ", "I want to "), ("^Can I ", "May I "),
    ("^How do I ", "What's the way to "), ("^Can I ", "Is it possible to "), (" type of ", " kind of "),
    (r"^(\w+)(.+) in (\d{4})\?", lambda m: f"In {m[3]}, {m[1].lower()}{m[2]}?"),
    (r"the (\w+) of ([A-Z]\w+)(?=\?| [a-z])", r"\2's \1"), (r"([A-Z]\w+)'s (\w+)\?", r"the \2 of \1?"),
    (r"^What (?:is|was) the ([\w ]+) of ([\w ]+)\?", r"\2 \1"),
]  # fmt: skip
OTHER = [
    ("^When ", "Where "), ("^Where ", "When "), ("^When ", "Why "), ("^Why ", "When "), ("^Where ", "Why "),
    ("^How (?=d)", "When "), ("^(In what|What) year ", "Where "), ("^Why ", "Where "), ("^How many ", "Which "),
    (" to (?=[A-Z])", " from "), (" from ", " to "), (" with ", " without "), (" before ", " after "),
    (" after ", " before "), (" (is|was|are|were|can|has) (?=[a-z]+ed )", r" \1 not "), (" not ", " "),
    (r"^(Who|Which \w+|What \w+) (is|was|are|were|has|can) ", r"\1 \2 not "),
    (r"^(Wh\w+) (did|does|do) ", r"\1 \2n't "),
    (r"\b(turn|switch|log|sign)(\w*) (on|in)\b", lambda m: f"{m[1]}{m[2]} {'off' if m[3] == 'on' else 'out'}"),
]  # fmt: skip


class Editor:
    """`corpus` supplies other names and nouns."""

    def __init__(self, corpus: Sequence[str], random: Random) -> None:
        self._random = random
        self._names = [name for text in corpus for name in NAME.findall(text)]
        self._nouns = [noun for text in corpus for noun in re.findall(r"(?<=the )[a-z]{4,}", text) if _is_noun(noun)]
        self.synonyms: defaultdict[str, list[str]] = defaultdict(list)
        self.opposites: defaultdict[str, list[str]] = defaultdict(list)
        for line in (Path(__file__).parent / "words.txt").read_text(encoding="utf-8").splitlines():
            sides = [] if line.startswith("#") else [side.split() for side in line.split("|")]
            for side, word in ((own, word) for own in sides for word in own):
                self.synonyms[word] += [other for other in side if other != word]
                self.opposites[word] += [other for far in sides if far is not side for other in far[:3]]

    def reworded(self, text: str) -> str:
        edits = [self._rule(SAME)] * 4 + [self._swap(self.synonyms), self._misspelt, self._as_keywords]
        for _ in range(self._random.choice([1, 1, 2])):
            text = self._apply(edits, text)
        return self.retyped(text)

    def retyped(self, text: str) -> str:
        """As another person would type the same words."""
        chance, random = self._random.random(), self._random
        if chance < 0.08:
            return random.choice(OPENINGS) + text[0].lower() + text[1:]
        if chance < 0.12:
            return text.rstrip("?.") + random.choice(CLOSINGS)
        return text.lower().rstrip("?") if chance < 0.3 else text

    def changed(self, text: str) -> str | None:
        random = self._random
        edits = [
            *[self._rule(OTHER), self._swap(self.opposites), self._other_number, self._exchanged] * 2,
            self._replace(NAME, lambda _: random.choice(self._names)),
            self._replace(NAME, lambda name: f"{name}'s {random.choice(OWNED)}"),
            self._replace(NAME, lambda name: f"the {random.choice(OWNED)} of {name}"),
            self._replace(r"(?<=the )[a-z]{3,}", lambda word: f"{random.choice(LIMITING)} {word}"),
            self._replace(r"(?<=\b(?:he|my) )[a-z]{4,}", lambda word: f"{random.choice(self._nouns)} {word}"),
            self._replace(r"[a-z]{4,}", lambda word: random.choice(self._nouns) if _is_noun(word) else word),
        ]
        return None if (edited := self._apply(edits, text)) == text else edited

    def _apply(self, edits: list[Edit], text: str) -> str:
        return next((new for edit in self._random.sample(edits, len(edits)) if (new := edit(text)) != text), text)

    def _rule(self, rules: list) -> Edit:
        return lambda text: self._apply([lambda t, rule=rule: re.sub(*rule, t, count=1) for rule in rules], text)

    def _replace(self, pattern: str | re.Pattern[str], change: Edit) -> Edit:
        def edit(text: str) -> str:
            options = [(found, new) for found in re.finditer(pattern, text) if (new := change(found[0])) != found[0]]
            if not options:
                return text
            found, new = self._random.choice(options)
            return text[: found.start()] + new + text[found.end() :]

        return edit

    def _swap(self, related: dict[str, list[str]]) -> Edit:
        def change(word: str) -> str:
            if word in lexicon.FUNCTION_WORDS:
                return word
            for form, base in [("base", word), *lexicon.verb_forms(word).items()]:
                if related.get(base):
                    first, *rest = self._random.choice(related[base]).split("_")
                    return " ".join([lexicon.inflect(first, form), *rest])
            return word

        return self._replace(r"\b[a-z]{3,}\b", change)

    def _other_number(self, text: str) -> str:
        return self._replace(r"\d+", lambda n: str(abs(int(n) + self._random.choice([-10, -1, 1, 2, 7]))))(text)

    def _exchanged(self, text: str) -> str:
        """The first two names in each other's places, unless their order cannot matter."""
        if len(found := list(NAME.finditer(text))) < 2:
            return text
        one, other = found[:2]
        between = text[one.end() : other.start()]
        if not re.search(r"\w\w", between) or re.search(r"\b(and|or|of)\b", between):
            return text
        return text[: one.start()] + other[0] + between + one[0] + text[other.end() :]

    def _misspelt(self, text: str) -> str:
        def slip(word: str) -> str:
            at = self._random.randrange(1, len(word) - 1)
            return word[:at] + self._random.choice(["", word[at] * 2, word[at + 1] + word[at]]) + word[at + 1 :]

        return self._replace(r"\b[a-z]{6,}\b", slip)(text)

    def _as_keywords(self, text: str) -> str:
        return re.sub(r"(?i)\b(?:the|a|an|is|was|are|did|does|do|I|my|what)\b ", "", text).rstrip("?")


def _is_noun(word: str) -> bool:
    return lexicon.is_noun(word) and not lexicon.verb_forms(word) and not lexicon.is_adjective(word)
