"""Close comparison of two photos, too slow for a library and meant for re-ranking a shortlist.

`same_object` and `same_shape` each have `prepare(pixels) -> features`, and
`match(prototype's features, target's features) -> Match`. Larger photos are shrunk to their `SIDE`.
"""
