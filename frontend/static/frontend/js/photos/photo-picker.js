// Asks for some photos of the library, found by searching.

import { ask } from "../lib/dialog.js";
import { el, icon } from "../lib/dom.js";
import { listing } from "../lib/listing.js";
import { thumbnail } from "./thumbnails.js";

/** Resolves to the photos chosen. */
export function pickPhotos(title) {
  const chosen = new Map();

  function choice(photo) {
    const onchange = ({ target }) => (target.checked ? chosen.set(photo.id, photo) : chosen.delete(photo.id));
    return el("label.tile.choice", {},
      el("input.unseen", { type: "checkbox", checked: chosen.has(photo.id), onchange }),
      thumbnail(photo.thumbnail, photo.name),
      icon("check"),
    );
  }

  function onkeydown(event) {
    if (event.key !== "Enter") return;
    event.preventDefault(); // searches, instead of submitting the dialog
    load({ q: event.target.value, min_score: 0 });
  }

  const squares = el("div.squares");
  const scroller = el("div.picker", {}, squares);
  const load = listing(squares, "search/", { row: choice, pageSize: 60, empty: el("p.empty.muted", {}, "No photos.") });
  load();
  return ask({
    title,
    wide: true,
    content: [el("label.field", {}, "Find them", el("input", { type: "search", placeholder: "Any search, then Enter", onkeydown })), scroller],
    confirm: "Use these",
    action: () => [...chosen.values()],
  });
}
