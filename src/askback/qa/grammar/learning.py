"""Learns wording from pairs whose answers the graph already yields.

That an answer is reachable proves little: someone may have died where they were born. So a path is taken for a
question's meaning only if other pairs of the same template bear it out, or its relations' names are like the words.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from askback.english.lexicon import FUNCTION_WORDS
from askback.graph.adjacency import NEIGHBOUR
from askback.qa.grammar.linking import suggestions
from askback.qa.grammar.linking.remembered import meaning
from askback.qa.grammar.linking.scope import Scope
from askback.qa.grammar.questions import Reader, template_key
from askback.qa.grammar.solving import hops, paths
from askback.qa.grammar.solving.findings import Proof, follow, without
from askback.qa.grammar.syntax import logical_form, mentions
from askback.qa.grammar.syntax.mentions import Template
from askback.qa.grammar.syntax.requests import requests
from askback.qa.grammar.vocabulary import senses
from askback.qa.grammar.vocabulary.senses import QUALIFIERS, Phrase
from askback.search.name_index import loose
from askback.values import Triple

Path = tuple[int, ...]

TEMPLATES_TRIED = 2
MOST_NEIGHBOURS = 50
SEARCHED = 4  # examples of a template in which to look for its path
AGREEING = 0.7  # the share of a template's pairs that must bear its path out
BEYOND_DOUBT = 5  # pairs that overrule the thesaurus
MANY_ANSWERS = 3  # that so many all agree is no coincidence
SHORT = 8  # words in the template of a lone pair


@dataclass(frozen=True)
class Example:
    position: int
    template: Template
    answers: frozenset[int]

    @property
    def topic(self) -> int:
        return self.template.referents[0].ids[0]


def wordings(scope: Scope, pairs: Sequence[tuple[str, Sequence[str]]]) -> list[list[Triple] | None]:
    taught: list[list[Triple] | None] = [None] * len(pairs)
    by_template: defaultdict[str, list[Example]] = defaultdict(list)
    for position, (question, answers) in enumerate(pairs):
        ids = _entities(scope, answers)
        for template in _templates(scope, question, ids) if ids else ():
            if _is_answered(scope, template, ids):
                taught[position] = []
                break
            if len(template.referents) == 1 and len(template.referents[0].ids) == 1:
                by_template[template_key(template.words)].append(Example(position, template, ids))
    for key, examples in by_template.items():
        for example, entries in _lessons(scope, key, examples):
            if taught[example.position] is None:
                taught[example.position] = entries
    return taught


def _is_answered(scope: Scope, template: Template, answers: frozenset[int]) -> bool:
    attempt = Reader(scope).attempt(template)
    if attempt is None or attempt.doubt or not attempt.reading.sure or attempt.reading.mode != "list":
        return False
    things = attempt.reading.things
    return things is not None and not things.vague and answers <= things.proofs.keys()


def _entities(scope: Scope, answers: Sequence[str]) -> frozenset[int]:
    """Empty unless the graph knows every answer."""
    found = []
    for answer in answers:
        ids = scope.entities.called(scope.view, loose(answer))
        if len(ids) > 1:
            ids = [id for id in scope.view.graph.entities.named(answer) if id in ids]
        if len(ids) != 1:
            return frozenset()
        found += ids
    return frozenset(found)


def _templates(scope: Scope, question: str, answers: frozenset[int]) -> list[Template]:
    """The likeliest that have a name. In a vast graph, only those with a name right beside an answer."""
    if scope.is_vast:
        asked, beside = loose(question), scope.view.adjacency.of_node(min(answers))[:MOST_NEIGHBOURS] & NEIGHBOUR
        if not any(loose(scope.name(entity)) in asked for entity in beside.tolist()):
            return []
    templates = (template for template in mentions.templates(scope, question, guessing=False) if template.referents)
    return list(islice(templates, TEMPLATES_TRIED))


def _lessons(scope: Scope, key: str, examples: list[Example]) -> Iterator[tuple[Example, list[Triple]]]:
    """Each example that the template's path explains carries the entries, so that forgetting one leaves the rest."""
    if scope.is_vast and len(examples) == 1:
        return
    template = examples[0].template
    path, agreeing = _best_path(scope, examples)
    distinct = len({example.answers for example in agreeing})
    if len(agreeing) < AGREEING * len(examples) or (distinct < BEYOND_DOUBT and _agreement(scope, template, path) < 0):
        return
    first = agreeing[0]
    is_borne_out = distinct > 1 or _was_guessed_before(scope, key, path, first)
    if not is_borne_out and not _may_be_wording(scope, first, path):
        return
    sure = is_borne_out or len(first.answers) >= MANY_ANSWERS or _likeness(scope, template, path) >= suggestions.ALIKE
    if not sure and any(_is_plain(phrase) for chain in _chains(template, path) for phrase in chain):
        return  # "dentist" is likelier a relation of its own than another word for "manager"
    others = len(path) > 1 and all(example.answers == _ends(scope, example.topic, path)[1] for example in agreeing)
    taught = {"steps": scope.stored(path), "others": others, "sure": sure, "of": scope.key(first.topic)}
    entries = [(key, meaning(taught), "template"), *(_phrase_taught(scope, template, path) if is_borne_out else [])]
    yield from ((example, entries) for example in agreeing)


