// What the answer says of itself. A query that a note suggests stands between backticks.

import { el, icon } from "../lib/dom.js";
import { changed } from "./history.js";

const SUGGESTED = /(?<=try )`([^`]+)`(?=\.$)/;

export function noteItem(note) {
  const pieces = note.split(SUGGESTED).map((text, index) => (index % 2 ? el("a", { href: changed({ q: text }) }, text) : text));
  return el("li", {}, icon("info"), el("span", {}, pieces));
}
