import pytest


def test_words_are_defined_listed_shown_and_deleted(words):
    assert "no words yet" in words().output
    assert "means: person close to dog" in words("define", "dog walker", "person near dog").output
    words("synonym", "dog walkers", "paseador", "--lang", "es")
    assert words().output == "dog walker (paseador) = person near dog\n"
    assert "detectors: object:couch" in words("show", "sofa").output
    words("delete", "Dog Walker")
    assert "no words yet" in words().output


def test_words_go_out_and_in_through_a_pipe(words):
    words("define", "stray", "dog and no person")
    exported = words("export").output
    words("delete", "stray")
    assert words("import", "-", input=exported).output == "Imported: stray\n"
    assert words().output == "stray = dog and no person\n"


def test_a_refusal_is_a_message_with_its_suggestions(words):
    result = words("define", "tusky", "elxxxant")
    assert result.exit_code == 1
    assert "is not a word" in result.output
    assert "Perhaps: elephant" in result.output


@pytest.mark.parametrize(
    "line", ["show ?", "delete ?", "define ? dog", "define stray ?", "synonym dog ?"]
)
def test_bytes_that_are_not_text_are_refused(words, line):
    result = words(*line.replace("?", "cat\udce9").split())
    assert result.exit_code == 2
    assert "is not UTF-8" in result.output