def _best_path(scope: Scope, examples: list[Example]) -> tuple[Path, list[Example]]:
    """The path that gives the answers of most examples, and those examples."""
    template, votes = examples[0].template, {}
    for path in dict.fromkeys(path for example in examples[:SEARCHED] for path in _paths(scope, example)):
        votes[path] = [example for example in examples if example.answers in _ends(scope, example.topic, path)]
    most = max(map(len, votes.values()), default=0)
    tied = [path for path in votes if len(votes[path]) == most]
    if len(tied) > 1:
        tied.sort(key=lambda path: (-_agreement(scope, template, path), len(path), -_likeness(scope, template, path)))
    return (tied[0], votes[tied[0]]) if tied else ((), [])


def _was_guessed_before(scope: Scope, key: str, path: Path, example: Example) -> bool:
    earlier = scope.remembered.get("template", key, scope.context)
    return bool(earlier) and tuple(scope.steps(earlier["steps"])) == path and earlier["of"] != scope.key(example.topic)


def _paths(scope: Scope, example: Example) -> Iterator[Path]:
    """Those that give exactly the answers."""
    answer = min(example.answers, key=scope.view.degree)
    for length in range(1, min(paths.LONGEST, len(example.template.words) // 2) + 1):
        found = {tuple(step for step, _ in path) for path in paths.of_length(scope.view, example.topic, answer, length)}
        exact = [path for path in sorted(found) if example.answers in _ends(scope, example.topic, path)]
        yield from exact


def _ends(scope: Scope, topic: int, path: Path) -> tuple[set[int], set[int]]:
    """Where a path leads, with and without coming back to its start on the way."""
    everything: dict[int, Proof] = {topic: ()}
    elsewhere = everything
    for step in path:
        everything = dict.fromkeys(follow(scope.view, everything, [step]), ())
        elsewhere = without(dict.fromkeys(follow(scope.view, elsewhere, [step]), ()), [topic])
    return set(everything), set(elsewhere)


def _chains(template: Template, path: Path) -> Iterator[list[Phrase]]:
    chains = (logical_form.chain(request.things) for request in requests(template.words) if request.mode == "list")
    return (chain for chain in chains if chain and len(chain) == len(path))


def _unmatched(scope: Scope, chain: list[Phrase], path: Path) -> list[tuple[Phrase, int]]:
    steps = zip(chain, path, strict=True)
    return [(phrase, step) for phrase, step in steps if all(m.step != step for m in hops.candidates(scope, phrase))]


def _agreement(scope: Scope, template: Template, path: Path) -> int:
    """How many of the path's steps the words name, or -1 if they are known to mean something else."""
    scores = []
    for chain in _chains(template, path):
        unmatched = _unmatched(scope, chain, path)
        differs = any(_means_otherwise(scope, phrase, step) for phrase, step in unmatched)
        scores.append(-1 if differs else len(path) - len(unmatched))
    return -1 if -1 in scores and not any(score > 0 for score in scores) else max(scores, default=0)


def _may_be_wording(scope: Scope, example: Example, path: Path) -> bool:
    """Whether a pair that no other bears out says no more than its path can."""
    words = example.template.words
    if any(word in QUALIFIERS or word[0].isdigit() for word in words):
        return False
    is_simple = len(path) == 1 and len(senses.without_articles(words)) <= SHORT
    has_other_facts = all(scope.view.graph.counts[step // 2] > 1 for step in path)
    return has_other_facts and (is_simple or len(example.answers) >= MANY_ANSWERS)


def _means_otherwise(scope: Scope, phrase: Phrase, step: int) -> bool:
    return bool(hops.candidates(scope, phrase)) or suggestions.differs(scope, phrase, step)


def _is_plain(phrase: Phrase) -> bool:
    """One word with its usual grammar, and no idiom: "dentist", "got married in"."""
    return re.fullmatch(r"(?:'s )?(?!be )\S+(?: (?:in|at|on|to|with|for))?", phrase.sense) is not None


def _likeness(scope: Scope, template: Template, path: Path) -> float:
    words = " ".join(word for word in template.words if word not in FUNCTION_WORDS and word not in ("X0", "'s"))
    return min(suggestions.resemblance(scope, words, step // 2) for step in path) if words else 0.0


def _phrase_taught(scope: Scope, template: Template, path: Path) -> list[Triple]:
    """The one phrase of the template that was not known, which then serves in other questions too."""
    entries = []
    for unmatched in (_unmatched(scope, chain, path) for chain in _chains(template, path)):
        for phrase, step in unmatched if len(unmatched) == 1 else ():
            if not hops.candidates(scope, phrase) and not FUNCTION_WORDS.issuperset(phrase.sense.split()):
                entries.append((phrase.sense, meaning(scope.stored([step ^ phrase.backward])), "asking"))
    return sorted(entries, key=lambda entry: len(entry[0]))[:1]
