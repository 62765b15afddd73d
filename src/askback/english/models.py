"""Where the parser and the encoder are kept. Each is fetched on first need."""

import logging
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from askback import progress
from askback.errors import ModelError

T = TypeVar("T")

SETTING = "ASKBACK_MODELS"
_PARSER_PACKAGE = "noarch/spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda"
_PARSER_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_ENCODER_REPOSITORY = "Xenova/all-MiniLM-L6-v2"

_log = logging.getLogger("askback")


@dataclass(frozen=True, slots=True)
class Model:
    title: str
    folder: str
    by_hand: str  # what the folder must hold
    download: Callable[[Path], Path]  # into an empty folder; returns the part to keep

    def load(self, read: Callable[[Path], T]) -> T:
        """Read the model from its folder. A damaged copy is fetched again, unless it is the user's own."""
        chosen = os.environ.get(SETTING)
        path = (Path(chosen).expanduser() if chosen else user_cache_path("askback")) / self.folder
        if path.exists() and not chosen:
            try:
                return read(path)
            except Exception as error:  # neither library has one type for a damaged file
                _log.warning("The cached %s is damaged (%s).", self.title, _first_line(error))
                self._fetch(path, replacing=True)
        elif not path.exists():
            self._fetch(path, replacing=False)
        try:
            return read(path)
        except Exception as error:
            raise ModelError(
                f"The {self.title} in {path} cannot be read ({_first_line(error)}). "
                f"Delete that folder to have it fetched again, or put in it {self.by_hand}."
            ) from error

    def _fetch(self, path: Path, *, replacing: bool) -> None:
        stage = f"Downloading the {self.title}"
        _log.info("%s to %s. This happens once.", stage, path)
        progress.report(stage, 0.0)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent, prefix=".download-") as scratch:
                fetched = self.download(Path(scratch))
                if replacing:
                    shutil.rmtree(path, ignore_errors=True)
                _move_into_place(fetched, path)
        except Exception as error:
            raise ModelError(
                f"The {self.title} could not be downloaded to {path} ({_first_line(error)}). To supply it, set "
                f"{SETTING} to a folder in which {self.folder}/ holds {self.by_hand}."
            ) from error
        finally:
            progress.report(stage, 1.0)


def _move_into_place(fetched: Path, path: Path) -> None:
    try:
        fetched.rename(path)
    except OSError:
        if not path.is_dir():  # otherwise another process was first
            raise


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__


def _download_parser(scratch: Path) -> Path:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from rattler import Channel
    from rattler.networking import Client
    from rattler.package_streaming import download_and_extract

    url = Channel("conda-forge").base_url + _PARSER_PACKAGE
    download = download_and_extract(Client.default_client(timeout=300), url, scratch, bytes.fromhex(_PARSER_SHA256))
    with ThreadPoolExecutor(1) as thread:  # the caller's thread may be running an event loop already
        digest, _ = thread.submit(asyncio.run, download).result()
    if digest.hex() != _PARSER_SHA256:
        raise ValueError("its checksum is wrong")
    return scratch / "site-packages" / "en_core_web_sm" / PARSER.folder


def _download_encoder(scratch: Path) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    class Silent(tqdm):
        def __init__(self, *args: object, **options: object) -> None:
            super().__init__(*args, **{**options, "disable": True})  # type: ignore[no-untyped-call]

    folder = scratch / ENCODER.folder
    for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
        hf_hub_download(_ENCODER_REPOSITORY, name, local_dir=folder, tqdm_class=Silent)
    shutil.rmtree(folder / ".cache", ignore_errors=True)
    return folder


PARSER = Model(
    "English parser (13 MB)",
    "en_core_web_sm-3.8.0",
    "spaCy's en_core_web_sm 3.8.0 (config.cfg and the folders beside it)",
    _download_parser,
)
ENCODER = Model(
    "text encoder (23 MB)",
    "all-MiniLM-L6-v2",
    f"tokenizer.json and onnx/model_quantized.onnx from huggingface.co/{_ENCODER_REPOSITORY}",
    _download_encoder,
)
