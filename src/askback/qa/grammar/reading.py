"""What a question was taken to mean."""

from dataclasses import dataclass, field

from askback.qa.grammar.solving.findings import Finding
from askback.values import Pattern


@dataclass(frozen=True)
class Reading:
    """`pattern` is set when the question is one triple with at most one blank, or asks about one entity.

    It holds keys, or the user's own words for what the graph lacks. Any other reading is for `Grounder.lookup`, and
    like a view it is good until the next write.
    """

    pattern: Pattern | None
    mentions: dict[str, str] = field(default_factory=dict)  # each entity as typed, and its key
    negated: bool = False
    mode: str = "list"
    things: Finding | None = None
    subject: Finding | None = None
    sure: bool = True  # False if its wording was learned from one pair alone
