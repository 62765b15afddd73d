"""Inference by keys and names: probabilities, their evidence in English, training and evaluation."""

from askback.inference.evaluation import Evaluation, Ranks
from askback.inference.inference import Inference
from askback.inference.training import TrainingSummary

__all__ = ["Evaluation", "Inference", "Ranks", "TrainingSummary"]
