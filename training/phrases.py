"""The soft match: a linear map from the meaning of a text to a probe of content vectors."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.linear_model import LogisticRegression, Ridge

from indexer.vision import boxes, scenes
from indexer.vision.arrays import Array, unit
from indexer.vision.networks import inference
from training import fitting
from training.data import Data, Photo

text_vector = cache(inference.text_vector)
COMMON = 8  # photos, for a word to take part in calibration
PLAIN = 0.02  # of the photo


def words(photo: Photo) -> Counter[str]:
    """In how many of its captions each word is."""
    found = (set(re.findall("[a-z]{3,}", text.lower())) for text in photo.labels["captions"])
    return Counter(word for each in found for word in each - ENGLISH_STOP_WORDS)


def described(photos: list[Photo]) -> tuple[list[str], Array]:
    """The common words, and for each photo and word, whether any caption has it."""
    counts = [words(photo) for photo in photos]
    agreed = Counter(word for each in counts for word, count in each.items() if count > 1)
    common = sorted(word for word, count in agreed.items() if COMMON <= count < len(photos) / 10)
    table = np.array([[each[word] for word in common] for each in counts])
    return common, (table > 0).astype(float)


def train(data: Data) -> None:
    captioned, places = data.photos("coco-objects"), data.photos("places")
    photos = captioned + places
    contents = np.array([scenes.content(photo.view(studying=False)) for photo in photos])
    folds = np.array([photo.fold for photo in photos])
    weights = np.repeat([1, 0.15], [len(captioned), len(places)])
    ordinary, evening, meanings = _meanings(captioned, places)

    @cache
    def surprise(fold: int | None) -> Array:
        """Text to probe, for how much more a photo means the text than photos usually do."""
        used = weights * (folds != fold)
        ridge = Ridge(alpha=1).fit(contents, meanings, used)
        usual = np.average(contents, axis=0, weights=used)
        return evening @ np.column_stack([ridge.coef_, -ridge.coef_ @ usual])

    common, truth = described(captioned)
    texts = np.array([text_vector(word) for word in common]) - ordinary
    inputs = np.column_stack([contents, np.ones(len(photos))])[: len(captioned)]
    scores = np.zeros(truth.shape)
    for fold in np.unique(folds):
        held_out = folds[: len(captioned)] == fold
        scores[held_out] = inputs[held_out] @ (texts @ surprise(fold)).T
    curve = LogisticRegression(C=1e4).fit(scores.reshape(-1, 1), truth.ravel())
    level = np.append(np.zeros(contents.shape[1]), curve.intercept_ - np.log(_told(captioned)))

    def head(fold: int | None) -> dict[str, Array]:
        linear = curve.coef_ * surprise(fold)
        return {"linear": linear, "bias": level - ordinary @ linear}

    fitting.publish(data, "phrases", head)


def _meanings(captioned: list[Photo], places: list[Photo]) -> tuple[Array, Array, Array]:
    """The mean of words' vectors, a map that evens out their spread, and what each photo means.

    Words are embedded one by one, since that is how most of them are asked for.
    """
    counts = [words(photo) for photo in captioned]
    having = Counter(word for each in counts for word in each)
    vectors = np.array([text_vector(word) for word in sorted(having)])
    ordinary, spread = vectors.mean(axis=0), np.cov(vectors.T)
    # The directions in which words vary most are shared by unrelated ones, so they count for less.
    evening = np.linalg.inv(spread / spread.diagonal().mean() + np.eye(len(spread)))

    def said(counted: Counter[str]) -> Array:
        telling = [n * np.log(len(counts) / having[word]) for word, n in counted.items()]
        return telling @ (np.array([text_vector(word) for word in counted]) - ordinary)

    named = [text_vector(photo.scene) - ordinary for photo in places]
    # Each set is centred by itself, or the map would mostly learn which set a photo is from.
    sets = unit(np.array([said(each) for each in counts])), unit(np.array(named))
    return ordinary, evening, np.concatenate([each - each.mean(axis=0) for each in sets])


def _told(photos: list[Photo]) -> float:
    """How often captions name what is plain to see, going by the things that have boxes."""
    named = [
        photo.mentions(f"{name}e?s?") > 0
        for photo in photos
        for name in {n for n, box in zip(*photo.boxes(), strict=True) if boxes.areas(box) > PLAIN}
    ]
    return float(np.mean(named))
