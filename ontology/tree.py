"""The typed query tree. Sentences, example photos and sketches all become one of these.

A `Query` gives each photo a probability. A `Test` gives one to each region of a photo.
Shares of the photo, such as sizes and boxes, run from 0 to 1, with the origin at the top left.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Generic, Literal, TypeAlias, TypeVar

T_co = TypeVar("T_co", covariant=True)
Box: TypeAlias = tuple[float, float, float, float]
SOUGHT = re.compile(r"\*([^*]+)\*")


# Connectives join queries, tests, or the blocks on the far side of a relation.


@dataclass(frozen=True)
class And(Generic[T_co]):
    parts: tuple[T_co, ...]


@dataclass(frozen=True)
class Or(Generic[T_co]):
    parts: tuple[T_co, ...]


@dataclass(frozen=True)
class Xor(Generic[T_co]):
    """Exactly one of the parts."""

    parts: tuple[T_co, ...]


@dataclass(frozen=True)
class Not(Generic[T_co]):
    part: T_co


# Nouns say what a region or a photo shows.


@dataclass(frozen=True)
class Concept:
    """A word of the ontology, compiled: it holds wherever any of its groundings does."""

    name: str
    # Evidence labels such as `object:dog`: the concept's own, then those of narrower concepts.
    detectors: tuple[str, ...] = field(default=(), compare=False, repr=False)
    narrower: tuple[str, ...] = field(default=(), compare=False, repr=False)
    definitions: tuple[Query, ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class Phrase:
    """Words that the ontology lacks, matched by meaning against the whole photo."""

    text: str


Noun: TypeAlias = Concept | Phrase


# Tests hold of one region.


@dataclass(frozen=True)
class Trait:
    """A named look that the indexer scores for every region: `red`, `stripy`, `foreground`."""

    name: str


@dataclass(frozen=True)
class Shade:
    rgb: tuple[int, int, int]


@dataclass(frozen=True)
class Place:
    """The region's centre lies in `zone`."""

    zone: Box


@dataclass(frozen=True)
class Size:
    low: float = 0.0
    high: float = 1.0


@dataclass(frozen=True)
class Largest:
    """No other region of the same kind in the photo is larger."""


@dataclass(frozen=True)
class Bound:
    """A measure of a pair of regions, such as their `gap`, is over or under a limit."""

    measure: str
    over: bool
    limit: float
    doubt: float  # the margin at which it holds three times in four; 0 makes the limit sharp
    otherwise: float  # the probability on the wrong side of a sharp limit


@dataclass(frozen=True)
class Relation:
    """A word such as `above`, compiled: it holds of two regions as far as all its bounds do."""

    name: str
    bounds: tuple[Bound, ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class Related:
    """All of `relations` hold between the region and one other region that fits `other`."""

    relations: tuple[Relation, ...]
    other: Block | And[Block] | Or[Block]


Test: TypeAlias = (
    "Trait | Shade | Place | Size | Largest | Related"
    " | And[Test] | Or[Test] | Xor[Test] | Not[Test]"
)


# Queries hold of one photo.


@dataclass(frozen=True)
class Block:
    """One region that is a `noun` and passes `test`. Without a noun, any region will do."""

    noun: Noun | None = None
    test: Test | None = None


@dataclass(frozen=True)
class Count:
    """From `low` to `high` regions fit the block; no `high` means no upper limit."""

    block: Block
    low: int
    high: int | None


@dataclass(frozen=True)
class Amount:
    """How much of the photo the block's regions cover between them."""

    block: Block
    degree: Literal["little", "much", "most"]


@dataclass(frozen=True)
class Range:
    """A measure of the whole photo, such as `measure:brightness`, lies within bounds."""

    measure: str
    low: float = 0.0
    high: float = 1.0


@dataclass(frozen=True)
class Taken:
    """Taken from `start` up to, but not on, `end`; and in `month` of any year, if one is given."""

    start: date | None = None
    end: date | None = None
    month: int | None = None


@dataclass(frozen=True)
class Field:
    """A text of the photo's contains `text`, whatever its case and accents."""

    name: Literal["folder", "name", "camera", "keyword", "text"]
    text: str


@dataclass(frozen=True)
class Rating:
    low: int
    high: int


@dataclass(frozen=True)
class Format:
    shape: Literal["portrait", "landscape", "square"]


class Aspect(StrEnum):
    """The respect in which photos are alike."""

    CONTENT = "content"
    COLOUR = "colour"
    TEXTURE = "texture"
    LAYOUT = "layout"
    OBJECT = "object"
    SHAPE = "shape"


@dataclass(frozen=True)
class Example:
    """A library photo (its id, all digits) or an upload (`u`, then letters and digits)."""

    id: str
    weight: float = 1.0  # negative: unlike this one
    region: Box | None = None


@dataclass(frozen=True)
class Emphasis:
    """How much each quality counts when the regions of examples are matched."""

    content: float = 1.0
    colour: float = 0.0
    texture: float = 0.0
    shape: float = 0.0
    position: float = 0.0


@dataclass(frozen=True)
class Like:
    examples: tuple[Example, ...]
    aspect: Aspect = Aspect.CONTENT
    emphasis: Emphasis = Emphasis()


@dataclass(frozen=True)
class Preference:
    """Puts first the photos that are nearest in meaning to `text`. It comes last in a query."""

    text: str
    # Those of its words that are not known things, if only some are: `rainy`, of `rainy street`.
    stressed: str = field(default="", compare=False, repr=False)
    # The known things that the text has between asterisks, which their detectors look for too.
    sought: tuple[Concept, ...] = field(default=(), compare=False, repr=False)

    @property
    def words(self) -> str:
        return SOUGHT.sub(r"\1", self.text)


Query: TypeAlias = (
    "Block | Count | Amount | Range | Taken | Field | Rating | Format | Like | Preference"
    " | And[Query] | Or[Query] | Xor[Query] | Not[Query]"
)
