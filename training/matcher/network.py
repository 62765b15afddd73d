"""The cross-encoder in PyTorch, with low-rank adapters (LoRA; Hu et al. 2021) on every linear layer."""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from askback.english.cross_encoder import HEADS, LAYERS, SEGMENTS, WIDTH
from askback.qa import features, heads
from training.matcher.batches import PADDING

RANK, SCALE = 32, 2.0
DROPOUT = {"cpu": 0.0, "cuda": 0.1}  # a CPU sees each example too seldom to learn it by heart
TEMPER = 0.4  # the published logits reach 10, and would swamp the first steps


class Network:
    """`trained` holds all that the adapter stores, under the names that `CrossEncoder` and `heads` look for."""

    def __init__(self, folder: Path, device: str) -> None:
        self._base, self._device = load_file(folder / "model.safetensors", device), device
        # Products of matrices are five times as fast in bfloat16, where the processor has it.
        is_quick = device == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16")
        self._factors = torch.bfloat16 if is_quick else torch.float32
        trained = {"features": torch.zeros(len(features.TOKEN), WIDTH)}
        for name, weight in self._base.items():
            if weight.ndim == 2 and _is_linear(name):
                trained[f"{name}.up"] = torch.zeros(weight.shape[0], RANK)
                trained[f"{name}.down"] = torch.randn(RANK, weight.shape[1]) / weight.shape[1] ** 0.5
            elif name.startswith("classifier"):
                trained[name] = (TEMPER - 1) * weight.cpu()
            elif "LayerNorm" in name:
                trained[name] = torch.zeros(weight.shape)
        self._base |= {name: weight.to(self._factors) for name, weight in self._base.items() if _is_linear(name)}
        for name, (inputs, outputs) in heads.SHAPES.items():
            trained[f"head.{name}"] = (
                torch.randn(inputs, outputs) * (0.2 if name.endswith(("out", "product")) else 0.7) / inputs**0.5
            )
            trained[f"head.{name}.bias"] = torch.zeros(outputs)
        self.trained = {name: nn.Parameter(weight.to(device)) for name, weight in trained.items()}

    def tensor(self, array: np.ndarray) -> Tensor:
        tensor = torch.from_numpy(array).to(self._device, non_blocking=True)
        return tensor.float() if tensor.is_floating_point() else tensor

    def states(self, batch: dict[str, Tensor], *, asked_only: bool = False) -> Tensor:
        """As `CrossEncoder.states`, for a batch. It may leave out all but the questions' tokens."""
        base = self._base
        owners = batch["owners"]
        places = (owners != PADDING).nonzero(as_tuple=True)  # only attention needs the padding, a quarter of a batch
        x = (
            base["bert.embeddings.word_embeddings.weight"][batch["tokens"][places]]
            + base["bert.embeddings.position_embeddings.weight"][batch["positions"][places]]
            + base[SEGMENTS][(owners[places] >= 0).long()]
        )
        x = self._norm(x + batch["features"][places] @ self.trained["features"], "bert.embeddings")
        looking, seen = owners[:, None, :, None], owners[:, None, None, :]
        visible = ((looking == seen) | (looking < 0) | (seen < 0)) & (seen != PADDING)
        bias = (heads.IMPOSSIBLE * ~visible).to(self._factors)

        def padded(rows: Tensor) -> Tensor:
            return rows.new_zeros(len(owners), bias.shape[2], WIDTH).index_put_(places, rows)

        def by_head(rows: Tensor, name: str) -> Tensor:
            return padded(self._linear(rows, name)).unflatten(-1, (HEADS, -1)).transpose(1, 2)

        for number in range(LAYERS):
            layer, factor = f"bert.encoder.layer.{number}", x.to(self._factors)
            key, value = (by_head(factor, f"{layer}.attention.self.{part}") for part in ("key", "value"))
            if asked_only and number == LAYERS - 1:
                is_asked = owners[places] < 0
                places = places[0][is_asked], places[1][is_asked]
                x, factor, bias = x[is_asked], factor[is_asked], bias[:, :, : int(places[1].max()) + 1]
            query = by_head(factor, f"{layer}.attention.self.query") * (WIDTH // HEADS) ** -0.5
            # PyTorch's fused attention is several times slower than this, on a CPU in bfloat16.
            attended = (query @ key.transpose(2, 3) + bias).softmax(-1) @ value
            x = self._residual(x, attended.transpose(1, 2)[places].flatten(1), f"{layer}.attention.output")
            x = self._residual(x, functional.gelu(self._linear(x, f"{layer}.intermediate.dense")), f"{layer}.output")
        return padded(x)

    def logit(self, states: Tensor) -> Tensor:
        pooled = torch.tanh(self._linear(states[:, 0], "bert.pooler.dense").float())
        return functional.linear(pooled, self._whole("classifier.weight"), self._whole("classifier.bias"))[:, 0]

    def resume(self, path: Path) -> None:
        """From a saved adapter, whose rank may be lower."""
        with np.load(path) as arrays, torch.no_grad():
            for name, array in arrays.items():
                saved = torch.from_numpy(array).float() / (SCALE if name.endswith(".up") else 1)
                self.trained[name][tuple(map(slice, saved.shape))] = saved

    def average_with(self, path: Path, share: float) -> None:
        """Move the encoder part of the way back to a saved adapter, to keep what that knew."""
        own = {name: weight.detach().clone() for name, weight in self.trained.items()}
        self.resume(path)
        with torch.no_grad():
            for name, weight in self.trained.items():
                weight.lerp_(own[name], 1 - share if name.startswith(("bert", "classifier")) else 1)

    def save(self, path: Path) -> None:
        arrays = {
            name: (SCALE if name.endswith(".up") else 1) * weight.detach().cpu().numpy()
            for name, weight in self.trained.items()
        }
        np.savez_compressed(path, **{name: array.astype(np.float16) for name, array in arrays.items()})

    def _whole(self, name: str) -> Tensor:
        return self._base[name] + self.trained[name]

    def _residual(self, x: Tensor, inner: Tensor, name: str) -> Tensor:
        return self._norm(x + functional.dropout(self._linear(inner, f"{name}.dense"), DROPOUT[self._device]), name)

    def _norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = (self._whole(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return functional.layer_norm(x, [WIDTH], weight, bias, 1e-12)

    def _linear(self, x: Tensor, name: str) -> Tensor:
        up, down = self.trained[f"{name}.weight.up"], self.trained[f"{name}.weight.down"]
        x, up, down = (one.to(self._factors) for one in (x, SCALE * up, down))
        return _LowRankLinear.apply(x, self._base[f"{name}.weight"], self._base[f"{name}.bias"], up, down)


def _is_linear(name: str) -> bool:
    return (".encoder." in name or ".pooler." in name) and "LayerNorm" not in name


class _LowRankLinear(torch.autograd.Function):
    """Multiplies by the merged weight, and never forms that weight's gradient, which is a third of the work."""

    @staticmethod
    def forward(context, x: Tensor, weight: Tensor, bias: Tensor, up: Tensor, down: Tensor) -> Tensor:
        merged = torch.addmm(weight, up, down)
        context.save_for_backward(x, merged, up, down)
        return functional.linear(x, merged, bias)

    @staticmethod
    def backward(context, gradient: Tensor) -> tuple[Tensor | None, ...]:
        x, merged, up, down = context.saved_tensors
        rows, inputs = gradient.reshape(-1, gradient.shape[-1]), x.reshape(-1, x.shape[-1])
        return (rows @ merged).view_as(x), None, None, rows.T @ (inputs @ down.T), (rows @ up).T @ inputs
