from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from cbir.words.store import shipped
from indexer.vision.evidence import MEASURES, TRAITS
from ontology import tree as t
from ontology.errors import QueryError
from ontology.language import grammar
from ontology.logic import all_tests, join
from tests.ontology.relations import RELATIONS

ONTOLOGY = shipped()
LABELS = ONTOLOGY.concepts.lexicon.keys("es")
KEYWORDS = sorted(name for _, name in ONTOLOGY.concepts.keywords)


def ordered(values):
    return st.tuples(values, values).map(sorted)


def combined(parts):
    several = st.lists(parts, min_size=2, max_size=3)
    return st.builds(join, st.sampled_from([t.And, t.Or, t.Xor]), several) | st.builds(t.Not, parts)


shares = st.integers(0, 1000).map(lambda n: n / 1000)
spans = ordered(shares).filter(lambda span: span[0] < span[1])
boxes = st.builds(lambda x, y: (x[0], y[0], x[1], y[1]), spans, spans)
texts = st.text('abcé 1"(),:-', min_size=1, max_size=8).filter(str.strip)
tricky = ["orange", "bear", "dog", "wine", "person", "sky", "beach", "bowl", "black and white"]
names = st.sampled_from(tricky) | st.sampled_from(sorted(ONTOLOGY.concepts.entries))
nouns = st.none() | names.map(ONTOLOGY.concept) | st.builds(t.Phrase, texts)
simple_tests = st.one_of(
    st.builds(t.Trait, st.sampled_from(TRAITS)),
    st.builds(t.Shade, st.tuples(*[st.integers(0, 255)] * 3)),
    st.builds(t.Place, boxes | st.just((0, 0, 0.5, 1))),
    ordered(shares).map(lambda bounds: t.Size(*bounds)),
    st.just(t.Largest()),
)


def blocks_of(nouns, tests):
    return st.builds(t.Block, nouns, st.none() | tests.map(all_tests))


def related(tests):
    placed = st.sampled_from(
        [None, *map(ONTOLOGY.concept, ["dog", "orange", "bear", "trees", "rider"])]
    )
    block = blocks_of(placed, tests)
    listed = st.builds(join, st.sampled_from([t.And, t.Or]), st.tuples(block, block))
    relations = st.lists(st.sampled_from(RELATIONS), min_size=1, max_size=2, unique=True)
    return st.builds(t.Related, relations.map(tuple), block | listed)


region_tests = st.recursive(
    simple_tests, lambda inner: combined(inner) | related(inner), max_leaves=4
)
blocks = blocks_of(nouns, region_tests)
days = st.dates(date(1900, 1, 1), date(2100, 1, 1))
days |= days.map(lambda day: day.replace(day=1)) | days.map(lambda day: day.replace(month=1, day=1))
weights = st.integers(0, 40).map(lambda n: n / 4)
examples = st.builds(
    t.Example,
    st.sampled_from(["7", "120", "uAb3"]),
    st.builds(lambda weight, sign: weight * sign, weights, st.sampled_from([1, -1])),
    st.none() | boxes,
)
emphases = st.builds(t.Emphasis, weights, weights.filter(bool)) | st.just(t.Emphasis())
requirements = st.one_of(
    blocks,
    st.builds(lambda block, bounds: t.Count(block, *bounds), blocks, ordered(st.integers(0, 20))),
    st.builds(t.Count, blocks, st.integers(0, 20), st.none()),
    st.builds(t.Amount, blocks, st.sampled_from(["little", "much", "most"])),
    st.builds(lambda name, b: t.Range(f"measure:{name}", *b), st.sampled_from(MEASURES), spans),
    ordered(days).map(lambda span: t.Taken(span[0], span[1] + timedelta(span[0] == span[1]))),
    st.builds(t.Taken, start=days) | st.builds(t.Taken, st.none(), days, st.none()),
    st.builds(t.Taken, month=st.integers(1, 12)),
    st.builds(t.Field, st.sampled_from(["folder", "name", "camera", "keyword", "text"]), texts),
    ordered(st.integers(0, 5)).map(lambda bounds: t.Rating(*bounds)),
    st.builds(t.Format, st.sampled_from(["portrait", "landscape", "square"])),
    st.builds(
        t.Like,
        st.lists(examples, min_size=1, max_size=3).map(tuple),
        st.sampled_from(t.Aspect),
        emphases,
    ),
)
queries = st.recursive(requirements, combined, max_leaves=4)

SCRAPS = [
    *'(),"-!:%+/',
    *("2", "20%", "2019", "3.5", "0", "5th", "9" * 30, "25/12/2020", "'19", "90s", "like:1"),
    *("name:x", "🐶", "elefant", "dog", "dogs", "man", "mum's", "sky", "beach", "running"),
    *("Paris", "and", "or", "not", "in", "with", "it", "red", "left"),
    *("old", "kids", "niña", "dress", "prefer:x"),
]
words = st.sampled_from(SCRAPS) | st.sampled_from(KEYWORDS) | st.sampled_from(LABELS)
sentences = st.lists(words, min_size=1, max_size=8).map(" ".join)


def test_the_grammar_has_no_conflicts():
    assert grammar.compile_grammar(strict=True)


@settings(max_examples=300)
@given(queries)
def test_a_tree_is_written_so_that_it_reads_back_in_any_language(query):
    text = ONTOLOGY.write(query)
    for lang in ONTOLOGY.languages:
        assert ONTOLOGY.read(text, lang).tree == query, text


@settings(max_examples=800)
@given(sentences | st.text(), st.sampled_from(["en", "es"]))
def test_any_text_is_either_refused_or_has_a_reading_that_means_the_same(text, lang):
    list(zip(range(5), ONTOLOGY.complete(text, lang), strict=False))
    try:
        tree = ONTOLOGY.read(text, lang).tree
    except QueryError as error:
        assert error.message
    else:
        assert ONTOLOGY.read(ONTOLOGY.write(tree), lang).tree == tree


def test_every_name_reads_as_its_own_concept_in_another_language():
    for name in ONTOLOGY.concepts.entries:
        assert ONTOLOGY.read(name, "es").tree == t.Block(t.Concept(name))
