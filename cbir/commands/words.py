"""Define words of your own, look words up, and import or export them as Turtle."""

from __future__ import annotations

from dataclasses import replace
from typing import BinaryIO

import click

from cbir import glossary
from cbir.commands._text import text
from cbir.teaching import judging
from cbir.words import store
from indexer.report import printable
from ontology.entries import ENGLISH, Entry, Label, key_of
from ontology.errors import QueryError


class Refusing(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except QueryError as error:
            advice = f" Perhaps: {', '.join(error.suggestions)}." if error.suggestions else ""
            raise click.ClickException(printable(error.message + advice)) from None


@click.group(cls=Refusing, help=f"{__doc__} Alone, it lists your own.", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    if context.invoked_subcommand:
        return
    words = store.own_words().values()
    if not words:
        click.echo('You have no words yet. Try: cbir words define "dog walker" "person near dog"')
    for word in words:
        synonyms = f" ({', '.join(label.text for label in word.labels)})" if word.labels else ""
        grounds = "; ".join([*word.definitions, *word.detectors])
        click.echo(printable(word.name + synonyms + (f" = {grounds}" if grounds else "")))


@command.command()
@click.argument("word", type=text)
def show(word: str) -> None:
    """Show what a word means, and what it is grounded in."""
    _show(_name_of(word))


@command.command()
@click.argument("word", type=text)
@click.argument("definition", nargs=-1, required=True, type=text)
@click.option("--parent", multiple=True, type=text, help="A broader concept, to include it.")
def define(word: str, definition: tuple[str, ...], parent: tuple[str, ...]) -> None:
    """Make WORD mean the query DEFINITION."""
    entry = _own(word)
    entry = replace(entry, definitions=(" ".join(definition),), parents=parent or entry.parents)
    _show(*store.save([entry]))


@command.command()
@click.argument("word", type=text)
@click.argument("synonyms", nargs=-1, required=True, type=text)
@click.option("--lang", default=ENGLISH, type=text, help="The synonyms' language.")
def synonym(word: str, synonyms: tuple[str, ...], lang: str) -> None:
    """Give WORD other names."""
    store.current_ontology().refuse_widening(word)
    entry = _own(_name_of(word))
    labels = dict.fromkeys([*entry.labels, *(Label(name, lang) for name in synonyms)])
    _show(*store.save([replace(entry, labels=tuple(labels))]))


@command.command()
@click.argument("word", type=text)
def delete(word: str) -> None:
    """Delete a word of your own with its corrections, or what you added to a shipped one."""
    judging.delete_word(word)


@command.command("import")
@click.argument("file", type=click.File("rb"))
def import_(file: BinaryIO) -> None:
    """Add the words of a Turtle file, replacing any of the same names."""
    click.echo(f"Imported: {', '.join(store.import_turtle(file))}")


@command.command()
def export() -> None:
    """Print your own words as Turtle."""
    click.echo(store.export_turtle().encode(), nl=False)


def _own(name: str) -> Entry:
    return store.own_words().get(key_of(name), Entry(name))


def _name_of(label: str) -> str:
    if concept := store.current_ontology().concept(label):
        return concept.name
    raise QueryError(f"No concept is called “{label}”. `cbir words define` makes one.")


def _show(name: str) -> None:
    [word] = glossary.describe(store.current_ontology(), [name], ENGLISH)
    rows = {
        "means": [word.reading],
        "detectors": word.detectors,
        "synonyms": [label.text for label in word.synonyms],
        "parents": word.parents,
        "children": word.children,
        "photos": [] if word.count is None else [f"{word.count:,}"],
        "notes": word.notes,
    }
    click.echo(word.name)
    for title, values in rows.items():
        if any(values):
            click.echo(printable(f"  {title}: {', '.join(values)}"))
