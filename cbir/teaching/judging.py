"""Recording and withdrawing users' judgements."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from cbir.judgements.models import Judgement
from cbir.search import publisher
from cbir.search.index.snapshot import Index
from cbir.search.likeness import examples, lessons
from cbir.words import store
from ontology.entries import key_of
from ontology.errors import QueryError
from ontology.tree import Box

MOST_AT_ONCE = 100
MOST_OF_A_WORD = 2000
PICTURE_SIDE = 512


class Mark(NamedTuple):
    example: str  # a photo's id, or an upload's
    positive: bool = True
    box: Box | None = None


def teach(word: str, marks: Sequence[Mark]) -> str:
    """Add examples to a word, which may be new. Returns its name as it is kept."""
    if not 0 < len(marks) <= MOST_AT_ONCE:
        raise QueryError(f"Give from 1 to {MOST_AT_ONCE} examples at a time.")
    index = publisher.current()
    judgements = [_judgement(mark, index, correction=False) for mark in marks]
    with transaction.atomic():
        if not (name := taught_name(word)):
            name = store.set_taught(store.current_ontology().name_of(word) or word, taught=True)
        _record(name, judgements)
    return name


def correct(word: str, photo_id: int) -> Judgement:
    """Say that a photo does not show something, whatever the detectors think."""
    ontology = store.current_ontology()
    ontology.refuse_widening(word)
    name = ontology.name_of(word)
    if name is None:
        raise QueryError(f"“{word:.100}” is not a known word. Give one word, such as dog.")
    judgement = _judgement(
        Mark(str(photo_id), positive=False), publisher.current(), correction=True
    )
    with transaction.atomic():
        _record(name, [judgement])
    return judgement


def withdraw(judgements: QuerySet[Judgement]) -> int:
    """Returns how many there were. A word that has no examples left is no longer taught."""
    with transaction.atomic():
        words = set(judgements.filter(correction=False).values_list("word", flat=True))
        count, _ = judgements.delete()
        _retire(words)
    return count


def forget(name: str) -> int:
    """Withdraw every example and correction, even if the word and what is `at_stake` go too."""
    with transaction.atomic():
        was_taught = taught(name).exists()
        count, _ = Judgement.objects.filter(word=name).delete()
        if was_taught:
            store.set_taught(name, taught=False)
    return count


def at_stake(name: str) -> list[str]:
    """What users have typed of a word that would go with its last example."""
    word = store.own_words().get(key_of(name))
    if not (word and store.is_only_taught(word)):
        return []
    parts = {"synonyms": word.labels, "parents": word.parents, "note": word.comment}
    return [part for part, given in parts.items() if given]


def delete_word(label: str) -> None:
    """Delete a word of the users' own with its corrections. A shipped concept keeps its own."""
    with transaction.atomic():
        name = store.delete(label)
        if name not in store.current_ontology().concepts.entries:
            Judgement.objects.filter(word=name).delete()


def taught(word: str) -> QuerySet[Judgement]:
    return Judgement.objects.filter(correction=False, word=word)


def taught_name(word: str) -> str | None:
    """The name of the taught word that is meant, whatever its case or number."""
    name = store.current_ontology().name_of(word)
    return name if name and taught(name).exists() else None


def of_word(word: str) -> QuerySet[Judgement]:
    """Its examples and corrections, and never those of a broader word."""
    name = store.current_ontology().name_of(word)
    return Judgement.objects.filter(word=name) if name else Judgement.objects.none()


def _judgement(mark: Mark, index: Index, correction: bool) -> Judgement:
    """Runs the models, so it is called outside any transaction."""
    from indexer.decoding import shrunk

    photo = examples.photo_of(mark.example)
    image = examples.pixels(examples.file_of(mark.example))
    shrunk(image, PICTURE_SIDE).save(picture := io.BytesIO(), "JPEG", quality=85)
    whole = None if mark.box else examples.vector(mark.example, "content", index)
    return Judgement(
        correction=correction,
        positive=mark.positive,
        source=photo.content.digest if photo and photo.content else mark.example,
        outline=list(mark.box) if mark.box else None,
        picture=picture.getvalue(),
        **lessons.analysed(image, mark.box, whole),
    )


def _record(word: str, judgements: list[Judgement]) -> None:
    """Each replaces whatever was said before of the same picture and box."""
    kept = Judgement.objects.filter(word=word)
    was_taught = taught(word).exists()
    for new in judgements:
        earlier = kept.filter(source=new.source).only("outline")
        kept.filter(id__in=[old.id for old in earlier if old.box == new.box]).delete()
        if new.positive:
            kept.filter(source=new.source, correction=True).delete()
        new.word = word
        new.save()
    if kept.count() > MOST_OF_A_WORD:
        raise QueryError(
            f"“{word}” can have up to {MOST_OF_A_WORD:,} examples and corrections. Remove some."
        )
    _retire({word} if was_taught else set())


def _retire(words: set[str]) -> None:
    for word in words:
        if taught(word).exists():
            continue
        lost, kept = at_stake(word), Judgement.objects.filter(word=word)
        store.set_taught(word, taught=False)
        if word not in store.current_ontology().concepts.entries and kept.exists():
            lost.append("corrections")
        if lost:
            raise QueryError(
                f"Without its last example “{word}” would go, with its {' and '.join(lost)}. "
                "Give it another example first, or forget the word."
            )
