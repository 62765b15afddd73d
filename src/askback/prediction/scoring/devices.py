"""Where the trainer's arrays live. NumPy and PyTorch spell almost everything alike; a device holds the rest."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from askback.compiling import compiled
from askback.errors import InputError, ModelError

BATCH = 1024


class Device(NamedTuple):
    xp: Any  # the array module
    put: Callable[[np.ndarray], Any]
    fetch: Callable[[Any], np.ndarray]
    add_rows: Callable[[Any, Any, Any], object]  # table[rows] += values, where rows may repeat
    batch: int  # the facts in one step that keep it busy


@compiled(fastmath=True)
def _add_rows(table: np.ndarray, rows: np.ndarray, values: np.ndarray) -> None:
    for i in range(len(rows)):
        for j in range(table.shape[1]):
            table[rows[i], j] += values[i, j]


def device_named(name: str) -> Device:
    """The name "cpu" means NumPy. Any other is PyTorch's: "cuda", "cuda:1", or "cpu:0" for its CPU tensors."""
    if name == "cpu":
        return Device(np, np.array, np.array, _add_rows, batch=BATCH)
    try:
        import torch
    except ImportError:
        raise ModelError(f"Training on {name!r} needs PyTorch. Install askback with the `torch` extra.") from None
    try:
        device = torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, TypeError) as error:
        raise InputError(f"The device {name!r} cannot be used ({str(error).splitlines()[0]}). Try 'cpu'.") from None
    return Device(
        torch,
        lambda array: torch.tensor(array, device=device),
        lambda tensor: tensor.cpu().numpy().copy(),
        lambda table, rows, values: table.index_add_(0, rows, values),
        batch=BATCH if device.type == "cpu" else 4 * BATCH,
    )
