"""Answers from taught question-answer pairs and the clauses that they state."""
