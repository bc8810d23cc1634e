// Asks which parts of a picture are meant: regions that were found in it, or boxes drawn by hand.

import { get } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { button, el, fill } from "../lib/dom.js";
import { exampleImage } from "../lib/examples.js";
import { BoxEditor, MIDDLE } from "./box-editor.js";
import { drawBox } from "./boxes.js";

const MOST_NAMED = 12;
const UNNAMED = "region";

const area = ({ box: [x0, y0, x1, y1] }) => (x1 - x0) * (y1 - y0);

/** Resolves to the boxes chosen, starting from `boxes`. None means the whole picture. */
export async function pickRegions(id, boxes, title) {
  const { regions } = await get(`examples/${id}/regions/`);
  const hint = el("div.boxes.hint");
  const preview = (region) => fill(hint, region && drawBox(region));
  const isChosen = (region) => editor.items.some(({ box }) => String(box) === String(region.box));
  const choose = (region) => region && !isChosen(region) && editor.add({ ...region });
  const smallestAt = ([x, y]) => regions
    .filter(({ box: [x0, y0, x1, y1] }) => x0 <= x && x <= x1 && y0 <= y && y <= y1)
    .sort((a, b) => area(a) - area(b))[0];
  const editor = new BoxEditor(boxes.map((box) => ({ box })), { onClick: (point) => choose(smallestAt(point)) });
  editor.element.addEventListener("pointermove", ({ target, buttons, offsetX, offsetY }) => {
    const isFree = target === editor.element && !buttons;
    preview(isFree && smallestAt([offsetX / target.clientWidth, offsetY / target.clientHeight]));
  });
  editor.element.addEventListener("pointerleave", () => preview(null));

  const chip = (region) => el("button.chip",
    { type: "button", onclick: () => choose(region), onpointerenter: () => preview(region), onfocus: () => preview(region) },
    region.label);
  return ask({
    title,
    wide: true,
    content: [
      el("p.muted.small", {}, "Click a region, or drag to draw a box. With no box, the whole photo counts."),
      el("div.picture", {}, el("img", { src: exampleImage(id), alt: "" }), hint, editor.element),
      el("div.row", {},
        button("square-dashed", "Add a box", () => editor.add({ box: MIDDLE })),
        regions.filter(({ label }) => label !== UNNAMED).slice(0, MOST_NAMED).map(chip),
      ),
    ],
    confirm: "Done",
    action: () => editor.items.map((item) => item.box),
  });
}
