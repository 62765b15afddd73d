"""Checkpoints, each valid only for the code that made it, so that no one has to remember to rename one."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from askback.ledger.sql import Checkpoint, Ledger

Code = ModuleType | str  # a module or a package, or its name


class Cache:
    """Of one epoch: after an erasure it loads nothing and saves nothing."""

    def __init__(self, ledger: Ledger, name: str, made_by: Iterable[Code], epoch: int) -> None:
        self._ledger, self._name, self._epoch = ledger, name, epoch
        modules = {"askback.graph", *(code if isinstance(code, str) else code.__name__ for code in made_by)}
        self._stamp = [epoch, *map(_fingerprint, sorted(modules))]  # the graph's code gives the ids their meaning

    def load(self) -> Checkpoint | None:
        state = self._ledger.load_checkpoint(self._name)
        return state if state and state.pop("stamp", None) == self._stamp else None

    def save(self, state: Checkpoint, *, model: bool = False) -> bool:
        """False if it was not stored. Only a `model` waits for another writer, and tells other processes of itself."""
        return self._ledger.save_checkpoint(self._name, state | {"stamp": self._stamp}, self._epoch, model=model)


@cache
def _fingerprint(module: str) -> str:
    spec = find_spec(module)
    assert spec and spec.origin
    path, digest = Path(spec.origin), hashlib.sha256()
    for file in sorted(path.parent.rglob("*.py")) if spec.submodule_search_locations else [path]:
        digest.update(file.read_text(encoding="utf-8").encode())  # as text, so that line endings do not count
    return digest.hexdigest()[:16]
