"""Makes concepts of ImageNet's classes, and gives all concepts WordNet's synonyms and ancestors."""

from __future__ import annotations

from collections import Counter

from ontology.entries import Entry, Label, key_of
from scripts.vocabulary.curated import CLASSES, Curated
from scripts.vocabulary.misleading import MISLEADING, RENAMED
from scripts.vocabulary.wordnet import ANIMALS, THINGS, WordNet

MAX_KINDS = 45  # an ancestor of more, such as `artifact`, is too vague to be worth a search
MIN_COVERAGE = 0.25  # detected kinds of an ancestor, for each of its children in WordNet


def concepts(wordnet: WordNet, curated: Curated) -> list[Entry]:
    """An entry for each synset that has a name, which adds to the curated entry of that name."""
    others = {*curated.names, *_ancestors(wordnet, curated)} - CLASSES
    labeller = Labeller(wordnet, curated)
    # A word goes to the first synset that claims it, so those that can be detected choose first.
    labels = {synset: labeller.claim(synset) for synset in sorted(CLASSES) + sorted(others)}
    names = {synset: words[0] for synset, words in labels.items() if words} | curated.names

    def entry(synset: str, name: str) -> Entry:
        parents = [] if name in curated.placed else wordnet.nearest(synset, names)
        return Entry(
            name,
            labels=tuple(Label(word) for word in labels[synset] if word != name),
            parents=tuple(parent for parent in parents if parent != name),
            detectors=(f"imagenet:{synset}",) if synset in CLASSES else (),
            synsets=(synset,),
        )

    return [entry(synset, name) for synset, name in sorted(names.items())]


def _ancestors(wordnet: WordNet, curated: Curated) -> set[str]:
    """The synsets above the concepts that deserve to be concepts too."""
    children = Counter(x for synset in wordnet.synsets.values() for x in synset.hypernyms)

    def worth_naming(synset: str) -> bool:
        """`door` is not, since of all its kinds only the sliding door can be recognised."""
        kinds, subject = curated.detected_kinds[synset], wordnet.synsets[synset].subject
        covered = subject == ANIMALS or kinds >= MIN_COVERAGE * children[synset]
        return subject in THINGS and kinds <= MAX_KINDS and covered

    found, climbing = set(), [*CLASSES, *curated.names]
    while climbing:
        synset = climbing.pop()
        if synset not in found and curated.names.get(synset) not in curated.placed:
            climbing += wordnet.synsets[synset].hypernyms
        found.add(synset)
    # `seal` stands also for the sea lion, so the eared seal would be both above and below it.
    between = {
        above
        for synset, name in curated.names.items()
        for above in wordnet.ancestors(synset)
        if name in map(curated.names.get, wordnet.ancestors(above))
    }
    return set(filter(worth_naming, found - between))


class Labeller:
    """Hands out each word once."""

    def __init__(self, wordnet: WordNet, curated: Curated) -> None:
        self.wordnet, self.curated = wordnet, curated
        self.taken = MISLEADING | curated.english

    def claim(self, synset: str) -> list[str]:
        """Its words, the fittest for a name first."""
        words = [x for x in self.wordnet.synsets[synset].lemmas if self._fits(key_of(x), synset)]
        if synset in CLASSES and synset not in self.curated.names:
            words = self._with_a_name(synset, words)
        self.taken.update(map(key_of, words))
        # A name is read the same in every language, so it had better not be a foreign word.
        return sorted(dict.fromkeys(words), key=lambda word: key_of(word) in self.curated.foreign)

    def _with_a_name(self, synset: str, words: list[str]) -> list[str]:
        """Every class needs one: at worst, its first word and that of its parent."""
        synsets = self.wordnet.synsets
        first, parent = synsets[synset].lemmas[0], synsets[synsets[synset].hypernyms[0]]
        if first in RENAMED and key_of(RENAMED[first]) not in self.taken:
            return [RENAMED[first], *words]
        return words or [f"{first} {parent.lemmas[0]}"]

    def _fits(self, key: str, synset: str) -> bool:
        """Whether a word of the synset means it, and nothing more familiar."""
        if key in self.taken:
            return False
        wordnet, words = self.wordnet, key.split()
        commonest = wordnet.senses[key][0] == synset and wordnet.usual_part(key) == "n"
        if synset not in CLASSES:
            return commonest and not self._hides_grammar(words)
        if {"and", "or"} & {*words}:
            return False
        # A class is known by its first word, and `brown bear` is worth more than its two.
        usual = key == key_of(wordnet.synsets[synset].lemmas[0]) or len(words) > 1
        return commonest or (usual and wordnet.photographed(key) not in CLASSES - {synset})

    def _hides_grammar(self, words: list[str]) -> bool:
        """Whether the label is a phrase that the language would otherwise read by itself."""
        has_a_keyword = len(words) > 1 and not self.curated.keywords.isdisjoint(words)
        return has_a_keyword or any(map(str.isdigit, words))
