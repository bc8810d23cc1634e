from tests.library import add_photo, region


def names(reply):
    return [word["name"] for word in reply.json()["results"]]


def test_completion_counts_photos_and_puts_absent_words_last(viewer):
    add_photo("a.jpg", region("object:car"))
    add_photo("b.jpg", region("object:car"), region("object:cat"))
    offers = viewer.get("/api/v1/complete/", {"q": "red ca"}).json()["results"]
    assert offers[:2] == [
        {"text": "car", "start": 4, "kind": "thing", "count": 2},
        {"text": "cat", "start": 4, "kind": "thing", "count": 1},
    ]
    assert offers[-1]["count"] == 0


def test_the_browsers_language_is_used_unless_another_is_asked_for(viewer):
    def label(**query):
        reply = viewer.get("/api/v1/words/", {"q": "dog", **query}, HTTP_ACCEPT_LANGUAGE="es-ES,en")
        return reply.json()["results"][0]["label"]

    assert (label(), label(lang="en")) == ("perro", "dog")


def test_the_hierarchy_can_be_walked_and_searched(viewer):
    assert "animal" in names(viewer.get("/api/v1/words/", {"limit": 200}))
    assert "fork" in names(viewer.get("/api/v1/words/", {"parent": "cutlery"}))
    assert names(viewer.get("/api/v1/words/", {"q": "Sofá"}))[0] == "couch"


def test_pages_of_words_follow_on(viewer):
    first = viewer.get("/api/v1/words/", {"q": "dog", "limit": 2})
    second = viewer.get(first.json()["next"])
    assert names(first) + names(second) == names(
        viewer.get("/api/v1/words/", {"q": "dog", "limit": 4})
    )
