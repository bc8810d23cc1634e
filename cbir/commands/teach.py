"""Teach a word from example photos, or correct a wrong result."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import click

from cbir.commands._text import text
from cbir.judgements.models import Judgement
from cbir.search.likeness import uploads
from cbir.teaching import judging, review
from cbir.teaching.judging import Mark
from cbir.words.store import current_ontology
from indexer.chunks import chunks
from indexer.decoding import opened
from indexer.errors import UnreadablePhoto
from indexer.models import SEARCHABLE, Photo
from indexer.report import printable
from ontology.tree import Box

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
EDGE = click.FloatRange(0, 1)


class Shown(NamedTuple):
    file: Path
    positive: bool
    box: Box | None = None


@click.command(help=f"{__doc__} With no photos it shows how WORD stands; with no WORD, every word.")
@click.argument("word", required=False, type=text)
@click.argument("photos", nargs=-1, type=FILE)
@click.option("--not", "negatives", multiple=True, type=FILE, help="A photo that does not show it.")
@click.option(
    "--outline",
    "outlines",
    multiple=True,
    type=(FILE, EDGE, EDGE, EDGE, EDGE),
    metavar="FILE X0 Y0 X1 Y1",
    help="A box around it, in fractions of the photo.",
)
@click.option("--wrong", multiple=True, type=FILE, help="A library photo wrongly found for WORD.")
@click.option("--undo", multiple=True, type=int, metavar="ID", help="Take a judgement back.")
@click.option("--forget", is_flag=True, help="Take back all of WORD's examples and corrections.")
@click.option("--yes", is_flag=True, help="Do not ask before --forget deletes synonyms or a note.")
def command(
    word: str | None,
    photos: tuple[Path, ...],
    negatives: tuple[Path, ...],
    outlines: tuple[tuple[Path, float, float, float, float], ...],
    wrong: tuple[Path, ...],
    undo: tuple[int, ...],
    forget: bool,
    yes: bool,
) -> None:
    shown = [Shown(path, True) for path in photos] + [Shown(path, False) for path in negatives]
    shown += [Shown(outline[0], True, _box(*outline[1:])) for outline in outlines]
    if word is None and (shown or wrong or forget):
        raise click.UsageError("Name the word first, as in: cbir teach dolphin a.jpg b.jpg")
    if forget and (shown or wrong):
        raise click.UsageError("Give either --forget or photos, not both.")
    for number in undo:
        if not judging.withdraw(Judgement.objects.filter(id=number)):
            raise click.ClickException(
                f"There is no judgement {number}. `cbir teach WORD` lists them."
            )
    if word is None:
        _show_all()
        return
    corrected = [_library_photo(path) or _refuse(path) for path in wrong]
    for some in chunks(shown, judging.MOST_AT_ONCE):
        judging.teach(word, [Mark(_example(path), positive, box) for path, positive, box in some])
    for photo in corrected:
        judging.correct(word, photo.id)
    judgements = judging.of_word(word)
    if not (judgements.exists() or undo):
        raise click.ClickException(f"Nothing has been taught of “{word}”. Give it some photos.")
    if forget:
        click.echo(f"Judgements taken back: {_forget(word, yes):,}.")
        return
    _show(list(judgements.defer("picture").order_by("id")))
    if name := judging.taught_name(word):
        click.echo(_summary(review.progress(name)))
        for photo, score in review.proposals(name, 5):
            click.echo(f"Worth judging next ({score:.2f}): {printable(photo.path)}")


def _forget(word: str, yes: bool) -> int:
    name = current_ontology().name_of(word) or word
    if (lost := judging.at_stake(name)) and not yes:
        click.confirm(f"“{name}” will go, with its {' and '.join(lost)}. Forget it?", abort=True)
    return judging.forget(name)


def _box(x0: float, y0: float, x1: float, y1: float) -> Box:
    if not (x0 < x1 and y0 < y1):
        raise click.BadParameter("X0 must be less than X1, and Y0 less than Y1.")
    return x0, y0, x1, y1


def _library_photo(path: Path) -> Photo | None:
    try:
        with opened(path) as picture:
            return Photo.objects.filter(digest=picture.digest, state__in=SEARCHABLE).first()
    except UnreadablePhoto as error:
        raise click.ClickException(f"{click.format_filename(path)}: {error}") from None


def _example(path: Path) -> str:
    photo = _library_photo(path)
    return str(photo.id) if photo else uploads.keep(path.read_bytes())


def _refuse(path: Path) -> Photo:
    raise click.ClickException(
        f"{click.format_filename(path)} is not in the library. Give --wrong one of the results."
    )


def _show_all() -> None:
    for progress in review.taught_words():
        click.echo(_summary(progress))
    corrected = Judgement.objects.filter(correction=True).values_list("word", flat=True)
    for word in corrected.order_by("word").distinct():
        click.echo(f"{word}: corrected")


def _show(judgements: list[Judgement]) -> None:
    ids = review.photos_of(judgements)
    paths = dict(Photo.objects.filter(id__in=ids.values()).values_list("id", "path"))
    for each in judgements:
        verdict = "wrong" if each.correction else "yes" if each.positive else "no"
        place = printable(paths[ids[each.source]]) if each.source in ids else "(not in the library)"
        click.echo(f"{each.id}\t{verdict}\t{place}" + (f"\t{each.outline}" if each.box else ""))


def _summary(progress: review.Progress) -> str:
    accuracy = (
        "its accuracy is known once it has two of each"
        if progress.accuracy is None
        else f"cross-validated accuracy {progress.accuracy:.0%}"
    )
    return f"{progress.word}: {progress.positives} yes, {progress.negatives} no; {accuracy}"
