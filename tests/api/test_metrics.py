from prometheus_client.parser import text_string_to_metric_families

from tests.library import add_photo


def metrics(client):
    families = text_string_to_metric_families(client.get("/api/v1/metrics/").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_files_and_searches_are_counted(search_only):
    add_photo("a.jpg")
    add_photo("b.jpg", studied=False)
    before = metrics(search_only)
    for query in "dog", "cat", "(dog":
        search_only.get("/api/v1/search/", {"q": query})
    after = metrics(search_only)

    assert (after["cbir_files",], after["cbir_files_studied",]) == (2, 1)
    for outcome, count in ("answered", 2), ("refused", 1):
        key = "cbir_search_seconds_count", outcome
        assert after[key] - before.get(key, 0) == count
