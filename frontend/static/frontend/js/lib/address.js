// Every search is an address. The search page follows these without loading afresh.

import { withParameters } from "./api.js";

export const searchUrl = (q, options = {}) => withParameters("/", { q, ...options });

export const composeUrl = (q, options = {}) => withParameters("/compose/", { q, ...options });

export const photoUrl = (id) => searchUrl("", { photo: id });

export const parameter = (name) => new URLSearchParams(location.search).get(name) ?? "";

/** Not one that asks for a new tab or window. */
export const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

/** Goes to `url`, unless a page takes the `visit` event and shows the address itself. */
export function visit(url) {
  if (dispatchEvent(new CustomEvent("visit", { detail: url, cancelable: true }))) location.assign(url);
}
