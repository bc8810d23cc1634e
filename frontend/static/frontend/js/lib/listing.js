// A list from the API, shown a page at a time.

import { get, latestOnly } from "./api.js";
import { el, fill } from "./dom.js";

/**
 * Keeps `list` filled with a `row(item)` for each item at `path`, or else shows `empty`.
 * Returns the function that loads it, given the request's parameters.
 */
export function listing(list, path, { row, empty, pageSize = 50 }) {
  const fresh = latestOnly();
  const footer = el("div.listing-end");
  list.after(footer);

  async function load(parameters, offset) {
    const page = await get(path, { ...parameters, limit: pageSize, offset }, fresh());
    const rows = page.results.map(row);
    if (offset) list.append(...rows);
    else fill(list, rows);
    const more = el("button.button", { onclick: () => load(parameters, offset + rows.length) }, "Show more");
    fill(footer, page.count ? page.next && more : empty);
  }

  return (parameters = {}) => load(parameters, 0);
}

/** A row of such a list: something's name, a line about it, and what can be done with it. */
export function listRow({ picture, title, detail, actions }) {
  return el("li", {},
    picture,
    el("div.grow", {}, el("div.row", {}, title), el("p.muted.small", {}, detail)),
    el("div.row.end", {}, actions),
  );
}
