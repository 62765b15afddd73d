import shutil

import pytest

import askback
from tests.server.running import Server
from tests.server.world import FACTS


@pytest.fixture(scope="session")
def loaded(tmp_path_factory):
    """A small world, loaded from a file whose place on the server is a secret."""
    folder = tmp_path_factory.mktemp("private-folder")
    (folder / "world.tsv").write_text("".join("\t".join(fact) + "\n" for fact in FACTS), encoding="utf-8")
    with askback.KnowledgeBase(folder / "world.kb") as kb:
        kb.load(folder / "world.tsv")
    return folder / "world.kb"


@pytest.fixture(scope="module")
def server(loaded, tmp_path_factory):
    """One server a module, so each test speaks of entities of its own."""
    with Server(shutil.copy(loaded, tmp_path_factory.mktemp("served"))) as running:
        yield running
