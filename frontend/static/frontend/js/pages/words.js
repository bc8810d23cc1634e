// Browses the ontology: each word's family, what it rests on, and photos of it.

import { isPlainClick, parameter, searchUrl } from "../lib/address.js";
import { get, latestOnly, onRefusal, withParameters } from "../lib/api.js";
import { button, byId, debounce, el, emptyState, facts, fill, icon, isAdministrator, section } from "../lib/dom.js";
import { counted, number } from "../lib/format.js";
import { listing } from "../lib/listing.js";
import { lessonUrl } from "../lib/teaching.js";
import { coverLink, photoLink } from "../photos/thumbnails.js";
import { defineWord, deleteWord, editWord, importWords, wordPath } from "./word-editor.js";

const PHOTOS_SHOWN = 12;
const COVERS_SHOWN = 16;
const MOST_DETECTORS = 8;
const fresh = latestOnly();

const wordUrl = (word) => withParameters(location.pathname, { word });

/** Makes a link show its word without loading the page afresh. */
function opening(name, link) {
  link.addEventListener("click", (event) => {
    if (!isPlainClick(event)) return;
    event.preventDefault();
    open(name);
  });
  return link;
}

const wordLink = (selector, name, ...content) => opening(name, el(selector, { href: wordUrl(name), "data-word": name }, content));

const loadWords = listing(byId("words"), "words/", {
  empty: el("p.muted", {}, "No such word."),
  row: ({ name, label, count }) => el("li", {},
    wordLink(count === 0 ? "a.muted" : "a", name, el("span.clipped", {}, label), " ", el("small.muted", {}, count ? number(count) : ""))),
});

const filterWords = () => loadWords({ q: byId("filter").value.trim(), own: byId("own").checked }).then(markCurrent);

function markCurrent() {
  for (const link of byId("words").querySelectorAll("a")) link.ariaCurrent = link.dataset.word === parameter("word");
}

async function open(name) {
  history.pushState(null, "", wordUrl(name));
  await showWord();
  byId("word").focus({ preventScroll: true });
  byId("word").scrollIntoView({ block: "nearest" });
}

const afterChange = (name) => Promise.all([open(name), filterWords()]);

async function showWord() {
  const [name, signal] = [parameter("word"), fresh()];
  markCurrent();
  if (!name) return fill(byId("word"), commonest(await get("overview/", {}, signal)));
  const word = await get(wordPath(name), {}, signal);
  const photos = el("div.squares");
  fill(byId("word"), describe(word, photos));
  // Words for places and relations are not searches by themselves.
  const { results } = await get("search/", { q: word.name, limit: PHOTOS_SHOWN }, signal).catch(onRefusal(() => ({ results: [] })));
  fill(photos, results.map((photo) => el("div.tile", {}, photoLink(photo, searchUrl(word.name, { photo: photo.id })))));
}

function commonest({ facets }) {
  const covers = facets.filter(({ group }) => group !== "examples").sort((a, b) => b.count - a.count).slice(0, COVERS_SHOWN);
  if (!covers.length) return emptyState("book-open", "Choose a word", "See its synonyms, its broader and narrower words, and your photos of it.");
  const link = ({ query, count, cover }) => opening(query, coverLink(wordUrl(query), { label: query, count, cover }));
  return section("Commonest in this library", el("div.covers", {}, covers.map(link)));
}

function describe(word, photos) {
  const chips = (names) => names.length && el("div.row", {}, names.map((name) => wordLink("a.chip", name, name)));
  const unlisted = word.detectors.length - MOST_DETECTORS;
  return [
    el("div.stack", {},
      el("div.row", {},
        el("h2", {}, word.label),
        word.own && el("span.badge.accent", {}, word.taught ? "Taught" : word.shipped ? "With your synonyms" : "Your own"),
        el("span.grow"),
        isAdministrator && editing(word),
        word.count > 0 && el("a.button.primary", { href: searchUrl(word.name) }, icon("search"), counted(word.count, "photo")),
      ),
      word.comment && el("p.muted", {}, word.comment),
      word.count === 0 ? el("p.muted", {}, "No photo in this library shows it.") : photos,
    ),
    facts([
      ["Means", word.definition && el("code", {}, word.definition)],
      ["Also called", word.synonyms.map(({ text, lang }) => (lang && lang !== "en" ? `${text} (${lang})` : text)).join(", ")],
      ["Seen by", word.detectors.slice(0, MOST_DETECTORS).join(", ") + (unlisted > 0 ? ` and ${unlisted} more` : "")],
    ]),
    section("Broader", chips(word.parents)),
    section("Narrower", chips(word.children)),
  ];
}

function editing(word) {
  if (word.taught) return el("a.button", { href: lessonUrl(word.name) }, icon("graduation-cap"), "Go on teaching");
  return [
    button("pencil", word.shipped ? "Synonyms" : "Edit", () => editWord(word).then(() => afterChange(word.name))),
    !word.shipped && button("trash", "Delete", () => deleteWord(word).then(() => afterChange(""))),
  ];
}

byId("filter").addEventListener("input", debounce(filterWords, 150));
byId("own").addEventListener("change", filterWords);
byId("define")?.addEventListener("click", () => defineWord().then(({ name }) => afterChange(name)));
byId("import")?.addEventListener("click", () => importWords().then(filterWords));
addEventListener("popstate", showWord);
filterWords();
showWord();
