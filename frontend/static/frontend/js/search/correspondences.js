// For "the same object" and "the same shape": the example beside the result, like parts joined.

import { get } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { button, el, svg } from "../lib/dom.js";
import { exampleImage } from "../lib/examples.js";
import { counted } from "../lib/format.js";
import { readLike } from "../lib/query.js";
import { toastWhile } from "../lib/toast.js";

const HEIGHT = 400;
const GAP = 16;
const MOST_DRAWN = 30;

/** A button that shows them, where the search is of such a kind. */
export function correspondences(photo, parts) {
  const like = parts.map(readLike).find((each) => ["object", "shape"].includes(each?.aspect));
  const example = like?.examples.find(({ weight }) => weight > 0);
  return example && button("waypoints", "Corresponding parts", () => show(photo, example, like.aspect));
}

async function show(photo, { id, region }, by) {
  const example = el("img", { src: exampleImage(id) });
  const request = get(`photos/${photo.id}/correspondences/`, { example: id, by, region: region?.join() });
  const { pairs } = await toastWhile("Comparing…", request);
  await example.decode();
  const left = { x: 0, width: (HEIGHT * example.naturalWidth) / example.naturalHeight, href: example.src };
  const right = { x: left.width + GAP, width: (HEIGHT * photo.width) / photo.height, href: photo.thumbnail };
  const drawn = pairs.filter((_, index) => index % Math.ceil(pairs.length / MOST_DRAWN) === 0);
  const caption = `${counted(pairs.length, "part corresponds", "parts correspond")}${drawn.length < pairs.length ? `; ${drawn.length} are drawn` : ""}.`;
  openDialog("Corresponding parts", [
    svg("svg", { class: "pairs", viewBox: `0 0 ${right.x + right.width} ${HEIGHT}`, role: "img", "aria-label": "The example and the result" },
      [left, right].map((side) => svg("image", { ...side, height: HEIGHT, preserveAspectRatio: "none" })),
      drawn.map((pair, index) => link(circle(pair.example, left), circle(pair.photo, right), index)),
    ),
    el("p.muted", {}, caption),
  ], { wide: true });
}

const circle = ([x, y, radius], side) => ({ cx: side.x + x * side.width, cy: y * HEIGHT, r: Math.max(radius * side.width, 3) });

function link(from, to, index) {
  const goldenAngle = 137.5; // keeps neighbouring hues apart
  return svg("g", { stroke: `hsl(${index * goldenAngle} 95% 60%)` },
    svg("line", { x1: from.cx, y1: from.cy, x2: to.cx, y2: to.cy }),
    svg("circle", from),
    svg("circle", to),
  );
}
