// When nothing matches: the wider searches that do, which also show what was asked too much of.

import { get, latestOnly, onRefusal } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { allOf, writeField } from "../lib/query.js";
import { changed, currentSearch } from "./history.js";

const MOST_PARTS = 5; // each costs a search
const fresh = latestOnly();

/** An element that fills itself once the searches have been counted. */
export function widerSearches(answer, q, nearMisses) {
  const signal = fresh();
  if (!answer || answer.count || nearMisses) return null;
  const list = el("ul.row.wider", { "aria-label": "Wider searches" });
  Promise.all(choices(answer.parts, q).map((choice) => offer(choice, signal))).then((offers) => fill(list, offers));
  return list;
}

function choices(parts, q) {
  // A preference loses no photos, and comes last.
  const required = parts.filter((part) => !part.startsWith("prefer:"));
  const droppable = required.length > 1 && required.length <= MOST_PARTS ? required : [];
  const without = droppable.map((part, index) => ({ label: ["Drop ", el("strong", {}, part)], q: allOf(parts.toSpliced(index, 1)) }));
  // Meaning knows nothing of dates, fields or absences.
  const isDescription = /^[\p{L}' ]+$/u.test(q) && !/\b(taken|no|not)\b/.test(allOf(parts));
  return isDescription ? [...without, { label: "Match it all by meaning", q: writeField("about", q.trim()) }] : without;
}

async function offer({ label, q }, signal) {
  // An offer is only a courtesy, so one that fails is left out.
  const found = await get("search/", { ...currentSearch(), q, limit: 1 }, signal).catch(onRefusal(() => null));
  return found?.count > 0 && el("li", {},
    el("a.chip", { href: changed({ q }) }, el("span.clipped", {}, label), " ", el("small", {}, number(found.count))));
}
