"""Reads WordNet 3.0's database files, whose formats are in the manual page `wndb(5)`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ontology.entries import key_of

# By the name of its files, and by its number in a sense key. Adverbs count as adjectives.
PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "a"}
NUMBERED_PARTS = {"1": "n", "2": "v", "3": "a", "4": "a", "5": "a"}

# The numbers of the lexicographers' files, which sort nouns by subject.
ANIMALS, ARTIFACTS, BODY, FOOD, LOCATIONS, OBJECTS, PEOPLE, PLANTS = 5, 6, 8, 13, 15, 17, 18, 20
THINGS = {ANIMALS, ARTIFACTS, FOOD, OBJECTS, PLANTS}
VISIBLE = {*THINGS, BODY, LOCATIONS, PEOPLE}

HYPERNYM, USAGE = "@", ";u"
OFFENSIVE_USAGES = {"06717170", "06718862", "07124340"}  # disparagement, slur and obscenity


@dataclass(frozen=True)
class Synset:
    subject: int
    lemmas: list[str]
    hypernyms: list[str]
    offensive: bool

    @property
    def is_a_name(self) -> bool:
        """Paris is an instance of a city, and so a kind of nothing."""
        return not self.hypernyms and self.subject in (LOCATIONS, PEOPLE)


class WordNet:
    """Synsets go by ids such as `n02084071`, and words by `key_of` their lemma."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.licence = [line[4:].strip() for line in self._lines("data.noun", header=True)]
        self.synsets = {f"n{line[:8]}": _synset(line) for line in self._lines("data.noun")}
        self.senses: dict[str, list[str]] = {}  # of each noun, commonest first
        # For each part of speech, a word's senses and its uses in WordNet's corpus, added up.
        self.uses: dict[str, Counter[str]] = defaultdict(Counter)
        self.in_corpus: Counter[str] = Counter()
        for name, part in PARTS.items():
            for lemma, _, count, *rest in map(str.split, self._lines(f"index.{name}")):
                self.uses[key_of(lemma)][part] += int(count)
                if part == "n":
                    self.senses.setdefault(key_of(lemma), [f"n{x}" for x in rest[-int(count) :]])
        for sense_key, _, count in map(str.split, self._lines("cntlist.rev")):
            lemma, _, details = sense_key.partition("%")
            self.uses[key_of(lemma)][NUMBERED_PARTS[details[0]]] += int(count)
            self.in_corpus[key_of(lemma)] += int(count)

    def _lines(self, name: str, header: bool = False) -> Iterator[str]:
        text = (self.folder / name).read_text(encoding="latin-1")
        return (line for line in text.splitlines() if line.startswith(" ") == header)

    def irregular(self, name: str) -> dict[str, str]:
        """The base of each irregular form of a `noun`, `verb` or `adj`."""
        rows = map(str.split, self._lines(f"{name}.exc"))
        return {key_of(form): key_of(base) for form, base, *_ in rows}

    def usual_part(self, key: str) -> str:
        return self.uses[key].most_common(1)[0][0]

    def photographed(self, key: str) -> str | None:
        """The sense that someone searching photos most likely means."""
        return next((x for x in self.senses[key] if self.synsets[x].subject in VISIBLE), None)

    def ancestors(self, synset: str) -> set[str]:
        parents = self.synsets[synset].hypernyms
        return set(parents).union(*map(self.ancestors, parents))

    def nearest(self, synset: str, names: Mapping[str, str]) -> list[str]:
        """The first name on each path upwards."""
        found: list[str] = []
        for parent in self.synsets[synset].hypernyms:
            found += [names[parent]] if parent in names else self.nearest(parent, names)
        return list(dict.fromkeys(found))


def _synset(line: str) -> Synset:
    """From `offset subject type count (lemma id)… count (symbol offset part words)… | gloss`."""
    _, subject, _, count, *fields = line.partition("|")[0].split()
    end = 2 * int(count, 16)
    pointers = list(zip(fields[end + 1 :: 4], fields[end + 2 :: 4], strict=True))
    return Synset(
        int(subject),
        [lemma.replace("_", " ") for lemma in fields[:end:2]],
        [f"n{target}" for symbol, target in pointers if symbol == HYPERNYM],
        any(symbol == USAGE and target in OFFENSIVE_USAGES for symbol, target in pointers),
    )
