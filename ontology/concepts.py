"""Compiles entries into the concepts and tests of the query tree, each when it is first used."""

from __future__ import annotations

import copy
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from ontology.entries import ENGLISH, NOUN, Entry
from ontology.errors import QueryError
from ontology.lexicon import Lexicon, Sense
from ontology.logic import children
from ontology.tree import Bound, Concept, Query, Relation, Test, Trait

MAX_NESTING = 12  # of definitions
MAX_NODES = 2500  # in a query, with its definitions written out
MAX_HEIGHT = 100  # of the same tree
BOUND = re.compile(r"(.+) ([<>]) (\S+) (?:± (\S+)|else (\S+))")

# Reads a definition, whose own words it looks up in the concepts that it is given.
Parse: TypeAlias = Callable[[str, "Concepts"], Query]


class Circular(QueryError):
    pass


class Concepts:
    def __init__(self, entries: Iterable[Entry], lexicon: Lexicon, parse: Parse) -> None:
        self.lexicon, self._parse = lexicon, parse
        self.entries: dict[str, Entry] = {}
        self.keywords: dict[tuple[str, str], Entry] = {}
        self.children: dict[str, list[str]] = defaultdict(list)
        for entry in entries:
            if entry.role == NOUN:
                self.entries[entry.name] = entry
            else:
                self.keywords[entry.role, entry.name] = entry
        for entry in self.entries.values():
            for parent in entry.parents:
                self.children[parent].append(entry.name)
        self._compiled: dict[str, Concept] = {}
        self._extents: dict[str, tuple[int, int]] = {}
        self._tests: dict[tuple[str, str], Test] = {}
        self._names: dict[Test, str] = {}
        self._defining: tuple[str, ...] = ()

    def descendants(self, name: str) -> list[Entry]:
        return [self.entries[x] for x in _reachable(name, lambda x: self.children.get(x, ()))]

    def ancestors(self, name: str) -> list[str]:
        return _reachable(name, lambda x: [p for p in self.entries[x].parents if p in self.entries])

    def compile(self, name: str) -> Concept:
        if name in self._compiled:
            return self._compiled[name]
        if name in self._defining:
            circle = [*self._defining[self._defining.index(name) :], name]
            raise Circular(f"The definition is circular: {' → '.join(circle)}.")
        if len(self._defining) >= MAX_NESTING:
            raise QueryError(f"Definitions can be nested up to {MAX_NESTING} deep.")
        inner = copy.copy(self)  # shares the caches, but leaves other threads their own trail
        inner._defining = (*self._defining, name)
        entry, below = self.entries[name], self.descendants(name)
        definitions = [self._parse(text, inner) for text in entry.definitions]
        definitions += inner._inherited(below)
        narrower = dict.fromkeys(label for other in below for label in other.detectors)
        concept = Concept(name, entry.detectors, tuple(narrower), tuple(definitions))
        self.check_size(concept)
        self._compiled[name] = concept
        return concept

    def _inherited(self, descendants: list[Entry]) -> Iterator[Query]:
        for text in (text for entry in descendants for text in entry.definitions):
            try:
                yield self._parse(text, self)
            except Circular:
                continue  # a rider is defined as a kind of person, and so adds nothing to `person`

    def check_size(self, tree: Query | Concept) -> None:
        nodes, height = self._extent(tree)
        if nodes > MAX_NODES or height > MAX_HEIGHT:
            raise QueryError(
                f"With its words' definitions written out, this has more than {MAX_NODES:,} parts "
                f"or {MAX_HEIGHT} levels. Simplify it."
            )

    def _extent(self, node: Any) -> tuple[int, int]:
        cached = isinstance(node, Concept) and self._compiled.get(node.name) is node
        if cached and node.name in self._extents:
            return self._extents[node.name]
        parts = [
            self._extent(x)
            for x in (node.definitions if isinstance(node, Concept) else children(node))
        ]
        extent = 1 + sum(nodes for nodes, _ in parts), 1 + max((h for _, h in parts), default=0)
        if cached:
            self._extents[node.name] = extent
        return extent

    def test(self, sense: Sense) -> Test:
        """A look or a place: one of the indexer's traits, or else defined in the language."""
        key = sense.role, sense.name
        if key not in self._tests:
            trees: list[Any] = [self._parse(text, self) for text in self.keywords[key].definitions]
            self._tests[key] = trees[0].test if trees else Trait(sense.value)
        return self._tests[key]

    def relation(self, name: str) -> Relation:
        return Relation(name, tuple(map(_bound, self.keywords["RELATION", name].bounds)))

    def name_of(self, test: Test) -> str | None:
        """The words for a trait or a place that has a name."""
        if not self._names:
            self._names.update(
                {
                    self.test(Sense(role, name, entry.value)): name
                    if role == "LOOK"
                    else f"in the {name}"
                    for (role, name), entry in self.keywords.items()
                    if role == "PLACE" or (role == "LOOK" and entry.value)
                }
            )
        return self._names.get(test)

    def word_for(self, role: str, value: str) -> str:
        return next(e.name for e in self.keywords.values() if (e.role, e.value) == (role, value))

    def plural(self, name: str) -> str:
        labels = self.entries[name].labels if name in self.entries else ()
        irregular = (x.text for x in labels if x.kind == "plural" and x.lang == ENGLISH)
        regular = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|ch|sh)$", r"\1e", name)) + "s"
        return next(irregular, regular)

    def is_a(self, name: str, broader: str) -> bool:
        return broader in [name, *self.ancestors(name)]


def _bound(text: str) -> Bound:
    if not (match := BOUND.fullmatch(text)):
        raise ValueError(f"“{text}” is not a bound, such as “gap < 0.08 ± 0.03”.")
    measure, sign, *numbers = match.groups(default="0")
    return Bound(measure, sign == ">", *map(float, numbers))


def _reachable(start: str, steps: Callable[[str], Iterable[str]]) -> list[str]:
    queue, seen = [start], {start}
    for current in queue:
        new = [name for name in steps(current) if name not in seen]
        seen.update(new)
        queue += new
    return queue[1:]
