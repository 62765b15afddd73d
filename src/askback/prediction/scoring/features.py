"""The names of what the networks see of each candidate, in the order of their columns."""


def _each(prefix: str, *names: str) -> tuple[str, ...]:
    return tuple(f"{prefix}: {name}" for name in names)


_OF_EMBEDDING = "share of all", "share of the unknown", "gap to the best", "points back", "root of share", "rank"
_FIELDS = "name to name", "name to text", "text to name", "text to text"

BLOCKS = {
    # On a logarithmic scale, which spreads small shares out.
    "shares": (
        *_each("path", "best", "second", "third", "sum", "count", "sum by mass", "best long"),
        *_each("vote", "best", "second", "sum", "nearest"),
        *_each("fit", "mean", "least"),
        *_each("path", "share of the best", "share of all"),
        *_each("vote", "share of the best", "share of all"),
        "share of the facts",
    ),
    "counts": ("holders", "degree", "edges to the source"),
    "linear": (*_each("linear", "best path", "second path", "best vote"), "has no holder", "is the source"),
    "best path": _each("best path", "length", "directness"),
    "circumstances": (
        *_each("query", "known", "degree", "facts", "per source", "per answer", "best path", "best vote"),
        *_each("query", "has an answer", "novelty", "peers that have one"),
    ),
    "words": (*_each("cosine", *_FIELDS), *_each("cosine of the best", *_FIELDS), "votes by words", "has words"),
    "embeddings": (
        *_each("TransE", *_OF_EMBEDDING),
        *_each("ComplEx", *_OF_EMBEDDING),
        *("is embedded", "source is folded in", "is folded in", "has embeddings"),
    ),
    "merit": _each("merit", "share of the best", "recall", "best"),
    "earned": _each("earned", "by a path", "by a trait", "by being common"),
}
NAMES = tuple(name for block in BLOCKS.values() for name in block)
FEATURES = len(NAMES)
AT = {name: slice(NAMES.index(block[0]), NAMES.index(block[-1]) + 1) for name, block in BLOCKS.items()}

# Those that say how well paths reach a candidate.
PATH_STRENGTH = [NAMES.index(name) for name in ("path: best", "path: sum", "linear: best path", *BLOCKS["merit"][:2])]
