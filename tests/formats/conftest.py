import pytest


@pytest.fixture
def file(tmp_path):
    """Save text or bytes under a name, exactly as given."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def loaded(kb, file):
    """The facts that a new base holds after loading this content."""

    def load(name, content, **options):
        kb.load(file(name, content), **options)
        return set(kb.facts())

    return load


@pytest.fixture
def folder(kb, file, tmp_path):
    """Save some CSV files, named by keyword, and load them one at a time."""

    def load(**tables):
        return [kb.load(file(f"{name}.csv", content)) for name, content in tables.items()][-1]

    return load
