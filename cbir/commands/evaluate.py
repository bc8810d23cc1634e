"""Score the library's answers against a file of judged topics."""

from collections import defaultdict
from pathlib import Path
from statistics import mean

import click

from cbir.search.evaluation import BadTopics, Measure, measure, read_topics


@click.command(help=__doc__)
@click.argument("topics", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--worst", default=0, type=click.IntRange(min=0), help="List this many worst topics.")
def command(topics: Path, worst: int) -> None:
    try:
        measures = [measure(topic) for topic in read_topics(topics)]
    except BadTopics as error:
        raise click.ClickException(str(error)) from None
    families: dict[str, list[Measure]] = defaultdict(list)
    for each in measures:
        families[each.topic.family].append(each)
        if each.refusal:
            click.echo(f"{each.topic.query!r} was refused and scores 0: {each.refusal}", err=True)
    click.echo(f"{'':16}topics    mAP     F1")
    for family, members in [*families.items(), ("all", measures)]:
        precision = mean(each.average_precision for each in members)
        f1 = mean(each.f1 for each in members)
        click.echo(f"{family:16}{len(members):6}  {precision:.3f}  {f1:.3f}")
    for each in sorted(measures, key=lambda each: each.average_precision)[:worst]:
        asked = each.topic.query or f"like:{each.topic.example}"
        click.echo(f"{each.average_precision:.2f}  {asked}")
