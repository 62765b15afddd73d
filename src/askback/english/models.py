"""Where the pretrained models are kept. Each is fetched on first need, at a pinned revision."""

import hashlib
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from askback import progress
from askback.errors import ModelError

T = TypeVar("T")

# onnxruntime reads this once, as it starts, and whatever runs a model has imported this module first.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

SETTING = "ASKBACK_MODELS"
_PARSER_PACKAGE = "noarch/spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda"
_PARSER_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"

_log = logging.getLogger("askback")


@dataclass(frozen=True, slots=True)
class Model:
    title: str
    folder: str
    by_hand: str  # what the folder must hold
    download: Callable[[Path], Path]  # into an empty folder; returns the part to keep
    checksums: Mapping[str, str]  # the SHA-256 of each file or subfolder that is read

    def load(self, read: Callable[[Path], T]) -> T:
        """Read the model from its folder. A damaged copy is fetched again, unless it is the user's own."""
        chosen = os.environ.get(SETTING)
        path = (Path(chosen).expanduser() if chosen else user_cache_path("askback")) / self.folder
        if not path.exists():
            self._fetch(path, replacing=False)
        try:
            return read(path)
        except Exception as error:  # no library has one type for a damaged file, so the checksums decide
            if self._is_intact(path):
                raise ModelError(
                    f"The {self.title} is intact, but cannot be run ({_first_line(error)}). Reinstall askback."
                ) from error
            if chosen:
                raise ModelError(
                    f"The {self.title} in {path} cannot be read: a file is missing or damaged. "
                    f"Delete that folder to have it fetched again, or put in it {self.by_hand}."
                ) from error
        _log.warning("The cached %s is damaged.", self.title)
        self._fetch(path, replacing=True)
        return self.load(read)

    def _is_intact(self, path: Path) -> bool:
        return all(_sha256(path / name) == sha256 for name, sha256 in self.checksums.items())

    def _fetch(self, path: Path, *, replacing: bool) -> None:
        stage = f"Downloading the {self.title}"
        _log.info("%s to %s. This happens once.", stage, path)
        progress.report(stage, 0.0)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent, prefix=".download-") as scratch:
                fetched = self.download(Path(scratch))
                if not self._is_intact(fetched):
                    raise ValueError("its checksum is wrong")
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


def hub_model(title: str, repository: str, revision: str, checksums: Mapping[str, str]) -> Model:
    """Some files of a Hugging Face repository at one commit. `checksums` gives each file's SHA-256."""
    by_hand = f"{' and '.join(checksums)} from huggingface.co/{repository}"
    download = partial(_download_from_hub, repository, revision, list(checksums))
    return Model(title, repository.rpartition("/")[2], by_hand, download, checksums)


def _sha256(path: Path) -> str:
    """Of a file, or of a folder's files end to end."""
    digest = hashlib.sha256()
    for file in sorted([path, *path.rglob("*")], key=Path.as_posix):
        if file.is_file():
            digest.update(file.read_bytes())
    return digest.hexdigest()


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


def _download_from_hub(repository: str, revision: str, names: list[str], scratch: Path) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    class Silent(tqdm):
        def __init__(self, *args: object, **options: object) -> None:
            super().__init__(*args, **{**options, "disable": True})  # type: ignore[no-untyped-call]

    folder = scratch / "model"
    for name in names:
        hf_hub_download(repository, name, revision=revision, local_dir=folder, tqdm_class=Silent)
    shutil.rmtree(folder / ".cache", ignore_errors=True)
    return folder


PARSER = Model(
    "English parser (13 MB)",
    "en_core_web_sm-3.8.0",
    "spaCy's en_core_web_sm 3.8.0 (config.cfg and the folders beside it)",
    _download_parser,
    {".": "9399a57f1cb54a4ec91668724ba4feaf3583cca2b29f8d6bfb51537b394e4852"},
)
ENCODER = hub_model(
    "text encoder (23 MB)",
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
)
CROSS_ENCODER = hub_model(
    "cross-encoder (91 MB)",
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    {
        "tokenizer.json": "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
        "model.safetensors": "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    },
)
