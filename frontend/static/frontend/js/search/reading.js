// The search as it was understood, one chip for each requirement, to change or remove.

import { composeUrl } from "../lib/address.js";
import { el, icon, iconButton } from "../lib/dom.js";
import { exampleImage } from "../lib/examples.js";
import { allOf, ASPECTS, readLike } from "../lib/query.js";
import { thumbnail } from "../photos/thumbnails.js";
import { changed, go } from "./history.js";

const MOST_PICTURES = 6;

export function readingChips(parts) {
  return parts.map((part, index) => {
    const replace = (text) => go(changed({ q: allOf(parts.with(index, text)) }));
    const like = readLike(part);
    return el("li.chip.part", {},
      like ? likeness(like, allOf(parts)) : editable(part, replace),
      iconButton("x", `Remove ${part}`, () => replace("")),
    );
  });
}

function likeness({ examples, aspect }, query) {
  const pictures = examples.slice(0, MOST_PICTURES).map(({ id, weight }) =>
    [weight < 0 && icon("thumbs-down"), thumbnail(exampleImage(id))]);
  const more = examples.length - pictures.length;
  return el("a.part-text", { href: composeUrl(query), title: "Adjust the examples" },
    el("span.clipped", {}, ASPECTS[aspect]), pictures, more > 0 && `+${more}`, icon("sliders-horizontal"),
  );
}

function editable(text, replace) {
  const label = el("button.part-text", { title: "Change this", onclick: edit }, el("span.clipped", {}, text));
  const input = el("input", { value: text, size: text.length + 4, "aria-label": `Change ${text}`, onkeydown, onblur });

  function edit() {
    label.replaceWith(input);
    input.focus();
    input.select();
  }

  function onblur() {
    // Later, since the input may be losing the focus by being taken out of the page.
    queueMicrotask(() => input.replaceWith(label));
  }

  function onkeydown(event) {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    input.replaceWith(label);
    label.focus();
    if (event.key === "Enter") replace(input.value.trim());
  }

  return label;
}
