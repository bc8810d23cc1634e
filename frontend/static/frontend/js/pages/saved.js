// Saved searches, each with its present count and best photo.

import { searchUrl } from "../lib/address.js";
import { patch, post, remove } from "../lib/api.js";
import { ask, field } from "../lib/dialog.js";
import { byId, el, emptyState, iconButton } from "../lib/dom.js";
import { listing } from "../lib/listing.js";
import { toast } from "../lib/toast.js";
import { coverLink } from "../photos/thumbnails.js";

const load = listing(byId("saved"), "saved-searches/", {
  row: album,
  pageSize: 24,
  empty: emptyState("bookmark", "Nothing saved yet", "Search for something, then press the bookmark above the results.",
    el("a.button.primary", { href: searchUrl("") }, "Search")),
});

function album(saved) {
  const { name, q, min_score, sort, lang, count, cover, error } = saved;
  return el("li", {},
    coverLink(searchUrl(q, { min_score, sort, lang }), { label: name, count, cover }),
    el("div.row", {},
      el("p.grow.clipped.muted.small", { title: q }, q),
      iconButton("pencil", `Edit ${name}`, () => edit(saved)),
      iconButton("trash", `Delete ${name}`, () => discard(saved)),
    ),
    error && el("p.callout.warning", {}, error),
  );
}

async function edit({ id, name, q }) {
  await ask({
    title: "Edit the saved search",
    content: [field("Name", { name: "name", value: name }), field("Search", { name: "q", value: q })],
    confirm: "Save",
    action: (values) => patch(`saved-searches/${id}/`, values),
  });
  await load();
}

async function discard({ id, name, q, min_score, sort, lang }) {
  await remove(`saved-searches/${id}/`);
  const undo = () => post("saved-searches/", { name, q, min_score, sort, lang }).then(() => load());
  toast(`Deleted “${name}”.`, { label: "Undo", run: undo });
  await load();
}

load();
