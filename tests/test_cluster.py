"""A Dask cluster of separate processes gives what one machine gives."""

import random

import numpy as np
import pytest
from distributed import Client, LocalCluster

import askback
from askback.qa.pairs.batches import BULK
from tests.services import free_port


@pytest.fixture(scope="module")
def dask():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(processes=True, **options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def tasks_done(dask):
    return sum(dask.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_teaching(dask, run, tmp_path):
    rows = "".join(f"Who built mill number {n}?,Builder {n % 97}\n" for n in range(BULK))
    (tmp_path / "faq.csv").write_text(f"question,answer\n{rows}")
    before = tasks_done(dask)
    assert run("load", "spread.kb", "faq.csv", "--no-train", "--cluster", dask.scheduler.address).returncode == 0
    assert tasks_done(dask) > before
    with askback.KnowledgeBase(tmp_path / "spread.kb") as spread, askback.KnowledgeBase() as local:
        local.load(tmp_path / "faq.csv")
        assert spread.facts() == local.facts() != []
        assert spread.ask("Who was mill number 77 built by?") == local.ask("Who was mill number 77 built by?")


def test_path_finding(dask):
    chance = random.Random(0)
    towns = {f"person {n}": chance.randrange(40) for n in range(400)}
    facts = [(f"town {n}", "is in", f"land {n % 20}") for n in range(40)]
    facts += [(person, "was born in", f"town {town}") for person, town in towns.items()]
    citizens = [(person, "is a citizen of", f"land {town % 20}") for person, town in towns.items()]
    before, scores = tasks_done(dask), []
    for address in (dask.scheduler.address, None):
        with askback.cluster(address), askback.KnowledgeBase() as kb:
            kb.tell(facts + citizens[100:])
            kb.train()
            scores.append(kb.score(citizens[:100]))
    assert tasks_done(dask) > before
    np.testing.assert_allclose(*scores, atol=1e-5)


def test_a_cluster_that_is_not_there():
    with (
        pytest.raises(askback.InputError, match="No Dask scheduler"),
        askback.cluster(f"tcp://127.0.0.1:{free_port()}"),
    ):
        pass
