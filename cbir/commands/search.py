"""Print the paths of the photos that match a query, best first."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import click

from cbir.commands._text import text
from cbir.search import search, with_examples
from cbir.search.answers import Answer, Explanation, Hit
from cbir.search.ranking import Sort
from indexer import catalogue
from indexer.errors import PhotoOffline
from indexer.models import Photo
from ontology.errors import QueryError

EXAMPLE = click.Path(exists=True, dir_okay=False, path_type=Path)


# Unknown options are let through, so that `cbir search bus -car` reads as it does in the browser.
@click.command(help=__doc__, context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="QUERY", nargs=-1, type=text)
@click.option("--like", multiple=True, type=EXAMPLE, help="An example photo. Repeat it for more.")
@click.option("--limit", default=50, show_default=True, type=click.IntRange(min=1))
@click.option("--offset", default=0, type=click.IntRange(min=0), help="Results to skip.")
@click.option("--min-score", type=click.FloatRange(0, 1), help="Where results end; 0 ranks all.")
@click.option("--sort", default="score", type=click.Choice(get_args(Sort)))
@click.option("--lang", default="en", help="The query's language: en or es.")
@click.option("--explain", is_flag=True, help="Say why each photo matched.")
@click.option("--json", "as_json", is_flag=True, help="Print what the API would answer.")
@click.option("--null", is_flag=True, help="End each path with NUL, for xargs -0.")
def command(
    words: tuple[str, ...],
    like: tuple[Path, ...],
    limit: int,
    offset: int,
    min_score: float | None,
    sort: Sort,
    lang: str,
    explain: bool,
    as_json: bool,
    null: bool,
) -> None:
    if mistyped := [word for word in words if word.startswith("--")]:
        raise click.NoSuchOption(mistyped[0])
    if min_score is not None and math.isnan(min_score):
        raise click.BadParameter("Give a number from 0 to 1.", param_hint="--min-score")
    if not words and not like:
        raise click.UsageError("Give a query, such as 'dog and no people', or --like a photo.")
    query = with_examples(" ".join(words), (path.read_bytes() for path in like))
    try:
        answer = search(
            query,
            limit=limit,
            offset=offset,
            min_score=min_score,
            sort=sort,
            lang=lang,
            explain=explain,
        )
    except QueryError as error:
        raise click.ClickException(_pointing_at(error, query)) from None
    if as_json:
        from cbir.api.json import Renderer
        from cbir.api.serializers import AnswerSerializer

        click.echo(Renderer().render(AnswerSerializer(answer, context={"query": query}).data))
        return
    if explain:
        click.echo(f"Read as: {answer.reading}")
    for hit in answer.hits:
        if explain:
            click.echo("\n".join(_reasons(hit)))
        else:
            click.echo(_path(hit) + (b"\0" if null else b"\n"), nl=False)
    for note in [*answer.notes, *_remarks(answer, offset)]:
        click.echo(note, err=True)


def _path(hit: Hit) -> bytes:
    """Its true name for a program to open; on a terminal, one that cannot drive the terminal."""
    if sys.stdout.isatty():
        return _printable(hit.photo.path).encode()
    try:
        return os.fsencode(catalogue.original(Photo(id=hit.photo.id)))
    except PhotoOffline:
        return hit.photo.path.encode()


def _printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in name)


def _reasons(hit: Hit) -> Iterator[str]:
    yield f"\n{_printable(hit.photo.path)}" + ("  (provisional)" if hit.provisional else "")
    if hit.explanation:
        yield from _branch(hit.explanation, "  ")
    for region in hit.regions:
        box = ", ".join(f"{edge:.2f}" for edge in region.box)
        yield f"  [{box}] {region.label} {region.score:.2f}"


def _branch(node: Explanation, indent: str) -> Iterator[str]:
    yield f"{indent}{node.value:.2f} {node.description} ({'seen' if node.seen else 'inferred'})"
    for child in node.children:
        yield from _branch(child, indent + "  ")


def _remarks(answer: Answer, offset: int) -> Iterator[str]:
    if not answer.count and not catalogue.status()["searchable"]:
        yield "The library is empty. Add photos with `cbir index FOLDER`."
    elif not answer.count:
        yield "No photo matches." + (" --min-score 0 ranks the nearest." if answer.cutoff else "")
    elif (more := answer.count - offset - len(answer.hits)) > 0:
        yield f"{more:,} more match. --limit shows more."


def _pointing_at(error: QueryError, query: str) -> str:
    lines = [error.message]
    if error.position is not None:
        start = max(error.position - 60, 0)
        lines += [f"  {_printable(query[start:][:76])}", f"  {' ' * (error.position - start)}^"]
    if error.suggestions:
        lines.append(f"Try: {', '.join(error.suggestions)}")
    return "\n".join(lines)
