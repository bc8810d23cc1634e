"""Generate the WordNet part of the vocabulary: `wordnet.ttl` and `english.tsv.gz`.

    python -m scripts.build_vocabulary [/usr/share/wordnet]

Run it again after changing a curated concept's labels, parents or synsets.
"""

from __future__ import annotations

import gzip
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from indexer.vision.labels import IMAGENET
from ontology.compiled import VOCABULARY
from ontology.english import WORD_LIST
from ontology.entries import ENGLISH, NOUN, TOPIC, Entry, Label, key_of
from ontology.turtle import read_turtle, write_turtle

GENERATED = WORD_LIST.with_name("wordnet.ttl")
PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "a"}
# WordNet's numbers for its files of animals, artifacts, food, natural objects and plants.
ANIMALS = 5
THINGS = {ANIMALS, 6, 13, 17, 20}
NAMED = {15, 18}  # and of locations and people
VISIBLE = THINGS | NAMED | {8}  # and of body parts
MAX_CLASSES = 45  # an ancestor of more, such as `artifact`, is too vague to be worth a search
MAX_STAND_IN = 10  # a concept with more, such as `bird`, says too little about a kind of it
FAMILIES = {"animal", "vehicle", "furniture"}
OFFENSIVE = {"06717170", "06718862", "07124340"}  # the usages disparagement, slur and obscenity
# Words that mostly mean something other than their ImageNet class, and what to call that instead.
RENAMED = {
    "admiral": "admiral butterfly",
    "amphibian": "amphibious vehicle",
    "baseball": "hardball",
    "bow": "archery bow",
    "chest": "storage chest",
    "cricket": "cricket insect",
    "ear": "ear of corn",
    "file": "filing cabinet",
    "kite": "kite bird",
    "maillot": "leotard",
    "monitor": "computer monitor",
    "nail": "metal nail",
    "nipple": "bottle teat",
    "pole": "long pole",
    "reel": "fishing reel",
    "rule": "ruler",
    "sorrel": "sorrel horse",
    "vault": "vaulted ceiling",
    "wing": "airplane wing",
}
# Words that mostly mean something other than the synset that would claim them.
MISLEADING = {
    *RENAMED,
    *("ai", "bars", "brass", "cro", "drop", "entanglement", "facility", "fencing", "fixture"),
    *("hip", "hose", "housing", "lhasa", "liner", "lodging", "nutrient", "obstruction", "outlet"),
    *("outpouring", "paraphernalia", "pick", "piece", "pirate", "racer", "receiver", "rig"),
    *("ringlet", "saloon", "sinker", "slot", "stick", "walking stick", "ware"),
}


@dataclass(frozen=True)
class Synset:
    file: int
    lemmas: list[str]
    hypernyms: list[str]
    offensive: bool


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.licence = [x[4:].strip() for x in self.lines("data.noun", header=True)]
        self.synsets = {f"n{line[:8]}": _synset(line) for line in self.lines("data.noun")}
        self.senses: dict[str, list[str]] = {}  # of each noun, commonest first
        self.uses: dict[str, Counter[str]] = defaultdict(Counter)  # how often, as each part
        for name, part in PARTS.items():
            for lemma, _, count, *rest in map(str.split, self.lines(f"index.{name}")):
                self.uses[key_of(lemma)][part] += int(count)
                if part == "n":
                    self.senses.setdefault(key_of(lemma), [f"n{x}" for x in rest[-int(count) :]])
        self.tagged: Counter[str] = Counter()
        for sense, _, count in map(str.split, self.lines("cntlist.rev")):
            lemma, _, details = sense.partition("%")
            self.uses[key_of(lemma)]["nvaaa"[int(details[0]) - 1]] += int(count)
            self.tagged[key_of(lemma)] += int(count)

    def lines(self, name: str, header: bool = False) -> Iterator[str]:
        text = (self.folder / name).read_text(encoding="latin-1")
        return (line for line in text.splitlines() if line.startswith(" ") == header)

    def irregular(self, name: str) -> dict[str, str]:
        return {key_of(a): key_of(b) for a, b, *_ in map(str.split, self.lines(f"{name}.exc"))}

    def photographed(self, word: str) -> str | None:
        """The sense that someone searching photos most likely means."""
        senses = self.senses.get(key_of(word), [])
        return next((s for s in senses if self.synsets[s].file in VISIBLE), None)

    def part(self, key: str) -> str:
        return self.uses[key].most_common(1)[0][0]

    def nearest(self, synset: str, among: dict[str, str]) -> list[str]:
        """The names of the first synsets in `among` on each path upwards."""
        found = (
            name
            for above in self.synsets[synset].hypernyms
            for name in ([among[above]] if above in among else self.nearest(above, among))
        )
        return list(dict.fromkeys(found))

    def ancestors(self, synset: str) -> set[str]:
        return {
            x for above in self.synsets[synset].hypernyms for x in {above} | self.ancestors(above)
        }


