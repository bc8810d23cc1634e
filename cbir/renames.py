"""Stored words and corrections name their concepts, so they must follow one that is renamed.

This is not a migration, since a restored backup can bring the former names back.
"""

from __future__ import annotations

from django.db import transaction

from cbir.judgements.models import Judgement
from cbir.words.models import Revision, Word

RENAMED = {"hay": "hay bale", "sombrero": "Mexican hat"}


def follow_renames() -> None:
    words = list(Word.objects.all())
    for former, name in RENAMED.items():
        word = next((each for each in words if each.name == former), None)
        taken = any(each.name == name for each in words)
        if taken or (word and (word.definitions or word.detectors)):
            continue  # one of the names is now a word of the library's own
        corrections = Judgement.objects.filter(correction=True, word=former)
        children = [each for each in words if former in each.parents]
        if word or children or corrections.exists():
            with transaction.atomic():
                Revision.renew()
                Word.objects.filter(name=former).update(name=name)
                corrections.update(word=name)
                for child in children:
                    child.parents = [name if x == former else x for x in child.parents]
                    child.save(update_fields=["parents"])
