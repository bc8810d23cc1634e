from concurrent.futures import ThreadPoolExecutor

from cbir.accounts.secret_key import read_or_create


def test_callers_that_race_get_one_private_key(tmp_path):
    path = tmp_path / "new" / "secret-key"
    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(read_or_create, [path] * 8))

    assert len(key) >= 50
    assert path.stat().st_mode & 0o777 == 0o600
    assert key != read_or_create(tmp_path / "another")


def test_a_file_that_a_crash_left_empty_is_filled(tmp_path):
    (path := tmp_path / "secret-key").touch()
    assert read_or_create(path) == path.read_text() != ""
