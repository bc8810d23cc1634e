// The search page's state lives in its address, so that Back, reloading and links all work.

import { isPlainClick, parameter, searchUrl } from "../lib/address.js";
import { debounce } from "../lib/dom.js";

const OPTIONS = ["min_score", "sort", "near_misses", "lang"];

let render;

/** What the address asks for, as parameters of the API. */
export const currentSearch = () => Object.fromEntries(["q", ...OPTIONS].map((name) => [name, parameter(name)]));

export const orderOf = ({ q, sort }) => (sort && sort !== "score" ? sort : q ? "score" : "newest");

/** The address of the current search with some of its parameters changed. */
export function changed(changes) {
  const { q, ...options } = { ...currentSearch(), ...changes };
  return searchUrl(q, options);
}

export const remember = (state, url) => history.replaceState({ ...history.state, ...state }, "", url);

export function go(url, state = {}) {
  const isHere = new URL(url, location).href === location.href;
  remember({ scroll: scrollY });
  history[isHere ? "replaceState" : "pushState"]({ ...state, pushed: true }, "", url);
  render({ again: isHere });
}

/** Goes back to where the user came from, or if that is not one of our pages, on to `url`. */
export function retreat(url) {
  const fromOurs = document.referrer.startsWith(`${location.origin}/`) && !document.referrer.includes("/sign-in/");
  if (history.state?.pushed || (fromOurs && history.length > 1)) return history.back();
  remember({}, url);
  render({});
}

/** Calls `onAddress` now, and whenever the address changes. */
export function followHistory(onAddress) {
  render = onAddress;
  history.scrollRestoration = "manual";
  addEventListener("scroll", debounce(() => remember({ scroll: scrollY }), 300), { passive: true });
  addEventListener("popstate", () => render({}));
  addEventListener("visit", (event) => follow(event, new URL(event.detail, location)));
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([download], [href^='#'])");
    if (link && isPlainClick(event)) follow(event, link, { index: Number(link.closest("[data-index]")?.dataset.index) });
  });
  render({});
}

function follow(event, { origin, pathname, href }, state) {
  if (origin !== location.origin || pathname !== location.pathname) return;
  event.preventDefault();
  go(href, state);
}
