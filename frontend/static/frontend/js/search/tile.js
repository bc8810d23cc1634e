// One result in the grid.

import { el, icon, iconButton } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { withFeedback } from "../lib/query.js";
import { outlines } from "../photos/boxes.js";
import { photoLink } from "../photos/thumbnails.js";
import { changed, go } from "./history.js";

export const refine = (answer, photo, weight) =>
  go(changed({ q: withFeedback(answer.parts, photo.id, weight), sort: "", near_misses: "" }));

export function resultTile(photo, answer) {
  const isSearch = answer.parts.length > 0;
  return [
    photoLink(photo, changed({ photo: photo.id })),
    outlines(photo),
    el("div.tile-actions.on-hover", {},
      iconButton("thumbs-up", "More like this", () => refine(answer, photo, 1)),
      isSearch && iconButton("thumbs-down", "Not like this", () => refine(answer, photo, -1)),
    ),
    el("div.tile-marks", {},
      photo.provisional && el("span.badge", { role: "img", "aria-label": "Provisional" }, icon("hourglass")),
      isSearch && el("span.badge.on-hover", {}, percent(photo.score), photo.provisional && ", provisional"),
    ),
  ];
}
