// While photos in order of date are scrolled through, says which month has been reached.

import { byId, debounce } from "../lib/dom.js";
import { month } from "../lib/format.js";

const LINGER_MS = 1500;

/** `reached()` gives the photo at the top of the window, if its date is worth showing. */
export function showDates(reached) {
  const label = byId("month");
  const hideSoon = debounce(() => (label.hidden = true), LINGER_MS);
  function show() {
    const taken = reached()?.taken;
    label.hidden = !taken;
    if (taken) label.textContent = month(taken);
    hideSoon();
  }
  addEventListener("scroll", show, { passive: true });
  byId("grid").addEventListener("arrival", show);
}
