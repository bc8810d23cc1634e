"""Teaching words, and correcting what was found."""

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from cbir.commands.teach import command
from cbir.judgements.models import Judgement
from cbir.search.likeness import lessons
from cbir.words import store
from indexer import catalogue, folders
from indexer.models import Photo
from indexer.vision.arrays import unit
from tests.library import findings, region
from tests.pictures.asking import CONTENT, add_picture, direction, mirrored, sample

DOG = region("object:dog", p=0.7)


@pytest.fixture
def add(db, tmp_path):
    """Adds a photo with a made-up content vector, and a file for teaching to keep a copy of."""

    def add(name, vector, *regions):
        Image.new("RGB", (32, 32)).save(tmp_path / f"{name}.png")
        found = findings(*regions, vectors={CONTENT: unit(vector)})
        return catalogue.add_analysed(
            tmp_path, [catalogue.Analysed(f"{name}.png", {"glance": found})]
        )[0]

    return add


@pytest.fixture
def sea(add):
    """Dolphins and sharks, which look much alike, and some kettles."""
    water, kinds = direction(0), {"dolphin": direction(1), "shark": direction(2)}
    looks = {kind: 1.3 * water + own for kind, own in kinds.items()} | {"kettle": 2 * direction(3)}
    return {
        kind: [add(f"{kind} {i}", look + 0.7 * direction([ord(kind[0]), i])) for i in range(8)]
        for kind, look in looks.items()
    }


def teach(*arguments, **options):
    return CliRunner().invoke(command, arguments, catch_exceptions=False, **options)


def kinds(names):
    return sorted(name.split()[0] for name in names)


def test_a_taught_word_works_at_once_in_any_query(ask, ids, tmp_path):
    add_picture(tmp_path / "espresso.jpg", mirrored(sample("coffee")).crop((50, 0, 550, 380)))
    ask.teach("pick-me-up", ids["coffee"])

    assert ask("pick-me-up") == ["coffee", "espresso"]
    assert set(ask("pick-me-up or cat")) == {"coffee", "espresso", "cat"}
    assert set(ask("no pick-me-up")) == ids.keys() - {"coffee"}
    add_picture(tmp_path / "later.jpg", sample("coffee").rotate(8))
    assert "later" in ask("pick-me-up")


def test_an_outline_teaches_what_is_in_it_and_not_the_rest(ask, ids):
    scene = sample("coffee")
    scene.paste(sample("cat").resize((270, 180)), (330, 0))
    mark = {"example": ask.upload(scene), "box": [0.55, 0, 1, 0.45]}
    ask.post("taught/Chelsea/examples", examples=[mark])
    assert ask("chelsea") == ["cat"]


def test_negative_examples_tell_near_kinds_apart_and_give_an_accuracy(ask, sea):
    untested = ask.teach("flipper", *sea["dolphin"][:4])
    assert kinds(ask("flipper")) == 8 * ["dolphin"] + 8 * ["shark"]

    tested = ask.teach("flipper", no=sea["shark"][:4])

    assert kinds(ask("flipper")) == 8 * ["dolphin"]
    assert (untested["accuracy"], tested["accuracy"]) == (None, 1)
    assert ask.get("taught")["results"] == [
        {"word": "flipper", "positives": 4, "negatives": 4, "accuracy": 1}
    ]


def test_verdicts_that_follow_nothing_in_the_photos_get_a_poor_accuracy(ask, sea):
    assert ask.teach("favourite", *sea["shark"][:4], no=sea["shark"][4:])["accuracy"] <= 0.65


def test_the_doubtful_photos_are_proposed_and_never_a_judged_one(ask, sea):
    ask.teach("flipper", *sea["dolphin"][:3], no=sea["shark"][:1])
    proposed = ask.get("taught/flipper/proposals", limit=5)["results"]
    assert {photo["id"] for photo in proposed} < {*sea["shark"][1:], *sea["dolphin"][3:]}
    assert kinds(photo["name"] for photo in proposed).count("shark") >= 4


