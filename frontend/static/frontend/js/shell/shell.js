// What works on every page: the search box, dropping a photo, help, the theme, and failures.

import { parameter, searchUrl, visit } from "../lib/address.js";
import { ApiError } from "../lib/api.js";
import { byId, onKey } from "../lib/dom.js";
import { toastError } from "../lib/toast.js";
import { offerCompletions } from "./completion.js";
import "./photo-drop.js";

const A_YEAR = 365 * 24 * 3600;
const box = byId("query");
const help = byId("help");

addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof ApiError) toastError(event.reason.message);
  else if (event.reason?.name !== "AbortError") return;
  event.preventDefault();
});

offerCompletions(box, byId("completions"));

byId("search").addEventListener("submit", (event) => {
  event.preventDefault();
  if (matchMedia("(hover: none)").matches) box.blur(); // puts a phone's keyboard away
  visit(searchUrl(box.value.trim(), { lang: parameter("lang") }));
});

byId("clear-query").addEventListener("click", () => {
  box.value = "";
  box.focus();
});

onKey(document, "/", () => {
  box.focus();
  box.select();
});

onKey(document, "?", () => help.showModal());
for (const opener of document.querySelectorAll("[data-help]")) {
  opener.addEventListener("click", () => help.showModal());
}
for (const example of help.querySelectorAll("a")) {
  Object.assign(example, { className: "chip", href: searchUrl(example.textContent) });
  example.addEventListener("click", () => help.close());
}

// A cookie, so that the server can send each page in the right colours from its first paint.
byId("switch-theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (dataset.theme || system) === "dark" ? "light" : "dark";
  dataset.theme = wanted === system ? "" : wanted;
  document.cookie = `theme=${dataset.theme}; path=/; max-age=${A_YEAR}; samesite=lax`;
});
