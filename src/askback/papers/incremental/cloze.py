"""The extractor that the paper compares its own against, after Swamy, Romanou and Jaggi (2021).

A question becomes a statement with a gap, a masked language model fills the gap, and facts are read off the result.
They are the model's guesses, so nothing here writes to a knowledge base.
"""

import os
from collections.abc import Iterable
from typing import Any

from askback import progress
from askback.english import parsing
from askback.english.declaratives import statements_of
from askback.english.facts import facts_of
from askback.errors import ModelError
from askback.prediction.scoring.devices import device_named
from askback.values import Fact

ROBERTA = "FacebookAI/roberta-base"
GAP = "MASKEDANSWER"  # the parser takes it for a name
BATCH = 32


class ClozeExtractor:
    """`model` is a masked language model: its name on huggingface.co, or a folder."""

    def __init__(self, model: str | os.PathLike[str] = ROBERTA, *, device: str = "cpu") -> None:
        try:
            import torch  # noqa: F401  (transformers imports without it, and fails later)
            from transformers import AutoModelForMaskedLM, AutoTokenizer
        except ModuleNotFoundError as error:
            raise ModelError(
                "The cloze extractor needs transformers. Install askback with the `cloze` extra."
            ) from error
        device_named(device)
        try:
            self._tokenizer: Any = AutoTokenizer.from_pretrained(model)
            self._model: Any = AutoModelForMaskedLM.from_pretrained(model, use_safetensors=True)
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise ModelError(f"{model} cannot be loaded as a masked language model ({cause}).") from error
        self._model.to(device).requires_grad_(False)

    def extract(self, questions: Iterable[str]) -> list[Fact]:
        """The distinct facts of the filled sentences."""
        return facts_in(filter(None, self.fill(questions)))

    def fill(self, questions: Iterable[str]) -> list[str | None]:
        """Each question as a statement, with the model's likeliest token for an answer. None if it has no one gap."""
        clozes = [statement.text for statement in statements_of((question, GAP) for question in questions)]
        order = sorted(range(len(clozes)), key=lambda place: len(clozes[place]))  # so that batches need little padding
        filled: dict[int, str] = {}
        for start in range(0, len(order), BATCH):
            places = order[start : start + BATCH]
            for row, word in self._guesses([clozes[place] for place in places]).items():
                filled[places[row]] = clozes[places[row]].replace(GAP, word)
            progress.report("Filling gaps", (start + len(places)) / len(order))
        return [filled.get(place) for place in range(len(clozes))]

    def _guesses(self, clozes: list[str]) -> dict[int, str]:
        tokenizer = self._tokenizer
        masked = [cloze.replace(GAP, tokenizer.mask_token) for cloze in clozes]
        inputs = tokenizer(masked, padding=True, truncation=True, return_tensors="pt").to(self._model.device)
        gaps = inputs["input_ids"] == tokenizer.mask_token_id
        gaps &= gaps.sum(1, keepdim=True) == 1
        logits = self._model(**inputs).logits[gaps]
        logits[:, tokenizer.all_special_ids] = -float("inf")
        words = (tokenizer.decode([token]).strip() for token in logits.argmax(1).tolist())
        return dict(zip(gaps.nonzero()[:, 0].tolist(), words, strict=True))


def facts_in(texts: Iterable[str]) -> list[Fact]:
    """The distinct facts that some texts assert."""
    clauses = (clause for text in parsing.parse_many(list(texts)) for sentence in text for clause in sentence.clauses)
    patterns = (
        fact for clause in clauses if clause.holds and clause.modality == "asserted" for fact in facts_of(clause)
    )
    return list(dict.fromkeys(Fact(s, r, o) for s, r, o in patterns if s and r and o))
