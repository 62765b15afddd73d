"""The one seam to other machines: joblib's Dask back end."""

from collections.abc import Iterator
from contextlib import contextmanager

from askback.errors import InputError, ModelError

CONNECT_SECONDS = 5


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Within this, bulk teaching and path finding run on the workers of the Dask scheduler at `address`."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise ModelError("A cluster needs Dask. Install askback with the `cluster` extra.") from None
    from joblib import parallel_config

    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        if not client.nthreads():
            raise InputError(f"The Dask scheduler at {address} has no workers. Start some with `dask worker`.")
        with parallel_config(backend="dask"):
            yield
