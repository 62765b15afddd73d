"""One pass over the examples. Each step has a batch of parses and a batch of checked readings."""

import random
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from askback.qa import heads
from askback.qa.features import Sequence
from training.matcher.examples import NO_LABEL, Examples, Rivals
from training.matcher.network import Network

PARSES_A_STEP, WARM_UP = 12, 0.02
# By the start of a weight's name. A token has a dozen features, whose sum would swamp its word at the adapters' rate.
RATES = {"head": 1.2e-3, "features": 1.2e-4, "bert": 4.5e-4, "classifier": 5e-4}
REPORT_EVERY = 100


def fit(network: Network, examples: Examples, out: Path, device: str) -> None:
    rng, steps = examples.rng, len(examples.parses) // PARSES_A_STEP
    parses = _batches(examples.parses, steps, lambda one: len(one[0].sequence.tokens), rng)
    checks = _batches(examples.checks, steps, lambda one: len(one.readings[0].tokens), rng)
    groups = [
        {"params": [weight for name, weight in network.trained.items() if name.startswith(start)], "lr": rate}
        for start, rate in RATES.items()
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * steps), 1, 1.2 * (1 - step / steps))
    )
    start, totals = time.time(), defaultdict(float)
    for step, (parse_batches, check_batches) in enumerate(zip(parses, checks, strict=True), 1):
        for losses_of, batches in ((_parse_losses, parse_batches), (_check_losses, check_batches)):
            for batch in batches:
                losses = losses_of(network, batch, device)
                (sum(losses.values()) / len(batches)).backward()
                for name, loss in losses.items():
                    totals[name] += loss.item() / len(batches) / REPORT_EVERY
        torch.nn.utils.clip_grad_norm_(network.trained.values(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        if step % REPORT_EVERY == 0 or step == steps:
            print(
                f"{step}/{steps}, {time.time() - start:.0f} s:",
                *(f"{name} {loss:.2f}," for name, loss in totals.items()),
                flush=True,
            )
            totals.clear()
            network.save(out)


def _batches(
    examples: list[Any], steps: int, length: Callable[[Any], int], rng: random.Random
) -> list[list[list[Any]]]:
    """Two a step. Each holds examples of like length, to spare padding; two lengths mix the sources."""
    ordered = sorted(examples, key=lambda one: length(one) + 4 * rng.random())
    cuts = np.linspace(0, len(ordered), 2 * steps + 1).astype(int)
    batches = [ordered[start:end] for start, end in pairwise(cuts)]
    short, long = rng.sample(batches[:steps], steps), rng.sample(batches[steps:], steps)
    return [list(both) for both in zip(short, long, strict=True)]


def _padded(arrays: list[np.ndarray], device: str, fill: float = 0) -> torch.Tensor:
    whole = np.full(
        (len(arrays), *np.max([array.shape for array in arrays], axis=0).astype(int)), fill, arrays[0].dtype
    )
    for at, array in enumerate(arrays):
        whole[(at, *map(slice, array.shape))] = array
    return torch.from_numpy(whole).to(device)


def _states(network: Network, sequences: list[Sequence], device: str, *, first_only: bool = False) -> torch.Tensor:
    tokens, positions, marks = (
        _padded([getattr(one, name) for one in sequences], device) for name in ("tokens", "positions", "features")
    )
    return network.states(
        tokens, positions, _padded([one.owners for one in sequences], device, -2), marks.float(), first_only=first_only
    )


def _parse_losses(network: Network, batch: list[Any], device: str) -> dict[str, torch.Tensor]:
    inputs, labels = zip(*batch, strict=True)
    names = ("mention_tokens", "item_tokens", "asked", "mentions", "items", "pairs", "allowed")
    given = SimpleNamespace(**{name: _padded([getattr(one, name) for one in inputs], device) for name in names})
    logits = heads.logits(network.trained, _states(network, [one.sequence for one in inputs], device), given, torch)
    losses = {}
    for name, scores in logits.items():
        wanted = np.full(scores.shape[:-1], NO_LABEL)
        for at, label in ((at, one[name]) for at, one in enumerate(labels) if name in one):
            wanted[(at, *map(slice, label.shape))] = label
        wanted = torch.from_numpy(wanted).to(device)
        losses[name] = functional.cross_entropy(scores.flatten(0, -2), wanted.flatten(), reduction="sum") / len(batch)
        if name == "select":  # items also compete to be the one selected, which teaches more than each does alone
            odds = scores[..., 1:].logsumexp(-1) - scores[..., 0]
            share = odds.logsumexp(-1) - odds.masked_fill(wanted <= 0, heads.IMPOSSIBLE).logsumexp(-1)
            losses["rivalry"] = 0.5 * (share * (wanted > 0).any(-1)).sum() / len(batch)
    return losses


def _check_losses(network: Network, batch: list[Rivals], device: str) -> dict[str, torch.Tensor]:
    """A question's readings compete with each other and with "none", whose logit is 0. Each is also judged alone."""
    sequences = [reading for one in batch for reading in one.readings]
    logits = network.logit(_states(network, sequences, device, first_only=True))
    groups = pad_sequence(logits.split([len(one.readings) for one in batch]), True, heads.IMPOSSIBLE)
    right = torch.tensor([int(one.has_right) for one in batch], device=device)
    labels = [float(one.has_right and not at) for one in batch for at in range(len(one.readings))]
    return {
        "choice": 1.5 * functional.cross_entropy(functional.pad(groups, (1, 0)), right),
        "check": functional.binary_cross_entropy_with_logits(logits, torch.tensor(labels, device=device)),
    }
