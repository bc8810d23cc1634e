from contextlib import ExitStack

import pytest

from tests.indexer import servers
from tests.indexer.processes import answers, kill, running, status, until
from tests.library import cbir


def test_a_cluster_that_suffers_gives_the_same_results(indexed_once, samples, tmp_path):
    port, web = servers.free_port(), tmp_path / "web"
    with ExitStack() as stack:
        url = stack.enter_context(servers.postgresql())
        cluster = {
            "CBIR_DATABASE_URL": url,
            "CBIR_BROKER_URL": f"redis://127.0.0.1:{port}",
            "CBIR_THREADS": "1",
        }
        database = stack.enter_context(pytest.importorskip("psycopg").connect(url, autocommit=True))

        def studying(worker):
            return database.execute(
                "SELECT 1 FROM indexer_lease AS lease JOIN indexer_job ON lease_id = lease.id"
                " WHERE pid = %s AND stage = 2",
                [worker.pid],
            ).fetchone()

        cbir(web, "status", **cluster)  # creates the tables
        with servers.redis(port):
            # Each has a data folder of its own, as on separate machines.
            doomed, survivor = (
                stack.enter_context(running(tmp_path / name, "worker", **cluster)) for name in "ab"
            )
            indexing = stack.enter_context(running(web, "index", samples, **cluster))
            until(lambda: studying(doomed) and studying(survivor))
            kill(doomed)
        until(lambda: not studying(survivor))
        assert indexing.poll() is None
        with servers.redis(port):
            until(lambda: indexing.poll() is not None)

        assert indexing.returncode == 0
        assert status(web, **cluster) == status(indexed_once)
        assert answers(web, **cluster) == pytest.approx(answers(indexed_once), abs=0.01)
        assert not list((tmp_path / "b").glob("thumbnails"))

        cbir(web, "backup", tmp_path / "library.zip", **cluster)
        cbir(tmp_path / "home", "restore", tmp_path / "library.zip")
        assert answers(tmp_path / "home") == answers(web, **cluster)
