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
    descend: Callable[[Any, Any, Any, Any, float], None]  # one step of Adagrad
    batch: int  # the facts in one step that keep it busy
    is_gpu: bool = False


@compiled(fastmath=True)
def _descend(table: np.ndarray, squares: np.ndarray, rows: np.ndarray, gradient: np.ndarray, rate: float) -> None:
    """Adagrad with one accumulator a row. `rows` may repeat."""
    size = table.shape[1]
    for i in range(len(rows)):
        total = np.float32(0)
        for j in range(size):
            total += gradient[i, j] * gradient[i, j]
        squares[rows[i]] += total / size
    for i in range(len(rows)):
        row, pace = table[rows[i]], np.float32(rate / np.sqrt(squares[rows[i]]))
        for j in range(size):
            row[j] -= pace * gradient[i, j]


def _descend_tensors(table: Any, squares: Any, rows: Any, gradient: Any, rate: float) -> None:
    squares.index_add_(0, rows, gradient.square().mean(1))
    table.index_add_(0, rows, gradient * squares[rows, None].rsqrt(), alpha=-rate)


def device_named(name: str) -> Device:
    """The name "cpu" means NumPy. Any other is PyTorch's: "cuda", "cuda:1", or "cpu:0" for its CPU tensors."""
    if name == "cpu":
        return Device(np, np.array, np.array, _descend, batch=BATCH)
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
        _descend_tensors,
        batch=BATCH if device.type == "cpu" else 2 * BATCH,
        is_gpu=device.type != "cpu",
    )
