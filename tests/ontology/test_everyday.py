"""What people type when they do not know the grammar."""

import pytest

from ontology.errors import QueryError
from tests.ontology.tables import table


@table(
    "text, meaning",
    """
    Show me photos of my DOGS, please! → dog
    do I have any pictures of horses? → horse
    the one where the dog is on the sofa → dog above couch and touching it
    There are no people in this photo. → no person
    “red bus” → red bus
    ｄｏｇ :) → dog
    #dog #bed → dog and bed
    dog_on_beach → dog and beach
    gray aeroplanes → grey airplane
    orange → orange
    orange cat → orange cat
    the cat is orange → orange cat
    hot dogs and teddy bears → hot dog and teddy bear
    neither dogs nor cats → no dog and no cat
    people-free beach → no person and beach
    cats that aren't black → cat not black
    bus without cars and sky → bus and no car and sky
    table with a cat under it → table above cat
    bowl with fruit in it → bowl close to fruit
    person next to her dog → person close to dog
    person near a horse and riding it → person close to horse and above it and touching it
    cat and dog side by side → cat close to dog
    red, white or blue bus → red or white or blue bus
    dog near the top → dog in the top half
    dog off centre → dog not in the centre
    cat in the corner of the frame → cat in the corner
    more sky than water → sky larger than water
    cloudless sky → no clouds and sky
    dogs next to each other → dog close to dog
    dog on a white background → dog and white region in the background
    person in a crowd → person and crowd
    patch of grass → grass
    largest region sky → sky not smaller than region
    blue photos → a lot of blue region
    people > 3 → at least 4 people
    family of four → exactly 4 people
    a group of 5 people → exactly 5 people
    in the Holidays folder → folder:Holidays
    sign that says "no parking" → sign and text:"no parking"
    taken with my iphone → camera:iphone
    IMG_1234.JPG → name:"IMG_1234.JPG"
    *.png → name:".png"
    4 stars and up → rating:4-5
    unrated → not rating:1-5
    person wearing red → person in red
    something to eat → food
    tennis match → tennis player
    plane at the airport → airplane and airport
    tagged Nikon → keyword:Nikon
    group pic → group photo
    """,
)
def test_what_loses_nothing_needs_no_note(reading, notes, text, meaning):
    assert reading(text) == meaning
    assert notes(text) == ""


@table(
    "text, meaning, noted",
    r"""
    dog playing in the snow → dog and snow → “playing”
    friends → person → “friends” as “person”
    oak → trees → “oak” as “trees”
    seagull → bird and about:seagull → by meaning
    coffee table → table and about:"coffee table" → by meaning
    red and white flag → about:"red and white flag" → by meaning
    30th birthday → about:"30th birthday" → by meaning
    route 66 → about:"route 66" → by meaning
    qr code → about:"qr code" → by meaning
    a nice and large dog → dog, size at least 20% → “nice”
    mum's car → car → “mum's”
    person with a hat on → person and prefer:"person with a *hat*" → “on”
    boat with wires above it → boat and prefer:"boat with wires" → “above”
    dog behind a car → dog close to car → “behind”
    sunset over the sea → sunset and sea → “over” as “and”
    man and woman → at least 2 people → “man and woman”
    cat, mum and dad or dog → (cat and at least 2 people) or dog → “mum and dad”
    three men and a baby → at least 4 people and baby → at least 4
    a few people → between 2 and 4 people → 2 to 4
    no dogs or cats → not (dog or cat) → none of them
    animals except dogs and cats → animal and not (dog or cat) → none of them
    trip to Paris → keyword:Paris or folder:Paris → “trip”
    Tom's dog → (keyword:Tom or folder:Tom) and dog → a name
    photos of Priya → keyword:Priya or folder:Priya → a name
    my BMW → keyword:BMW or folder:BMW → a name
    C:\Users\me\dog.jpg → name:"dog.jpg" → the name
    /home/me/Rome/ → folder:Rome → the folder
    kids' toys → toy → “kids'”
    doggo dog → dog → “doggo”
    toddler in a blue shirt → blue baby and prefer:"toddler in a blue shirt" → “shirt”
    man with glasses → person and spectacles → by meaning
    coffee → coffee → partly matched by meaning
    heavy rain → about:"heavy rain" → by meaning
    a plate of pasta → pasta → “plate of”
    pics from my canon → camera:canon → the camera
    dogs taken with a Nikon → dog and camera:Nikon → the camera
    new years eve 2020 → taken from 2020-12-31 to 2021-01-01 → “new years eve 2020”
    beach day → beach → “day”
    a nice day at the beach → beach → “nice day”
    when did we go to the zoo → about:zoo → “go”
    videos of dogs → dog → only still photos
    photos and videos of dogs → dog → only still photos
    dogs but no videos → dog → only still photos
    video games → about:"video games" → by meaning
    selfies → selfie → Any large face
    favorites → favourites → 4 or 5 stars
    Paris → keyword:Paris or folder:Paris → nor places by their coordinates
    """,
)
def test_a_guess_is_noted(reading, notes, text, meaning, noted):
    assert reading(text) == meaning
    assert noted in notes(text)


