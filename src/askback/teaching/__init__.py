"""Prose and question-answer pairs into the ledger, and answers from them."""

from askback.teaching.lessons import Lesson
from askback.teaching.recalling import Recall
from askback.teaching.teacher import Teacher
from askback.teaching.telling import Told

__all__ = ["Lesson", "Recall", "Teacher", "Told"]