def test_a_new_verdict_replaces_the_old_and_the_word_goes_with_its_last_example(ask, sea):
    ask.teach("flipper", sea["dolphin"][0], sea["kettle"][0])
    taught = ask.teach("Flipper", no=[sea["kettle"][0]])
    assert [example["positive"] for example in taught["examples"]] == [True, False]
    assert "kettle" not in kinds(ask("flipper"))

    for example in taught["examples"]:
        ask.delete(f"judgements/{example['id']}")

    ask.get("taught/flipper", 404)
    assert not ask.get("words", own=True)["results"]


@pytest.mark.parametrize("word", ["dog", "Dogs"])
def test_teaching_a_known_word_adds_to_its_detector_and_overrules_it(ask, add, word):
    missed, wrong = add("missed", direction(0)), add("wrong", direction(1), DOG)
    add("detected", direction(2), DOG)
    add("missed too", 2 * direction(0) + direction(3))

    ask.teach(word, missed, no=[wrong])
    assert sorted(ask("dog")) == ["detected", "missed", "missed too"]
    assert "missed" in ask("animal")

    ask.delete("taught/dog")
    assert sorted(ask("dog")) == ["detected", "wrong"]


def test_a_word_that_was_only_guessed_at_goes_by_its_examples_while_it_has_any(ask, sea):
    guessed = ask.answer("dolphin")["notes"]
    ask.teach("dolphin", *sea["dolphin"][:4], no=sea["shark"][:4])
    assert (kinds(ask("dolphins")), ask.answer("dolphin")["notes"]) == (8 * ["dolphin"], [])
    ask.delete("taught/dolphin")
    assert ask.answer("dolphin")["notes"] == guessed != []


def test_a_refused_lesson_leaves_nothing_behind(ask, sea):
    assert "query language" in ask.teach("and", sea["shark"][0], status=400)["detail"]
    assert "99999" in ask.teach("flipper", sea["shark"][0], 99999, status=400)["detail"]
    assert not Judgement.objects.exists()


def test_a_viewer_can_neither_teach_nor_correct(viewer, sea):
    marks = {"examples": [{"example": str(sea["shark"][0])}]}
    assert viewer.post("/api/v1/taught/jaws/examples/", marks).status_code == 403
    correction = {"photo": sea["shark"][0], "word": "dog"}
    assert viewer.post("/api/v1/corrections/", correction).status_code == 403


def test_examples_outlive_their_photos_and_a_change_of_model(ask, ids, tmp_path, monkeypatch):
    gone = add_picture(tmp_path / "gone.jpg", mirrored(sample("rocket")))
    ask.teach("launch day", gone)
    (tmp_path / "gone.jpg").unlink()
    Photo.objects.filter(id=gone).delete()
    catalogue.note_changes([gone])

    Judgement.objects.update(vector=np.ones(100, "<f2").tobytes())  # means nothing to this model
    monkeypatch.setattr(lessons, "version", lambda: "a newer model")

    assert ask("launch day") == ["rocket"]


def test_a_correction_settles_its_photo_demotes_look_alikes_and_can_be_taken_back(ask, add):
    rug = direction(0)
    wrong = add("rug", rug, region("object:dog", p=0.99))
    add("same rug", 3 * rug + direction(1), DOG)
    add("dog on the rug", 3 * rug + direction(2), region("object:dog", p=0.98))
    add("dog", direction(3), DOG)
    before = ask.hits("dog")

    correction = ask.post("corrections", 201, photo=wrong, word="Dogs")

    after = ask.hits("dog")
    assert list(after) == ["dog", "dog on the rug"]
    assert after["dog"]["score"] == before["dog"]["score"]
    for query in "dog in the centre", "exactly 1 dog", "dog, size at least 5%":
        assert "dog" in (found := ask(query)) and "rug" not in found
    assert ask("no dog")[0] == "rug"
    assert ask.get("corrections", word="dog", photo=wrong)["results"] == [correction]

    ask.delete(f"judgements/{correction['id']}")
    assert ask.hits("dog") == before


def test_what_is_not_an_animal_is_no_dog_but_what_is_not_a_dog_may_be_an_animal(ask, add):
    toy, fox = add("toy", direction(0), DOG), add("fox", direction(1), DOG)
    ask.post("corrections", 201, photo=toy, word="animal")
    assert ask("dog") == ["fox"]
    ask.post("corrections", 201, photo=fox, word="dog")
    assert (ask("dog"), ask("animal")) == ([], ["fox"])


