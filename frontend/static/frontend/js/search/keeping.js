// Keeping a search for later, or taking its results away.

import { visit } from "../lib/address.js";
import { apiUrl, post } from "../lib/api.js";
import { ask, field, openDialog } from "../lib/dialog.js";
import { el, icon } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { toast } from "../lib/toast.js";

export async function saveSearch({ q, min_score: minScore, sort, lang }) {
  const search = { q, min_score: minScore ? Number(minScore) : null, sort: sort || undefined, lang: lang || undefined };
  const saved = await ask({
    title: "Save this search",
    content: field("Name", { name: "name", value: q.slice(0, 80) }, "It stays current: new photos that match will join it."),
    confirm: "Save",
    action: ({ name }) => post("saved-searches/", { name, ...search }),
  });
  toast(`Saved “${saved.name}”.`, { label: "Show", run: () => visit("/saved/") });
}

export function exportSearch(search, count) {
  const choice = (picture, format, title, text) => el("li", {},
    picture,
    el("p.grow", {}, title, el("br"), el("small.muted", {}, text)),
    el("a.button", { href: apiUrl(`search/export.${format}`, search), download: true, onclick: () => dialog.close() },
      `Download ${format.toUpperCase()}`),
  );
  const dialog = openDialog(`Export ${counted(count, "photo")}`, el("ul.list", {},
    choice(icon("table"), "csv", "A list", "Paths and metadata, for a spreadsheet"),
    choice(icon("file-archive"), "zip", "The photos", "The original files, in one archive"),
  ));
}
