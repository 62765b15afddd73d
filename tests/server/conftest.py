import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import askback
from tests.server.running import PATIENCE, Server
from tests.server.world import FACTS
from tests.services import missing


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


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        missing("Chromium")
    expect.set_options(timeout=1000 * PATIENCE / 5)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
