// Everything that was seen in a photo, each word a link to a search.

import { searchUrl } from "../lib/address.js";
import { el, section } from "../lib/dom.js";
import { percent } from "../lib/format.js";

export function sightings(photo, { point }) {
  const chip = ({ word, score, boxes }) => {
    const show = () => point(boxes.map((box) => ({ box, label: word })));
    const hide = () => point(null);
    return el("li.chip.sighting", { onpointerenter: show, onfocusin: show, onpointerleave: hide, onfocusout: hide },
      el("a.chip", { href: searchUrl(word) }, word, boxes.length > 1 && ` ×${boxes.length}`, " ", el("small", {}, percent(score))),
    );
  };
  return section("In this photo", photo.sightings.length && el("ul.row", {}, photo.sightings.map(chip)));
}
