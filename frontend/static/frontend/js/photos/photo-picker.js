// Asks for some photos of the library, found by searching.

import { onRefusal } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { debounce, el, icon } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { listing } from "../lib/listing.js";
import { thumbnail } from "./thumbnails.js";

/** Resolves to the photos chosen. */
export function pickPhotos(title) {
  const chosen = new Map();
  const squares = el("div.squares");
  const scroller = el("div.picker", {}, squares);
  const remark = el("p.muted.small", { role: "status" });
  const query = el("input", { type: "search", placeholder: "Any search", autocapitalize: "none", oninput: debounce(find, 500), onkeydown });
  const load = listing(squares, "search/", { row: choice, pageSize: 60, empty: el("p.empty.muted", {}, "No photos.") });

  const tally = () => (remark.textContent = chosen.size ? `${counted(chosen.size, "photo")} chosen.` : "Click the photos that you mean.");

  function choice(photo) {
    const onchange = ({ target }) => {
      if (target.checked) chosen.set(photo.id, photo);
      else chosen.delete(photo.id);
      tally();
    };
    return el("label.tile.choice", {},
      el("input.unseen", { type: "checkbox", checked: chosen.has(photo.id), onchange }),
      thumbnail(photo.thumbnail, photo.name),
      icon("check"),
    );
  }

  async function find() {
    await load({ q: query.value, min_score: 0 }).then(tally, onRefusal((error) => (remark.textContent = error.message)));
    scroller.scrollTop = 0;
  }

  function onkeydown(event) {
    if (event.key !== "Enter") return;
    event.preventDefault(); // searches, instead of submitting the dialog
    find();
  }

  find();
  return ask({
    title,
    wide: true,
    content: [el("label.field", {}, "Find them", query), scroller, remark],
    confirm: "Use these",
    action: () => [...chosen.values()],
  });
}
