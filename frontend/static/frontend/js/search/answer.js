// All that surrounds the grid: the reading, notes, count, strictness, order and facets.

import { searchUrl } from "../lib/address.js";
import { byId, el, emptyState, fill, icon } from "../lib/dom.js";
import { counted, number, percent } from "../lib/format.js";
import { allOf } from "../lib/query.js";
import { MOST_PHOTOS } from "../photos/grid.js";
import { changed, currentSearch, go } from "./history.js";
import { exportSearch, saveSearch } from "./keeping.js";
import { readingChips } from "./reading.js";

const strictness = byId("strictness");
let shown = null;

export function showAnswer(answer, { q, sort, near_misses: nearMisses }) {
  shown = answer;
  byId("answer").hidden = !answer || (!q && !answer.count);
  fill(byId("ending"), answer && ending(answer, q, nearMisses));
  if (!answer) return;
  fill(byId("reading"), readingChips(answer.parts));
  fill(byId("notes"), answer.notes.map((note) => el("li", {}, icon("info"), note)));
  fill(byId("facets"), q && answer.facets.map((facet) => facetChip(facet, answer.parts)));
  byId("count").textContent = nearMisses ? counted(answer.count, "near miss", "near misses") : counted(answer.count, "photo");
  byId("tuning").hidden = byId("save").hidden = byId("sort").options[0].hidden = !q;
  byId("near-misses").ariaPressed = Boolean(nearMisses);
  byId("export").disabled = !answer.count || Boolean(nearMisses);
  byId("sort").value = sort || (q ? "score" : "newest");
  strictness.value = answer.cutoff * 100;
  showStrictness();
}

function facetChip({ query, count }, parts) {
  const href = changed({ q: allOf([...parts, query]) });
  return el("li", {}, el("a.chip", { href }, icon("plus"), query, " ", el("small", {}, number(count))));
}

function ending({ count, cutoff }, q, nearMisses) {
  if (count > MOST_PHOTOS) return el("p.empty.muted", {}, `These are the first ${number(MOST_PHOTOS)}. Narrow the search to see others.`);
  if (count || !q) return null;
  const home = el("a.button", { href: searchUrl("") }, "See what the library has");
  if (nearMisses) return emptyState("search-x", "Nothing comes close", "No other photo shows any sign of this.", home);
  return emptyState("search-x", "No photo matches", `None is at least ${percent(cutoff)} likely to show this.`,
    el("a.button.primary", { href: changed({ near_misses: true }) }, "Show near misses"), home);
}

function showStrictness() {
  byId("strictness-value").textContent = strictness.ariaValueText = `${strictness.value}%`;
}

strictness.addEventListener("input", showStrictness);
strictness.addEventListener("change", () => go(changed({ min_score: strictness.value / 100 })));
byId("near-misses").addEventListener("click", () => go(changed({ near_misses: !currentSearch().near_misses })));
byId("sort").addEventListener("change", ({ target }) => go(changed({ sort: target.value })));
byId("save").addEventListener("click", () => saveSearch(currentSearch()));
byId("export").addEventListener("click", () => exportSearch(currentSearch(), shown.count));
