"""English to the graph's entities, relations and queries.

A question goes through `syntax`, which finds its names and gives every reading of the rest, and `solving`, which tries
each on the graph. Both lean on `linking`, the indexes of one graph, and on `vocabulary`, which holds for any graph.
"""

from askback.qa.context import Choice, Context
from askback.qa.grammar.grounder import Grounder
from askback.qa.grammar.reading import Reading
from askback.qa.grammar.solving.kinds import may_be

__all__ = ["Choice", "Context", "Grounder", "Reading", "may_be"]
