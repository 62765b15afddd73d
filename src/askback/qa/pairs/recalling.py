from askback.qa.pairs.recall import Recall

__all__ = ["Recall"]
