"""The things that a shape stands for in the graph, each with the facts that show it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from askback.graph import Ids, View
from askback.qa.context import Choice

Proof = tuple[Ids, ...]


@dataclass(frozen=True)
class Finding:
    proofs: dict[int, Proof]  # best first
    misfits: int = 0  # how many phrases were put to things that they do not suit
    doubt: Choice | None = None
    vague: bool = False  # the facts say less than the words: "son" was asked for, and these are children
    name: str | None = None  # for a mention: its key, or its words if it is new
    source: "Finding | None" = None  # what the last phrase led from,
    steps: tuple[int, ...] = ()  # and by which steps, likeliest first
    whole: bool = False  # it is all that the first of those steps gives, and no more
    refuted: dict[int, Proof] | None = None  # things that the facts show not to belong
    measured: int = 0  # for the most or the least, how many things were compared

    def narrowed(self, proofs: dict[int, Proof]) -> "Finding":
        return replace(self, proofs=proofs, whole=self.whole and proofs.keys() == self.proofs.keys())

    def keeping(self, wanted: Callable[[int], bool]) -> "Finding":
        return self.narrowed({entity: proof for entity, proof in self.proofs.items() if wanted(entity)})


def joined(proofs: dict[int, Proof], *parts: Finding) -> Finding:
    doubts = (part.doubt for part in parts if part.doubt)
    return Finding(proofs, sum(part.misfits for part in parts), next(doubts, None), any(part.vague for part in parts))


def fact_of(source: int, step: int, target: int) -> Ids:
    return (target, step // 2, source) if step % 2 else (source, step // 2, target)


def follow(view: View, sources: dict[int, Proof], steps: Iterable[int]) -> dict[int, Proof]:
    found: dict[int, Proof] = {}
    adjacency = view.adjacency
    for source, proof in sources.items():
        for step in steps:
            for target in adjacency.neighbours(source, step).tolist():
                if target not in found:
                    found[target] = (*proof, fact_of(source, step, target))
    return found


def starts_of(view: View, step: int) -> Iterator[tuple[int, int, Ids]]:
    """Each fact of a step, after the entities that it leads from and to."""
    for subject, relation, object in view.match(None, step // 2, None).tolist():
        ends = (object, subject) if step % 2 else (subject, object)
        yield *ends, (subject, relation, object)


def without(proofs: dict[int, Proof], entities: Iterable[int]) -> dict[int, Proof]:
    unwanted = set(entities)
    return {entity: proof for entity, proof in proofs.items() if entity not in unwanted}
