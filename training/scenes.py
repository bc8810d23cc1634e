"""The heads for scenes and settings.

MiniPlaces' photos are small and empty of people, and each is one of its scenes. COCO's captions add
the same scenes with people in them, and photos that are none of them.
"""

from __future__ import annotations

import numpy as np

from indexer.vision import boxes
from indexer.vision.arrays import Array
from indexer.vision.labels import SCENES
from training import fitting
from training.data import Data, Photo
from training.fitting import Examples, Recipe
from training.pages import Page, pages

SHRINKAGE, TEMPER = 0.5, 0.16
INDOORS = (
    "airport_terminal aquarium art_gallery assembly_line auditorium bakery/shop ballroom "
    "banquet_hall bar bathroom beauty_salon bedroom bookstore bowling_alley boxing_ring "
    "bus_interior butchers_shop candy_store classroom clothing_store cockpit coffee_shop "
    "conference_room corridor dining_room food_court hospital_room kindergarden_classroom kitchen "
    "laundromat living_room lobby locker_room martial_arts_gym museum/indoor office restaurant "
    "shower stage/indoor staircase subway_station/platform supermarket"
)
CAPTIONED = {
    "baseball field": "baseball",
    "bathroom": "bathroom|restroom",
    "bedroom": "bedroom|bed",
    "coast": "beach|ocean",
    "harbor": "harbor|marina|docked",
    "kitchen": "kitchen",
    "living room": "living room|couch|sofa",
    "market outdoor": "market",
    "office": "office|desk",
    "parking lot": "parking lot",
    "railroad track": "tracks",
    "restaurant": "restaurant",
    "runway": "runway|tarmac",
    "ski slope": "ski|skis|skiers?|skiing|snowboard\\w*",
}
NO_SCENE = "tennis|skateboard\\w*|frisbee|elephants?|giraffes?|sheep|cows?"
INSIDE = "kitchen|room|bathroom|bedroom|bed|couch|office|desk|indoors?|restaurant|wii|oven"
OUTSIDE = "street|field|beach|ocean|snow|park|outside|outdoors?|road|grass|sky|slope|waves?|kites?"


def train_scenes(data: Data) -> None:
    examples, choices = Examples(), np.eye(len(SCENES) + 1)
    for photo in data.photos("places", "coco-objects", "faces") + pages(data):
        if (index := scene(photo)) is not None:
            weight = 1 if photo.collection == "places" else 0.3
            examples.add(photo, photo.view(studying=False).gist[None], choices[index], weight)
    recipe = Recipe(steps=800, batch=256, rate=0.002, decay=0.03, loss=fitting.one_of)
    gists, targets, weights, folds = examples.arrays()

    def fit(fold: int | None) -> dict[str, Array]:
        used = weights * (folds != fold)
        # With 70 photos a scene both overfit, but differently, and their mean beats either.
        both = fitting.fit(gists, targets, used, recipe), _discriminant(gists, targets, used)
        return {key: (both[0][key] + both[1][key]) / 2 for key in both[0]}

    fitting.publish(data, "scenes", fit)


def _discriminant(inputs: Array, targets: Array, weights: Array) -> dict[str, Array]:
    """Fisher's linear discriminant, its covariance shrunk and its overconfidence tempered."""
    x, shares = inputs.astype(np.float32), (targets * weights[:, None]).astype(np.float32)
    centre, spread = x.mean(axis=0), x.std(axis=0) + 0.01
    x = (x - centre) / spread
    means = shares.T @ x / shares.sum(axis=0)[:, None]
    say = np.sqrt(weights / weights.sum(), dtype=np.float32)
    rest = (x - means[targets.argmax(axis=1)]) * say[:, None]
    axes = TEMPER * np.linalg.solve(rest.T @ rest + SHRINKAGE * np.eye(len(centre)), means.T)
    linear = axes / spread[:, None]
    return {"linear": linear, "bias": -(means.T * axes).sum(axis=0) / 2 - centre @ linear}


def train_settings(data: Data) -> None:
    examples = Examples()
    for photo in data.photos("places", "coco-objects", "stanford", "light") + pages(data):
        weight = {"places": 1, "light": 2}.get(photo.collection, 3)
        targets = np.array([indoors(photo), *light(photo)])
        examples.add(photo, photo.view(studying=False).gist[None], targets, weight)
    fitting.train(data, "settings", examples, Recipe(steps=800, batch=256, rate=0.002, decay=0.02))


def scene(photo: Photo) -> int | None:
    """Its index in SCENES, one more than the last for none of them, or None if unknown."""
    if photo.scene:
        return SCENES.index(f"scene:{photo.scene}")
    named = [name for name, words in CAPTIONED.items() if photo.mentions(words) >= 2]
    if named:
        return SCENES.index(f"scene:{named[0]}") if len(named) == 1 else None
    filled = boxes.areas(photo.boxes()[1]).max(initial=0) > 0.6
    close_up = filled or photo.collection in ("faces", "pages")
    return len(SCENES) if close_up or photo.mentions(NO_SCENE) >= 3 else None


def indoors(photo: Photo) -> float:
    if name := photo.labels.get("scene"):
        return name in INDOORS.split()
    if photo.collection == "stanford" or photo.labels.get("label") in ("sunset", "day", "night"):
        return False
    inside, outside = photo.mentions(INSIDE), photo.mentions(OUTSIDE)
    return inside > outside if abs(inside - outside) >= 2 else np.nan


def light(photo: Photo) -> tuple[float, float]:
    """Whether it is night, and whether it is sunset."""
    if isinstance(photo, Page):
        return 0, 0
    if label := photo.labels.get("label"):
        return np.nan if label == "not sunset" else label == "night", label == "sunset"
    # The other sets do not say. Few of their photos are either, and those are dark or glowing.
    night, sunset = photo.mentions("night|nighttime"), photo.mentions("sunset|sunrise|dusk")
    top = np.asarray(photo.image().resize((8, 8)), float)[:3].mean(axis=(0, 1))
    outside = indoors(photo) != 1
    dark, glowing = outside and top.max() < 70, outside and top[0] > top[2] + 30
    return (
        1 if night else np.nan if dark else 0,
        1 if sunset else np.nan if glowing and not night else 0,
    )
