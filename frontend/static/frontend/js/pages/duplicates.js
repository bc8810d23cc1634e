// Groups of copies, the largest picture first, with where each file is.

import { byId, el, emptyState } from "../lib/dom.js";
import { counted, fileSize } from "../lib/format.js";
import { listing } from "../lib/listing.js";
import { photoLink } from "../photos/thumbnails.js";

function file(path) {
  const [, folder, name] = path.match(/^(.*?)([^/\\]*)$/s);
  return el("p", {}, name, el("br"), el("span.muted", {}, folder));
}

function copy(photo) {
  return el("li", {},
    el("div.tile", {}, photoLink(photo)),
    el("div.stack.tight.small", {},
      el("strong", {}, `${photo.width} × ${photo.height}, ${fileSize(photo.files[0].size)}`),
      photo.files.map(({ path }) => file(path)),
    ),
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
  waiting: "Looking for copies…",
  empty: emptyState("copy-check", "No duplicates", "Every photo that has been indexed is one of a kind."),
})();
