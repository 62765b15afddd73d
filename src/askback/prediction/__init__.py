"""Inference by keys and names: probabilities, their evidence in English, training and evaluation."""

from askback.prediction.evaluation import Evaluation, Ranks
from askback.prediction.inference import Inference
from askback.prediction.training import TrainingSummary

__all__ = ["Evaluation", "Inference", "Ranks", "TrainingSummary"]
