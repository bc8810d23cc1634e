// Labelled rectangles over a photo. A box is [x0, y0, x1, y1], in fractions of the photo.

import { el } from "../lib/dom.js";

export function boxStyle([x0, y0, x1, y1]) {
  const share = (fraction) => `${fraction * 100}%`;
  return { left: share(x0), top: share(y0), width: share(x1 - x0), height: share(y1 - y0) };
}

export const drawBox = ({ box, label }) => el("div.box", { style: boxStyle(box) }, label && el("span", {}, label));
