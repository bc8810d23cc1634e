// Examples, a sketch, ranges and words, written into one query whose results show as it changes.
//
// Each way of asking has `read(part)`, which takes over a part of a reading if it can, and
// `write()`, which gives its parts back. So the address holds everything, as it does for a search.

import { composeUrl, parameter, searchUrl } from "../lib/address.js";
import { get, latestOnly, onRefusal } from "../lib/api.js";
import { byId, debounce, el, emptyState, fill } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { allOf } from "../lib/query.js";
import { outlines } from "../photos/boxes.js";
import { Grid } from "../photos/grid.js";
import { Results } from "../photos/results.js";
import { photoLink } from "../photos/thumbnails.js";
import { examplesControl } from "./examples.js";
import { rangesControl } from "./ranges.js";
import { sketchControl } from "./sketch.js";

const words = byId("words");
const fresh = latestOnly();
const updateSoon = debounce(update, 250);
const examples = examplesControl(updateSoon);
const controls = [sketchControl(updateSoon), examples, rangesControl(updateSoon)];

let query = "";
const grid = new Grid(byId("grid"), (photo) => [photoLink(photo, searchUrl(query, { photo: photo.id })), outlines(photo)]);

async function update() {
  const signal = fresh();
  byId("preview").ariaBusy = "true";
  await search(signal).catch(onRefusal((error) => show(null, el("p.callout.danger", { role: "alert" }, error.message))));
}

async function search(signal) {
  const parts = await Promise.all(controls.map((control) => control.write()));
  signal.throwIfAborted();
  query = allOf([words.value.trim(), ...parts.flat()]);
  history.replaceState(null, "", composeUrl(query));
  if (!query) {
    return show(null, emptyState("shapes", "Ask without words", "Add an example photo, paint a sketch or move a slider. Results appear here as you go."));
  }
  const results = await Results.fetch({ q: query }, signal);
  show(results, [
    results.answer.notes.map((note) => el("p.muted.small", {}, note)),
    !results.count && emptyState("search-x", "No photo fits all of this", "Ask for less, or look at those that come closest.",
      el("a.button", { href: searchUrl(query, { min_score: 0 }) }, "Show the closest")),
  ]);
}

function show(results, remarks) {
  byId("preview").ariaBusy = null;
  byId("outcome").hidden = !results;
  byId("count").textContent = results && counted(results.count, "photo");
  byId("open").href = searchUrl(query);
  fill(byId("remarks"), remarks);
  grid.show(results);
}

async function restore(q) {
  // A query that is refused goes into the words whole, where it can be mended.
  const { parts } = await get("search/", { q, limit: 1 }).catch(onRefusal(() => ({ parts: [q] })));
  words.value = allOf(parts.filter((part) => !controls.some((control) => control.read(part))));
}

async function start() {
  if (parameter("q")) await restore(parameter("q"));
  if (parameter("part")) examples.pickPartOfFirst();
  await update();
}

words.addEventListener("input", debounce(update, 600));
start();
