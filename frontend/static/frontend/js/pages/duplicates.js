// Groups of copies, the largest picture first, with where each file is.

import { byId, el, emptyState } from "../lib/dom.js";
import { counted, fileSize } from "../lib/format.js";
import { listing } from "../lib/listing.js";
import { photoLink } from "../photos/thumbnails.js";

function copy(photo) {
  return el("li.stack.tight", {},
    el("div.tile", {}, photoLink(photo)),
    el("strong.small", {}, `${photo.width} × ${photo.height}, ${fileSize(photo.files[0].size)}`),
    photo.files.map(({ path }) => el("p.muted.small", {}, path)),
  );
}

function group({ kind, photos }) {
  const files = photos.flatMap((photo) => photo.files);
  return el("li.card.stack", {},
    el("div.row", {}, el("h2", {}, counted(files.length, "file")), el("span.badge", {}, kind === "exact" ? "Exact copies" : "Near copies")),
    el("ul.copies", {}, photos.map(copy)),
  );
}

listing(byId("groups"), "duplicates/", {
  row: group,
  pageSize: 20,
  empty: emptyState("copy-check", "No duplicates", "Every photo that has been indexed is one of a kind."),
})();
