import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import askback

pytest_plugins = ["tests.services"]

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def core_install():
    """Other processes run as where no extra is installed. Else spaCy would spend seconds in each importing PyTorch."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent / "core_install"), prepend=os.pathsep)
        yield


@pytest.fixture
def kb():
    with askback.KnowledgeBase() as base:
        yield base


@pytest.fixture
def run(tmp_path):
    """The real command line, in a process of its own and an empty folder."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "askback", *map(str, arguments)]
        options.setdefault("input", "")
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=600, **options)

    return run