@table(
    "text, meaning",
    """
    riding a bike → person above bicycle and touching it
    talking on the phone → person close to cell phone
    the one where I'm holding a fish → person close to fish
    sitting on a bench → person above bench and touching it
    lying on the beach → person and beach
    playing the guitar → person and guitar
    walking the dog → person and dog
    wearing red → person in red
    """,
)
def test_a_deed_implies_someone_who_does_it(reading, notes, text, meaning):
    assert reading(text) == meaning
    assert "a person is doing" in notes(text)


@table(
    "text, meaning",
    """
    playing kittens → cat and prefer:"playing kittens"
    walking man → person and prefer:"walking man"
    grazing in a field → field
    with a dog → dog
    playing field → about:"playing field"
    riding boots → boot
    drinking water → water
    dog holding a ball → dog close to ball
    """,
)
def test_nobody_is_implied_where_something_else_may_do_it(reading, text, meaning):
    assert reading(text) == meaning


@pytest.mark.parametrize("text", ["no videos", "2 videos", "dog near a video", "dog (no video)"])
def test_what_cannot_be_left_out_or_searched_for_says_why(reading, text):
    with pytest.raises(QueryError, match="only still photos"):
        reading(text)


def test_a_widened_word_on_its_own_suggests_a_narrower_query(reading, notes):
    suggested = notes("my Friends").split("`")[1]
    assert reading(suggested) == "person and about:friends"
    assert "`" not in notes("friends on the beach")


@table(
    "text, meaning, noted",
    """
    elefant → elephant → “elephant”
    photos of Elefants → elephant → “elephant”
    dog adn cat → dog and cat → “adn”
    dog withot people → dog and no person → “without”
    hot dgo → hot dog → “dgo”
    dooooog → dog → “dog”
    runing → about:running → “running”
    redcar → red car → “red car”
    wetsuit → about:"wet suit" → “wet suit”
    skate board → skateboard → “skateboard”
    🐶🏖️ → dog and beach → “🐶”
    dog 😍 → dog → “😍”
    """,
)
def test_a_slip_is_corrected_and_noted(reading, notes, text, meaning, noted):
    assert reading(text) == meaning
    assert noted in notes(text)


@table(
    "text, meaning",
    """
    carriage → horse cart
    railway carriage → passenger car
    sombrero → hat
    hay → hay bale
    cocina pequeña → kitchen and prefer:"small kitchen"
    small white kitchen → white kitchen and prefer:"small white kitchen"
    tall buildings downtown → building and city and prefer:"tall buildings downtown"
    white buildings downtown → white building and city
    tall giraffe → vertical giraffe
    vertical building → vertical building
    perro pequeño → dog, size at most 5%
    """,
)
def test_a_word_has_the_sense_that_people_mean(reading, text, meaning):
    assert reading(text) == reading(meaning) == meaning
