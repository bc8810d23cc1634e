// A search that could not be answered: what is wrong, where, and what to try.

import { searchUrl } from "../lib/address.js";
import { button, byId, el, emptyState, fill } from "../lib/dom.js";
import { changed, go } from "./history.js";

export function showProblem(error, query) {
  byId("problem").hidden = !error;
  byId("query").ariaInvalid = error?.status === 400;
  if (error) fill(byId("problem"), error.status === 400 ? misreading(error, query) : failure(error));
}

function failure(error) {
  const retry = button("refresh-cw", "Try again", () => go(changed({})));
  return emptyState("cloud-off", "The search failed", error.message, retry);
}

/** The query with the word at fault marked. In the search box, that word is selected. */
function misreading({ message, position, suggestions }, query) {
  if (!Number.isInteger(position)) return emptyState("search-x", "That cannot be searched for", message);
  const before = [...query].slice(0, position).join(""); // the API counts code points
  const [, word, after] = query.slice(before.length).match(/^(.?[^\s,()]*)(.*)$/su);
  byId("query").setSelectionRange(before.length, before.length + word.length);
  // A field's name, such as `camera:`, takes the place of the name alone.
  const mended = (fix) => before + (fix.endsWith(":") ? word.replace(/^[^:]*:?/, fix) : fix) + after;
  return el("div.empty", { role: "alert" },
    el("p.echo", {}, before, el("mark", {}, word || " … "), after),
    el("p", {}, message),
    suggestions.length > 0 && el("div.row", {},
      el("span.muted", {}, "Try"),
      suggestions.map((fix) => el("a.chip", { href: searchUrl(mended(fix)) }, fix)),
    ),
  );
}
