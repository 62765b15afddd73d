"""One relation's facts as they are now, with the rules with constants that they show."""

from functools import cached_property

import numpy as np

from askback.graph import View
from askback.prediction.scoring.dependencies import NO_ANSWER, chance_of_agreeing, survey
from askback.prediction.scoring.edges import spans
from askback.prediction.scoring.neighbours import common_share
from askback.prediction.scoring.profiles import Profile, all_pairs, profile_of


class Regularities:
    def __init__(self, view: View, relation: int) -> None:
        self.adjacency, self.relation, self.step = view.adjacency, relation, 2 * relation
        self.pairs = all_pairs(self.adjacency, self.step)
        self.sources = np.unique(self.pairs[:, 0])
        steps = 2 * len(view.graph.relations)
        self.dependencies, self.constants = survey(self.adjacency, self.step, steps, chance_of_agreeing(self.pairs))
        answers = self.constants.answers
        holders = spans(self.adjacency, answers.clip(0), self.step ^ 1)[1] * (answers != NO_ANSWER)
        self.common = common_share(holders, len(self.sources))  # of each rule's answer

    @cached_property
    def profile(self) -> Profile:
        return profile_of(self.adjacency, self.pairs)

    def surprise(self, *, without: int = 0) -> np.ndarray:
        """How likely an exception to each rule is, as a share of how likely it would be if there were no rule."""
        return (1 - self.constants.merits(self.dependencies, self.common, without=without)) / (1 - self.common)
