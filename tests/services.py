"""Fixtures for the servers that the tests start."""

import pytest


@pytest.fixture
def location(tmp_path):
    """Where to keep a knowledge base that outlives its object."""
    return str(tmp_path / "team.kb")
