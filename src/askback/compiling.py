"""Numba kernels. They release the GIL, and are cached on disk wherever there is somewhere to write."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    def compile(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # a read-only install, and no home: each process compiles for itself
            return numba.njit(nogil=True, **options)(function)

    return compile
