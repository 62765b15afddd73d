"""Fits the adapter for a given time. Each step has some batches of parses, and some of checked readings."""

import random
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice
from types import SimpleNamespace

import torch
from torch import Tensor
from torch.nn import functional

from askback.qa import heads
from training.matcher.batches import GIVEN, LABEL, Batch, Batches
from training.matcher.examples import NO_LABEL
from training.matcher.network import Network

BATCHES_A_STEP = 2  # of each kind. A batch has one source
WARM_UP = 0.03  # of the time
# By the start of a weight's name. A token has a dozen features, whose sum would swamp its word at the adapters' rate.
RATES = {"head": 1.5e-3, "features": 1.5e-4, "bert": 6e-4, "classifier": 5e-4}
DECAY = 0.05
OF_A_WORD = 0.4  # the weight of its loss
REPORTS = 12


def fit(network: Network, batches: Batches, seconds: float, rng: random.Random) -> None:
    """`batches` may grow meanwhile."""
    groups = [
        {"params": [weight for name, weight in network.trained.items() if name.startswith(start)]} for start in RATES
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=DECAY, fused=True)
    kinds = {_parse_losses: _epochs(batches.parses, rng), _check_losses: _epochs(batches.checks, rng)}
    start, reported, seen = time.monotonic(), 0, defaultdict(list)
    for step in count(1):
        spent = (time.monotonic() - start) / seconds
        if int(spent * REPORTS) > reported:
            means = (f"{name} {torch.stack(some).mean():.2f}" for name, some in sorted(seen.items()))
            print(f"{spent:.0%}, step {step}, {len(batches.parses)} batches:", ", ".join(means), flush=True)
            reported, seen = int(spent * REPORTS), defaultdict(list)
        if spent >= 1:
            return
        for group, rate in zip(optimiser.param_groups, RATES.values(), strict=True):
            group["lr"] = rate * min(spent / WARM_UP, 1, 1.2 * (1 - spent))
        for losses_of, some in kinds.items():
            for batch in islice(some, BATCHES_A_STEP):
                losses = losses_of(network, {name: network.tensor(array) for name, array in batch.items()})
                (sum(losses.values()) / BATCHES_A_STEP).backward()
                for name, loss in losses.items():
                    seen[name].append(loss.detach())
        torch.nn.utils.clip_grad_norm_(network.trained.values(), 2.0)
        optimiser.step()
        optimiser.zero_grad()


def _epochs(batches: list[Batch], rng: random.Random) -> Iterator[Batch]:
    while True:
        some = batches.copy()
        yield from rng.sample(some, len(some))


def _parse_losses(network: Network, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    given, size = SimpleNamespace(**{name: batch[name] for name in GIVEN}), len(batch["tokens"])
    losses = {}
    for name, scores in heads.logits(network.trained, network.states(batch), given, torch).items():
        if (wanted := batch.get(LABEL + name)) is None:
            continue
        if wanted.ndim > 1:  # the widest example may have no labels
            wanted = functional.pad(wanted, (0, scores.shape[1] - wanted.shape[1]), value=NO_LABEL)
        losses[name] = functional.cross_entropy(scores.flatten(0, -2), wanted.flatten(), reduction="sum") / size
        if name == "select":  # items also compete to be the one selected, which teaches more than each does alone
            odds = scores[..., 1:].logsumexp(-1) - scores[..., 0]
            share = odds.logsumexp(-1) - odds.masked_fill(wanted <= 0, heads.IMPOSSIBLE).logsumexp(-1)
            losses["rivalry"] = 0.5 * (share * (wanted > 0).any(-1)).sum() / size
    return losses


def _check_losses(network: Network, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """A question's readings compete with each other and with "none", whose logit is 0. Each is also judged alone."""
    is_rival, has_right = batch["is rival"], batch["has right"]
    states = network.states(batch, asked_only=True)
    logits = network.logit(states)
    groups = torch.full_like(is_rival, heads.IMPOSSIBLE, dtype=logits.dtype).masked_scatter(is_rival, logits)
    labels = functional.pad(has_right[:, None], (0, is_rival.shape[1] - 1)).float()
    return {
        "choice": 1.5 * functional.cross_entropy(functional.pad(groups, (1, 0)), has_right.long()),
        "check": functional.binary_cross_entropy_with_logits(groups, labels, reduction="sum") / len(logits),
        "unread": _word_loss(network, states, batch, labels[is_rival] > 0) / len(has_right),
    }


def _word_loss(network: Network, states: Tensor, batch: dict[str, Tensor], is_right: Tensor) -> Tensor:
    """A right reading accounts for every word. Of a wrong one, that is learnt only where some words are marked."""
    unread, is_asked = (one[:, : states.shape[1]] for one in (batch["unread"], batch["owners"] == -1))
    kept = is_asked & (is_right | unread.any(-1))[:, None]
    logits = heads.unread(network.trained, states[kept])
    return OF_A_WORD * functional.binary_cross_entropy_with_logits(logits, unread[kept].float(), reduction="sum")
