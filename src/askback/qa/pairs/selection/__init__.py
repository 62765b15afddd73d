"""The selection module: any part of what a pair states can be asked for.

After section 3.4 of Osama and Abu-Elkheir, "Can Incremental Learning help with KG Completion?". Of a clause that has
every word of the question, the answer is the part that the question asks for and does not mention.
"""

from askback.qa.pairs.selection.selector import Part, Selector

__all__ = ["Part", "Selector"]
