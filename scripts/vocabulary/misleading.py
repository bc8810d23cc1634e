"""Where WordNet's sense of a word is not the one that people mean. The lists are model-written."""

# Words that mostly mean something other than their ImageNet class, and what to call that instead.
RENAMED = {
    "admiral": "admiral butterfly",
    "amphibian": "amphibious vehicle",
    "baseball": "hardball",
    "bow": "archery bow",
    "chest": "storage chest",
    "cricket": "cricket insect",
    "ear": "ear of corn",
    "file": "filing cabinet",
    "kite": "kite bird",
    "maillot": "leotard",
    "monitor": "computer monitor",
    "nail": "metal nail",
    "nipple": "bottle teat",
    "pole": "long pole",
    "reel": "fishing reel",
    "rule": "ruler",
    "sombrero": "Mexican hat",
    "sorrel": "sorrel horse",
    "vault": "vaulted ceiling",
    "wing": "airplane wing",
}
# Words that mostly mean something other than the synset that would claim them.
MISLEADING = {
    *RENAMED,
    *("ai", "bars", "brass", "cro", "drop", "entanglement", "facility", "fencing", "fixture"),
    *("hip", "hose", "housing", "lhasa", "liner", "lodging", "nutrient", "obstruction", "outlet"),
    *("outpouring", "paraphernalia", "pick", "piece", "pirate", "racer", "receiver", "rig"),
    *("ringlet", "saloon", "sinker", "slot", "stick", "walking stick", "ware"),
}
