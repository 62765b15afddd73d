"""Answers by quoting the stored words that seem to answer, where no fact does."""

from askback.qa.quoting.answers import quote

__all__ = ["quote"]
