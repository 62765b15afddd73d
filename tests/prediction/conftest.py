import shutil

import pytest

import askback
from tests.prediction.world import world as make_world


@pytest.fixture(scope="session")
def world():
    return make_world()


@pytest.fixture(scope="session")
def trained_file(world, tmp_path_factory):
    path = tmp_path_factory.mktemp("trained") / "world.kb"
    with askback.KnowledgeBase(path) as kb:
        kb.tell(world.facts)
        kb.train()
    return path


@pytest.fixture
def path(trained_file, tmp_path):
    """A trained base that the test may change."""
    return shutil.copy(trained_file, tmp_path / "world.kb")


@pytest.fixture
def trained(path):
    with askback.KnowledgeBase(path) as kb:
        yield kb


@pytest.fixture(params=["untrained", "trained"])
def base(request, world):
    if request.param == "trained":
        return request.getfixturevalue("trained")
    kb = request.getfixturevalue("kb")
    kb.tell(world.facts)
    return kb
