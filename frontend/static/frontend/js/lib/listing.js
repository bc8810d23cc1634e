// A list from the API, shown a page at a time.

import { follow, get, latestOnly } from "./api.js";
import { el, fill } from "./dom.js";

/**
 * Keeps `list` filled with a `row(item)` for each item at `path`, or else shows `empty`.
 * Returns the function that loads it, given the request's parameters.
 */
export function listing(list, path, { row, empty, pageSize = 50 }) {
  const fresh = latestOnly();
  const footer = el("div.listing-end", {}, el("p.muted", {}, "Loading…"));
  list.after(footer);

  function append({ results, next }) {
    list.append(...results.map(row));
    const more = el("button.button", { type: "button", onclick: () => follow(next, fresh()).then(append) }, "Show more");
    fill(footer, next ? more : !list.children.length && empty);
  }

  return async (parameters = {}) => {
    const page = await get(path, { ...parameters, limit: pageSize }, fresh());
    fill(list);
    append(page);
  };
}

/** A row of such a list: something's name, a line about it, and what can be done with it. */
export function listRow({ picture, title, detail, actions }) {
  return el("li", {},
    picture,
    el("div.grow", {}, el("div.row", {}, title), el("p.muted.small", {}, detail)),
    el("div.row.end", {}, actions),
  );
}
