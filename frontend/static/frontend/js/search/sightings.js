// Everything that was seen in a photo, each word a link to a search, and ways to put it right.

import { searchUrl, visit } from "../lib/address.js";
import { get, post, remove } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { button, el, iconButton, isAdministrator, section } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { lessonUrl, teach, wordField } from "../lib/teaching.js";
import { toast } from "../lib/toast.js";
import { pickRegions } from "../photos/region-picker.js";

/** `point(regions)` draws on the photo, and `onChange()` follows a correction or its undoing. */
export async function sightings(photo, { point, onChange, signal }) {
  const { results: corrections } = await get("corrections/", { photo: photo.id }, signal);
  const undo = ({ id }) => remove(`judgements/${id}/`).then(onChange);

  async function correct(word) {
    const correction = await post("corrections/", { photo: photo.id, word });
    toast(`Searches for “${word}” will leave this photo out.`, { label: "Undo", run: () => undo(correction) });
    point(null);
    onChange();
  }

  function seen({ word, score, boxes }) {
    const show = () => point(boxes.map((box) => ({ box, label: word })));
    const hide = () => point(null);
    return el("li.chip.sighting", { onpointerenter: show, onfocusin: show, onpointerleave: hide, onfocusout: hide },
      el("a.chip", { href: searchUrl(word) }, word, boxes.length > 1 && ` ×${boxes.length}`, " ", el("small", {}, percent(score))),
      isAdministrator && iconButton("x", `This is not “${word}”`, () => correct(word)),
    );
  }

  const corrected = (correction) => el("li.chip.sighting", {},
    el("span.chip.muted", {}, `not ${correction.word}`),
    isAdministrator && iconButton("undo-2", `Undo: not “${correction.word}”`, () => undo(correction)),
  );

  const standing = photo.sightings.filter(({ word }) => !corrections.some((correction) => correction.word === word));
  return section("In this photo", [
    el("ul.row", {}, standing.map(seen), corrections.map(corrected)),
    isAdministrator && el("div", {}, button("graduation-cap", "Teach a word from it", () => teachFrom(photo))),
  ]);
}

async function teachFrom({ id }) {
  const boxes = await pickRegions(id, [], "Outline what you want to name");
  const taught = await ask({
    title: "What is it called?",
    content: wordField(),
    confirm: "Teach",
    action: ({ word }) => teach(word.trim(), id, boxes),
  });
  visit(lessonUrl(taught.word));
}
