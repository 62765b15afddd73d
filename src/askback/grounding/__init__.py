"""English to the graph's entities, relations and queries."""

from askback.grounding.context import Choice, Context
from askback.grounding.grounder import Grounder
from askback.grounding.kinds import may_be
from askback.grounding.reading import Reading

__all__ = ["Choice", "Context", "Grounder", "Reading", "may_be"]
