"""The parameters. The paper states only the epochs; docs/papers/incremental-kg.md gives the origin of each."""

from dataclasses import dataclass
from math import inf
from typing import ClassVar

from askback.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Settings:
    name: ClassVar[str]

    dimensions: int = 200  # k, in real numbers
    margin: float = 4.0  # gamma
    negatives: int = 25  # corrupted triples for each fact, in each epoch
    epochs: int = 500
    teaching_epochs: int = 20  # for Algorithm 1's last line
    batch: int = 8192
    learning_rate: float = 2.0

    def __post_init__(self) -> None:
        for field in ("dimensions", "negatives", "epochs", "teaching_epochs", "batch"):
            if not isinstance(value := getattr(self, field), int) or value < 1:
                raise InputError(f"{field} must be a whole number, at least 1, not {value!r:.40}.")
        for field in ("margin", "learning_rate"):
            if not isinstance(value := getattr(self, field), int | float) or not 0 < value < inf:
                raise InputError(f"{field} must be a number above 0, not {value!r:.40}.")


@dataclass(frozen=True, kw_only=True)
class TransE(Settings):
    name = "transe"


@dataclass(frozen=True, kw_only=True)
class ComplEx(Settings):
    name = "complex"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.dimensions % 2:
            raise InputError(f"ComplEx needs an even number of dimensions, not {self.dimensions}: half are imaginary.")


MODELS = {model.name: model for model in (TransE, ComplEx)}