def _synset(line: str) -> Synset:
    fields = line.partition("|")[0].split()
    end = 4 + 2 * int(fields[3], 16)
    pointers = list(zip(fields[end + 1 :: 4], fields[end + 2 :: 4], strict=True))
    return Synset(
        int(fields[1]),
        [x.replace("_", " ") for x in fields[4:end:2]],
        [f"n{target}" for kind, target in pointers if kind == "@"],
        any(kind == ";u" and target in OFFENSIVE for kind, target in pointers),
    )


class Generator:
    def __init__(self, wordnet: WordNet, curated: list[Entry], placed: set[str]) -> None:
        self.wordnet, self.placed = wordnet, placed
        self.names = {synset: entry.name for entry in curated for synset in entry.synsets}
        self.classes = {label.partition(":")[2] for label in IMAGENET}
        curated = [entry for entry in curated if entry.role != TOPIC]  # WordNet's words come first
        self.taken = MISLEADING | {key for entry in curated for key in _english_keys(entry)}
        self.foreign = {key_of(x.text) for e in curated for x in e.labels if x.lang != ENGLISH}
        self.keywords = {k for e in curated if e.role != NOUN for k in _english_keys(e)}
        self.grounded = self.classes | {s for e in curated if e.detectors for s in e.synsets}
        self.breadth = Counter(x for synset in self.grounded for x in wordnet.ancestors(synset))
        # Concepts that are found even when the photo shows a kind that no detector has a class for.
        general = (
            e
            for e in curated
            if e.name in FAMILIES or any(x.startswith(("object:", "stuff:")) for x in e.detectors)
        )
        self.general = {synset: entry.name for entry in general for synset in entry.synsets}
        self.kinds = Counter(x for synset in wordnet.synsets.values() for x in synset.hypernyms)

    def _ancestors(self) -> set[str]:
        """Those that a concept hangs from. One with a place of its own has none of WordNet's."""
        synsets, found = self.wordnet.synsets, set()
        climbing = [*self.classes, *self.names]
        for synset in climbing:
            if synset not in found and self.names.get(synset) not in self.placed:
                climbing += synsets[synset].hypernyms
            found.add(synset)
        # `seal` stands also for the sea lion, so the eared seal would be both above and below it.
        between = (
            above
            for synset, name in self.names.items()
            for above in self.wordnet.ancestors(synset)
            if name in map(self.names.get, self.wordnet.ancestors(above))
        )
        return found.difference(between)

    def _worth_naming(self, ancestor: str) -> bool:
        """`door` is not, since of all its kinds only the sliding door can be recognised."""
        classes, file = self.breadth[ancestor], self.wordnet.synsets[ancestor].file
        covered = file == ANIMALS or classes * 4 >= self.kinds[ancestor]
        return file in THINGS and classes <= MAX_CLASSES and covered

    def _sayable(self, key: str) -> bool:
        """Whether a label would leave alone the phrases that the grammar reads by itself."""
        words = key.split()
        return not (
            key in self.taken
            or (words[1:] and self.keywords & {*words})
            or any(map(str.isdigit, words))
        )

    def _fits(self, lemma: str, synset: str) -> bool:
        """Whether a word of the synset means it, and nothing more familiar."""
        wordnet, key = self.wordnet, key_of(lemma)
        commonest = wordnet.senses[key][0] == synset and wordnet.part(key) == "n"
        if synset not in self.classes:
            return commonest and self._sayable(key)
        if key in self.taken or {"and", "or"} & {*key.split()}:
            return False
        # A class is known by its first word, and `brown bear` is worth more than its two.
        usual = lemma == wordnet.synsets[synset].lemmas[0] or " " in key
        return commonest or (usual and wordnet.photographed(key) not in self.classes - {synset})

    def _claim(self, synset: str) -> list[str]:
        lemmas = self.wordnet.synsets[synset].lemmas
        claimed = [lemma for lemma in lemmas if self._fits(lemma, synset)]
        if synset in self.classes and synset not in self.names:
            renamed = RENAMED.get(lemmas[0])
            if renamed and key_of(renamed) not in self.taken:
                claimed.insert(0, renamed)
            above = self.wordnet.synsets[self.wordnet.synsets[synset].hypernyms[0]]
            claimed = claimed or [f"{lemmas[0]} {above.lemmas[0]}"]
        self.taken.update(map(key_of, claimed))
        return sorted(dict.fromkeys(claimed), key=lambda lemma: key_of(lemma) in self.foreign)

    def concepts(self) -> list[Entry]:
        ancestors = set(filter(self._worth_naming, self._ancestors()))
        others = {*self.names, *ancestors} - self.classes
        labels = {synset: self._claim(synset) for synset in sorted(self.classes) + sorted(others)}
        for synset, words in labels.items():
            if words:
                self.names.setdefault(synset, words[0])
        return [self._entry(synset, labels[synset]) for synset in sorted(self.names)]

    def _entry(self, synset: str, words: list[str]) -> Entry:
        name = self.names[synset]
        parents = [] if name in self.placed else self.wordnet.nearest(synset, self.names)
        return Entry(
            name,
            labels=tuple(Label(word) for word in words if word != name),
            parents=tuple(parent for parent in parents if parent != name),
            detectors=(f"imagenet:{synset}",) if synset in self.classes else (),
            synsets=(synset,),
        )

    def word_list(self) -> Iterator[str]:
        """Every English word, in the lines that `ontology.english` reads."""
        wordnet = self.wordnet
        rows = {
            key: self._row(key)
            for key in wordnet.uses
            if key.count(" ") < 2 and key.replace(" ", "").isalpha()
        }
        for name in ("noun", "verb", "adj"):
            for form, base in wordnet.irregular(name).items():
                if base in rows and form.isalpha():
                    rows.setdefault(form, rows[base] if name == "noun" else f"{name[0]}\t")
        doubled = {base for form, base in wordnet.irregular("verb").items() if form.endswith("ing")}
        for verb in [
            key for key in rows if wordnet.uses.get(key, Counter())["v"] and key not in doubled
        ]:
            for form in (f"{verb.removesuffix('e')}{ending}" for ending in ("ing", "ed")):
                rows.setdefault(form, f"v{'*' * (wordnet.tagged[verb] > 2)}\t")
        return (f"{key}\t{row}" for key, row in rows.items() if " " not in key or row[0] in "np")

    def _row(self, key: str) -> str:
        wordnet = self.wordnet
        senses = wordnet.senses.get(key, [])
        flags = wordnet.part(key) + "*" * (wordnet.tagged[key] > 0 and " " not in key)
        names = [
            s
            for s in senses
            if not wordnet.synsets[s].hypernyms and wordnet.synsets[s].file in NAMED
        ]
        if flags[0] == "n" and names and names[0] == senses[0]:
            return "p\t"
        flags += "^" * bool(names)
        if flags[0] != "n" or not senses or key in MISLEADING or key.split()[0] in self.keywords:
            return f"{flags}\t"
        # An oak is a tree before it is timber.
        trees = [s for s in senses[:2] if "trees" in wordnet.nearest(s, self.names)]
        kinds = [self._kind(s) for s in trees or senses]
        # Senses are in order of use only where WordNet counted uses: a stroller may be a pram.
        doubtful = not wordnet.tagged[key] and kinds[0] == "~\tperson" and len(set(kinds)) > 1
        offensive = any(wordnet.synsets[s].offensive for s in senses[:2])
        return flags + ("\t" if doubtful or offensive else kinds[0])

    def _kind(self, synset: str) -> str:
        """The end of a word's line: the concept that can stand in for it, or loosely so."""
        if synset in self.names:
            return f"\t{self.names[synset]}"
        for above in self.wordnet.synsets[synset].hypernyms:
            narrow = above in self.grounded and self.breadth[above] <= MAX_STAND_IN
            if narrow and self.names[above] != "person":
                return f"\t{self.names[above]}"
        kinds = self.wordnet.nearest(synset, self.general)
        return f"~\t{kinds[0]}" if kinds else "\t"


def _english_keys(entry: Entry) -> set[str]:
    return {key_of(entry.name), *(key_of(x.text) for x in entry.labels if x.lang == ENGLISH)}


def main(folder: str = "/usr/share/wordnet") -> None:
    wordnet = WordNet(Path(folder))
    curated = read_turtle(
        path.read_text(encoding="utf-8") for path in VOCABULARY if path != GENERATED
    )
    generator = Generator(
        wordnet, curated, {entry.name for entry in curated if entry.parents or entry.top}
    )
    notice = [
        "Generated by scripts/build_vocabulary.py from WordNet 3.0. Do not edit.",
        "",
        *wordnet.licence,
    ]
    header = "".join(f"# {line}".rstrip() + "\n" for line in notice)
    GENERATED.write_text(f"{header}\n{write_turtle(generator.concepts())}", encoding="utf-8")
    words = "\n".join(sorted(generator.word_list()))
    WORD_LIST.write_bytes(gzip.compress(words.encode(), mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