def test_a_correction_needs_a_known_word(ask, sea):
    refusal = ask.post("corrections", 400, photo=sea["shark"][0], word="xqzzy")
    assert "not a known word" in refusal["detail"]


@pytest.mark.parametrize(
    ("narrow", "broad"), [("woman", "person"), ("kids", "person"), ("puppy", "dog")]
)
def test_what_is_said_of_a_narrower_word_never_reaches_the_broad_one(ask, add, narrow, broad):
    first, second, third = (add(f"photo {i}", direction(i)) for i in range(3))
    ask.teach(broad, first)
    ask.post("corrections", 201, photo=third, word=broad)

    refusal = ask.post("corrections", 400, photo=second, word=narrow)
    assert f"would change “{broad}” itself" in refusal["detail"]
    assert ask.get("corrections", word=narrow)["results"] == []
    ask.get(f"taught/{narrow}", 404)
    assert "Nothing has been taught" in teach(narrow, "--forget").output

    assert ask.teach(narrow, second)["word"] == narrow
    assert ask.post("corrections", 201, photo=first, word=narrow)["word"] == narrow
    assert (ask(narrow), ask(broad)) == (["photo 1"], ["photo 0"])
    assert Judgement.objects.filter(word=broad).count() == 2


def test_a_true_synonym_can_be_corrected(ask, add):
    photo = add("bench", direction(0))
    assert ask.post("corrections", 201, photo=photo, word="sofa")["word"] == "couch"


@pytest.mark.parametrize(
    ("typed", "part"),
    [
        ({"synonyms": [{"text": "Fifi"}]}, "synonyms"),
        ({"parents": ["dog"]}, "parents"),
        ({"comment": "Ours"}, "note"),
    ],
)
def test_what_was_typed_of_a_word_does_not_go_unasked(ask, admin, add, typed, part):
    (example,) = ask.teach("fido", add("fido", direction(0)))["examples"]
    admin.put("/api/v1/words/fido/", typed)
    before = store.own_words()

    assert (
        f"with its {part}" in admin.delete(f"/api/v1/judgements/{example['id']}/").json()["detail"]
    )
    assert f"with its {part}" in teach("fido", "--forget", input="n").output
    assert (store.own_words(), ask("fido")) == (before, ["fido"])

    teach("fido", "--forget", "--yes")
    assert not store.own_words()


def test_a_shipped_word_keeps_its_note_when_it_is_no_longer_taught(ask, admin, add):
    (example,) = ask.teach("dog", add("fido", direction(0)))["examples"]
    admin.put("/api/v1/words/dog/", {"comment": "Ours"})
    ask.delete(f"judgements/{example['id']}")
    assert ask.get("words/dog")["comment"] == "Ours"


def test_no_correction_outlives_its_word(ask, admin, add):
    fido, rug = add("fido", direction(0)), add("rug", direction(1))
    (example,) = ask.teach("fido", fido)["examples"]
    assert "last example" in ask.post("corrections", 400, photo=fido, word="fido")["detail"]
    ask.post("words", 201, name="stray", definition="dog")
    for word in "fido", "stray":
        ask.post("corrections", 201, photo=rug, word=word)
    assert "corrections" in admin.delete(f"/api/v1/judgements/{example['id']}/").json()["detail"]

    ask.delete("taught/fido")
    ask.delete("words/stray")
    assert not Judgement.objects.exists()


def test_a_word_that_is_not_text_is_refused(db):
    assert "is not UTF-8" in teach("caf\udce9").output


def test_the_copy_of_a_photo_that_was_excluded_is_for_administrators_alone(ask, admin, viewer, ids):
    taught = ask.teach("flipper", ids["cat"], ids["coffee"], ask.upload(sample("rocket")))
    folders.set_excludes(folders.listed()[0], ["cat.*"])
    urls = [example["thumbnail"] for example in taught["examples"]]
    assert [viewer.get(url).status_code for url in urls] == [403, 200, 200]
    assert admin.get(urls[0]).status_code == 200
