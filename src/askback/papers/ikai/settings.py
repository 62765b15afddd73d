"""The paper's parameters, with the values of its appendix C."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Settings:
    enough_paths: int = 3  # delta_p
    longest_path: int = 7  # eta_p
    walks: int = 20  # eta_w
    low_similarity: float = 0.07  # l
    high_similarity: float = 0.2  # h
    poorly_learned: float = 0.25  # rho
    guesses_blindly: bool = False  # the variant BG
    learns_past_tasks: bool = True  # False is the variant "w/o PTL"

    dimensions: int = 300
    dropout: float = 0.2
    learning_rate: float = 5e-4
    batch: int = 32
    sample: int = 500  # examples of each label in one training
    epochs_if_learned: int = 2
    epochs_if_new: int = 3

    # The paper leaves these open.
    initial_epochs: int = 10
    clue_chance: float = 0.5  # that a poorly learned relation is asked about
    seed: int = 0
    device: str = "cpu"


VARIANTS = {
    "ikai": Settings(),
    "ikai-bg": Settings(guesses_blindly=True),
    "ikai-no-ptl": Settings(learns_past_tasks=False),
}
