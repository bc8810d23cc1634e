// A list from the API, shown a page at a time.

import { follow, get, latestOnly } from "./api.js";
import { el, fill } from "./dom.js";

/**
 * Keeps `list` filled with a `row(item)` for each item at `path`, or else shows `empty`.
 * Returns the function that loads it, given the request's parameters.
 */
export function listing(list, path, { row, empty, waiting = "Loading…", pageSize = 50 }) {
  const fresh = latestOnly();
  const footer = el("div.listing-end");
  const wait = () => fill(footer, el("p.muted", {}, waiting));
  list.after(wait());

  async function append({ results, next }) {
    const goOn = () => follow(next, fresh()).then(append);
    list.append(...results.map(row));
    if (!next) fill(footer, !list.children.length && empty);
    else if (results.length) fill(footer, el("button.button", { type: "button", onclick: goOn }, "Show more"));
    else {
      wait(); // the server ran out of time before it found any
      await goOn();
    }
  }

  return async (parameters = {}) => {
    const page = await get(path, { ...parameters, limit: pageSize }, fresh());
    fill(list);
    await append(page);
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
