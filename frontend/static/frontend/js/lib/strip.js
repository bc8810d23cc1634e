// A row that scrolls sideways. Fingers and keys can do that by themselves; a mouse gets arrows.

import { el, icon } from "./dom.js";

export function strip(items, label) {
  const list = el("ul", { "aria-label": label, onscroll: showArrows }, items.map((item) => el("li", {}, item)));
  const arrow = (side, direction) => el(`div.strip-arrow.${side}`,
    { hidden: true, onclick: () => list.scrollBy({ left: 0.8 * direction * list.clientWidth }) },
    icon(`chevron-${side}`));
  const [back, on] = [arrow("left", -1), arrow("right", 1)];

  function showArrows() {
    back.hidden = list.scrollLeft < 1;
    on.hidden = list.scrollLeft + list.clientWidth > list.scrollWidth - 1;
  }

  new ResizeObserver(showArrows).observe(list);
  return el("div.strip", {}, list, back, on);
}
