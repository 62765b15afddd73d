"""Rules and counts in English."""

from askback.english import generation, lexicon
from askback.english.relations import Nominal, wording
from askback.graph import Graph
from askback.prediction.scoring.applicability import Absence
from askback.prediction.scoring.dependencies import NO_ANSWER
from askback.prediction.scoring.horn_rules import HornRule
from askback.prediction.scoring.paths import is_by_trait

VARIABLES = "XYZVWU"


def rule_text(graph: Graph, rule: HornRule, type: str | None, *, seldom: bool) -> str:
    """`type` is the table or class that its cases share. `seldom` says that most who fit it lack the relation."""
    step, name = 2 * rule.relation, graph.entities.name
    noun, column = _noun(graph, step, rule.answer), _noun(graph, rule.path[0], rule.value) if rule.path else None
    things = _plural(type) if type else "those"
    if rule.answer is None:
        if noun and column and is_by_trait(rule.padded, step)[0]:
            return sentence(f"{things} with the same {column} have the same {noun}")
        hops = [clause(graph, VARIABLES[at], taken, VARIABLES[at + 1]) for at, taken in enumerate(rule.path)]
        hops += [_takes(graph, "X", step)] * seldom
        return f"If {chain(hops)}, then {clause(graph, 'X', step, VARIABLES[len(rule.path)])}."
    has = f"have no {noun}" if rule.answer == NO_ANSWER else f"have the {noun} {name(rule.answer)}"
    if rule.value is None:
        if noun:
            return sentence(f"{things} with any {noun} {has}")
        return generation.ended(f"If {_takes(graph, 'X', step)}, then {clause(graph, 'X', step, name(rule.answer))}")
    if noun and column:
        return sentence(f"{things} whose {column} is {name(rule.value)} {has}")
    then = clause(graph, "X", step, "nothing" if rule.answer == NO_ANSWER else name(rule.answer))
    then = f"X has no {noun}" if noun and rule.answer == NO_ANSWER else then
    return generation.ended(f"If {clause(graph, 'X', rule.path[0], name(rule.value))}, then {then}")


def clause(graph: Graph, here: str, step: int, there: str) -> str:
    subject, object = (there, here) if step & 1 else (here, there)
    return generation.state(subject, graph.relations.name(step >> 1), object)


def absence_text(graph: Graph, step: int, absence: Absence) -> str:
    if absence.type:
        peers = f"the {absence.peers:,} {_plural(absence.type)}"
    elif absence.trait is None and absence.column is not None:
        relation = generation.words(graph.relations.name(absence.column >> 1))
        peers = (
            f'the {absence.peers:,} others {"named under" if absence.column & 1 else "with a fact about"} "{relation}"'
        )
    else:
        peers = f"the {absence.peers:,} others like that"
    few = ["none", "only one", "almost none" if 10 * absence.takers < absence.peers else "a minority"][
        min(absence.takers, 2)
    ]
    if not step & 1:
        return f"Of {peers}, {_takes(graph, few, step)}."
    if noun := _noun(graph, step ^ 1):
        return f"Of {peers}, {few} is the {noun} of anything."
    return sentence(clause(graph, "hardly anything" if absence.takers else "nothing", step ^ 1, f"any of {peers}"))


def record(hits: int, cases: int) -> str:
    return "That held in the one case that there is." if cases == 1 else f"That held in {hits:,} of {cases:,} cases."


def chain(clauses: list[str]) -> str:
    return ", and ".join(clauses) if len(clauses) == 2 else generation.join(clauses)


def sentence(clause: str) -> str:
    return generation.capitalise(clause) + "."


def _takes(graph: Graph, who: str, step: int) -> str:
    """That a subject has a relation at all: "X has any platform", "X was born in anything"."""
    noun = _noun(graph, step)
    return f"{who} has any {noun}" if noun else clause(graph, who, step, "anything")


def _noun(graph: Graph, step: int, value: int | None = None) -> str | None:
    """A link is shown as the row that it picks, so with a `value` that has facts, "manager id" is "manager"."""
    form = wording(graph.relations.name(step >> 1))
    if not isinstance(form, Nominal) or step & 1:
        return None
    is_link = value is not None and value != NO_ANSWER and (graph.adjacency.of_node(value) >> 32 & 1 == 0).any()
    return form.noun[:-3] if is_link and form.noun.lower().endswith(" id") else form.noun


def _plural(type: str) -> str:
    *first, last = generation.words(type).split()
    noun = lexicon.singular(last)
    return " ".join([*first, lexicon.plural(noun) if lexicon.is_countable(noun) else last])
