// The words that have been taught, and the corrections that have been made.

import { photoUrl, searchUrl, visit } from "../lib/address.js";
import { remove } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { button, byId, el, icon } from "../lib/dom.js";
import { listing, listRow } from "../lib/listing.js";
import { lessonUrl, record, wordField } from "../lib/teaching.js";
import { thumbnail } from "../photos/thumbnails.js";

const loadTaught = listing(byId("taught"), "taught/", {
  empty: el("p.muted", {}, "None yet. About five photos are enough to start with."),
  row: (taught) => listRow({
    picture: icon("graduation-cap"),
    title: el("a", { href: searchUrl(taught.word) }, taught.word),
    detail: record(taught),
    actions: el("a.button", { href: lessonUrl(taught.word), "aria-label": `Go on teaching ${taught.word}` }, "Go on"),
  }),
});

const loadCorrections = listing(byId("corrections"), "corrections/", {
  empty: el("p.muted", {}, "None. Where a photo is said to show something that it does not, open it and press × beside the word."),
  row: ({ id, word, photo, thumbnail: src }) => listRow({
    picture: el("a.miniature", { href: photo && photoUrl(photo) }, thumbnail(src, "The corrected photo")),
    title: `Not “${word}”`,
    detail: "Its look-alikes rank lower too.",
    actions: button("undo-2", "Undo", () => remove(`judgements/${id}/`).then(() => loadCorrections())),
  }),
});

byId("new-word").addEventListener("click", () => ask({
  title: "Teach a word",
  content: wordField(),
  confirm: "Choose examples",
  action: ({ word }) => visit(lessonUrl(word.trim())),
}));

loadTaught();
loadCorrections();
