"""The one door to the vocabulary and the language."""

from __future__ import annotations

import hashlib
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from ontology.concepts import Concepts
from ontology.entries import ENGLISH, NOUN, Entry, key_of
from ontology.errors import QueryError
from ontology.language.completion import Completion, complete
from ontology.language.reader import Reading, read
from ontology.language.writer import Writer
from ontology.lexicon import Lexicon
from ontology.logic import TESTS, leaves
from ontology.tree import Concept, Noun, Query, Test

HERE = Path(__file__).parent
VOCABULARY = sorted((HERE / "vocabulary").glob("*.ttl"))


class Ontology:
    """Immutable, and safe to share between threads."""

    def __init__(self, entries: Iterable[Entry], lexicon: Lexicon) -> None:
        self.concepts = Concepts(entries, lexicon)

    @staticmethod
    @cache
    def shipped(cache_dir: Path) -> Ontology:
        """The vocabulary that comes with the program. Its Turtle is parsed only when it changes."""
        sources = [*VOCABULARY, *(HERE / f"{name}.py" for name in ("entries", "lexicon", "turtle"))]
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
        path = Path(cache_dir) / f"vocabulary-{digest}.pickle"
        try:
            return Ontology(*pickle.loads(path.read_bytes()))
        except (OSError, EOFError, pickle.UnpicklingError):
            from ontology.turtle import read_turtle

        entries = read_turtle(source.read_text(encoding="utf-8") for source in VOCABULARY)
        lexicon = Lexicon(entries)
        with suppress(OSError):  # without a cache, starting is only slower
            path.parent.mkdir(parents=True, exist_ok=True)
            for stale in path.parent.glob("vocabulary-*.pickle"):
                stale.unlink(missing_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
                pickle.dump((entries, lexicon), file)
            Path(file.name).replace(path)
        return Ontology(entries, lexicon)

    @property
    def languages(self) -> list[str]:
        return list(self.concepts.lexicon.endings)

    def read(self, text: str, lang: str = ENGLISH) -> Reading:
        """`lang` is a language tag, such as `es-MX`. English is understood in every language."""
        return read(text, self._language(lang), self.concepts)

    def write(self, tree: Query | Test | Noun) -> str:
        """English that reads back as `tree`, in any language. A test or a noun is a fragment."""
        text = Writer(self.concepts).write(tree)
        if all(isinstance(leaf, (*TESTS, Concept)) for leaf in leaves(tree)):
            return text
        explicit = Writer(self.concepts, explicit=True)
        try:
            understood = self.read(text).tree
        except QueryError:
            return explicit.write(tree)
        return (
            text
            if understood == tree or explicit.write(understood) == explicit.write(tree)
            else explicit.write(tree)
        )

    def complete(self, text: str, lang: str = ENGLISH) -> Iterator[Completion]:
        """The words that could finish or follow the last word of `text`, likeliest first."""
        return complete(text, self._language(lang), self.concepts)

    def concept(self, name: str, lang: str = ENGLISH) -> Concept | None:
        """The concept that has this label."""
        words = key_of(name).split()
        length, senses = self.concepts.lexicon.longest(words, self._language(lang))
        nouns = (s.name for s in senses if s.role == NOUN and length == len(words))
        return self.concepts.compile(found) if (found := next(nouns, None)) else None

    def concept_for(self, label: str) -> Concept | None:
        """The concept that an evidence label, such as `object:dog`, stands for."""
        name = self._detected.get(label)
        return self.concepts.compile(name) if name else None

    @cached_property
    def _detected(self) -> dict[str, str]:
        # Where several concepts share a detector, it belongs to the one that has fewest others.
        entries = sorted(self.concepts.entries.values(), key=lambda entry: -len(entry.detectors))
        return {label: entry.name for entry in entries for label in entry.detectors}

    def _language(self, tag: str) -> str:
        lang = tag.lower().replace("_", "-").partition("-")[0]
        return lang if lang in self.languages else ENGLISH
