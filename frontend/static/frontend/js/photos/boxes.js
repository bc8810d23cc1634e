// Labelled rectangles over a photo. A box is [x0, y0, x1, y1], in fractions of the photo.

import { el, svg } from "../lib/dom.js";

export function boxStyle([x0, y0, x1, y1]) {
  const share = (fraction) => `${fraction * 100}%`;
  return { left: share(x0), top: share(y0), width: share(x1 - x0), height: share(y1 - y0) };
}

export const drawBox = ({ box, label }) => el("div.box", { style: boxStyle(box) }, label && el("span", {}, label));

/** A result's regions, to lay over its thumbnail. They are cropped to the tile just as that is. */
export function outlines({ width, height, regions }) {
  const outline = ({ box: [x0, y0, x1, y1] }) => `M${x0 * width} ${y0 * height}H${x1 * width}V${y1 * height}H${x0 * width}Z`;
  return regions.length > 0 && svg("svg",
    { class: "outlines", viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "xMidYMid slice", "aria-hidden": "true" },
    svg("path", { d: regions.map(outline).join("") }));
}
