"""Lists every English word of one or two parts, each with the concept that it is a kind of."""

from __future__ import annotations

from ontology.english import EnglishWord
from ontology.kinds import PERSON
from scripts.vocabulary.curated import Curated
from scripts.vocabulary.misleading import MISLEADING
from scripts.vocabulary.wordnet import PARTS, WordNet

MAX_STAND_IN = 10  # a concept with more kinds, such as `bird`, says too little about one of them
COMMON_VERB = 3  # uses in the corpus, from which its `-ing` and `-ed` are worth correcting to


class WordList:
    def __init__(self, wordnet: WordNet, curated: Curated, names: dict[str, str]) -> None:
        """`names` are those of all concepts, by synset."""
        self.wordnet, self.curated, self.names = wordnet, curated, names

    def words(self) -> dict[str, EnglishWord]:
        words = {
            key: self._word(key)
            for key in self.wordnet.uses
            if key.count(" ") < 2 and key.replace(" ", "").isalpha()
        }
        self._add_irregular_forms(words)
        self._add_participles(words)
        return {key: word for key, word in words.items() if " " not in key or word.part in "np"}

    def _add_irregular_forms(self, words: dict[str, EnglishWord]) -> None:
        for name in ("noun", "verb", "adj"):
            for form, base in self.wordnet.irregular(name).items():
                if base in words and form.isalpha():
                    word = words[base] if name == "noun" else EnglishWord(PARTS[name])
                    words.setdefault(form, word)

    def _add_participles(self, words: dict[str, EnglishWord]) -> None:
        wordnet = self.wordnet
        listed = {base for form, base in wordnet.irregular("verb").items() if form.endswith("ing")}
        for verb, uses in wordnet.uses.items():
            if uses["v"] and verb in words and verb not in listed:
                word = EnglishWord("v", common=wordnet.in_corpus[verb] >= COMMON_VERB)
                for ending in ("ing", "ed"):
                    words.setdefault(verb.removesuffix("e") + ending, word)

    def _word(self, key: str) -> EnglishWord:
        wordnet = self.wordnet
        part, senses = wordnet.usual_part(key), wordnet.senses.get(key, [])
        names = [wordnet.synsets[sense].is_a_name for sense in senses]
        if part == "n" and names and names[0]:
            return EnglishWord("p")
        word = EnglishWord(part, wordnet.in_corpus[key] > 0 and " " not in key, any(names))
        if part != "n" or not senses or self._would_mislead(key):
            return word
        # An oak is a tree before it is timber.
        trees = [sense for sense in senses[:2] if "trees" in wordnet.nearest(sense, self.names)]
        kinds = [self._stand_in(sense) for sense in trees or senses]
        # Senses are in order of use only where WordNet counted uses: a stroller may be a pram.
        if kinds[0] == (PERSON, True) and len(set(kinds)) > 1 and not wordnet.in_corpus[key]:
            return word
        kind_of, loosely = kinds[0]
        return word._replace(kind_of=kind_of, loosely=loosely)

    def _would_mislead(self, key: str) -> bool:
        offensive = any(self.wordnet.synsets[x].offensive for x in self.wordnet.senses[key][:2])
        return offensive or key in MISLEADING or key.split()[0] in self.curated.keywords

    def _stand_in(self, synset: str) -> tuple[str, bool]:
        """The concept to search for in its place, if any, and whether that is only a loose fit."""
        if synset in self.names:
            return self.names[synset], False
        for parent in self.wordnet.synsets[synset].hypernyms:
            narrow = self.curated.detected_kinds[parent] <= MAX_STAND_IN
            if parent in self.curated.detected and narrow and self.names[parent] != PERSON:
                return self.names[parent], False
        kinds = self.wordnet.nearest(synset, self.curated.general)
        return (kinds[0], True) if kinds else ("", False)
