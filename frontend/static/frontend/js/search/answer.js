// All that surrounds the grid: the reading, notes, count, strictness, order and facets.

import { searchUrl } from "../lib/address.js";
import { byId, debounce, el, emptyState, fill, icon } from "../lib/dom.js";
import { counted, number, percent } from "../lib/format.js";
import { allOf } from "../lib/query.js";
import { strip } from "../lib/strip.js";
import { rememberedSwitch } from "../lib/switch.js";
import { MOST_PHOTOS } from "../photos/grid.js";
import { changed, currentSearch, go, orderOf } from "./history.js";
import { exportSearch, saveSearch } from "./keeping.js";
import { noteItem } from "./notes.js";
import { readingChips } from "./reading.js";
import { widerSearches } from "./wider.js";

const strictness = byId("strictness");
let shown = null;
let adjusting = false; // so that an answer which arrives meanwhile leaves the slider alone

export function showAnswer(answer, { q, sort, near_misses: nearMisses }) {
  shown = answer;
  byId("answer").hidden = !answer || (!q && !answer.count);
  fill(byId("ending"), answer && ending(answer, q, nearMisses), widerSearches(answer, q, nearMisses));
  if (!answer) return;
  fill(byId("reading"), readingChips(answer.parts));
  fill(byId("notes"), answer.notes.map(noteItem));
  const chips = answer.facets.toSorted(commonestFirst).map((facet) => facetChip(facet, answer.parts));
  fill(byId("facets"), chips.length > 0 && strip(chips, "Narrow the search"));
  byId("count").textContent = nearMisses ? counted(answer.count, "near miss", "near misses") : counted(answer.count, "photo");
  byId("tuning").hidden = byId("save").hidden = byId("sort").options[0].hidden = !q;
  byId("outline").hidden = !answer.results.some((photo) => photo.regions.length);
  byId("near-misses").ariaPressed = Boolean(nearMisses);
  byId("export").disabled = !answer.count || Boolean(nearMisses);
  byId("sort").value = orderOf({ q, sort });
  if (!adjusting) strictness.value = answer.cutoff * 100;
  showStrictness();
}

// Years come last, and keep their own order.
const prominence = ({ group, count }) => (group === "years" ? 0 : count);
const commonestFirst = (a, b) => prominence(b) - prominence(a);

function facetChip({ query, count }, parts) {
  const href = changed({ q: allOf([...parts, query]) });
  return el("a.chip", { href }, icon("plus"), query, " ", el("small", {}, number(count)));
}

function ending({ count, cutoff }, q, nearMisses) {
  if (count > MOST_PHOTOS) return el("p.last-line", {}, `These are the first ${number(MOST_PHOTOS)}. Narrow the search to see others.`);
  if (!q || (count && (nearMisses || !cutoff))) return null;
  const closest = changed({ near_misses: true });
  if (count) return el("p.last-line", {}, `No other photo is at least ${percent(cutoff)} likely to match. `, el("a", { href: closest }, "Show near misses"));
  const home = el("a.button", { href: searchUrl("") }, "See what the library has");
  if (nearMisses || !cutoff) {
    return emptyState("search-x", "Nothing comes close", "No other photo shows much sign of this.",
      cutoff > 0 && el("a.button.primary", { href: changed({ near_misses: "", min_score: 0 }) }, "Rank them all anyway"), home);
  }
  return emptyState("search-x", "No photo matches", `None is at least ${percent(cutoff)} likely to match.`,
    el("a.button.primary", { href: closest }, "Show near misses"), home);
}

function showStrictness() {
  byId("strictness-value").textContent = strictness.ariaValueText = `${strictness.value}%`;
}

function applyStrictness() {
  adjusting = false;
  go(changed({ min_score: strictness.value / 100 }));
}

strictness.addEventListener("input", () => {
  adjusting = true;
  showStrictness();
});
// After a pause, since each press of an arrow key is a change.
strictness.addEventListener("change", debounce(applyStrictness, 200));
byId("near-misses").addEventListener("click", () => go(changed({ near_misses: !currentSearch().near_misses })));
byId("sort").addEventListener("change", ({ target }) => go(changed({ sort: target.value })));
rememberedSwitch(byId("outline"), false, (isOn) => byId("grid").classList.toggle("outlined", isOn));
byId("save").addEventListener("click", () => saveSearch(currentSearch()));
byId("export").addEventListener("click", () => exportSearch(currentSearch(), shown.count));
