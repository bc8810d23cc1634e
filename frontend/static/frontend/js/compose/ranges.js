// Two-ended sliders for measures of the whole photo.

import { select } from "../lib/dialog.js";
import { byId, el, fill } from "../lib/dom.js";
import { readRange, writeRange } from "../lib/query.js";

const COLOURS = ["black", "blue", "brown", "cyan", "green", "grey", "magenta", "orange", "pink", "purple", "red", "white", "yellow"];

const title = (measure) => measure.replace("share of ", "").replace(/^./, (letter) => letter.toUpperCase());

export function rangesControl(onChange) {
  const ranges = new Map(["brightness", "saturation", "texture"].map((measure) => [measure, { measure, low: 0, high: 100 }]));
  const render = () => fill(byId("ranges"), [...ranges.values()].map((range) => rangeSlider(range, onChange)));

  function set(range) {
    ranges.set(range.measure, range);
    render();
  }

  function addShare({ target }) {
    if (!target.value) return;
    set({ measure: `share of ${target.value}`, low: 20, high: 100 });
    target.value = "";
    onChange();
  }

  const colours = Object.fromEntries(COLOURS.map((colour) => [colour, title(colour)]));
  byId("add-share").append(select({ onchange: addShare }, { "": "Add a colour…", ...colours }));
  render();

  return {
    read(part) {
      const range = readRange(part);
      if (!range) return false;
      set(range);
      byId("ranges-part").open = true;
      return true;
    },
    write: () => [...ranges.values()].map(writeRange),
  };
}

function rangeSlider(range, onChange) {
  const name = title(range.measure);
  const end = (key, label, keepApart) => el("input", {
    type: "range",
    value: range[key],
    "aria-label": `${name}, ${label}`,
    oninput({ target }) {
      target.value = range[key] = keepApart(target.valueAsNumber);
      show();
      onChange();
    },
  });
  const track = el("div.track", {},
    end("low", "at least", (value) => Math.min(value, range.high - 5)),
    end("high", "at most", (value) => Math.max(value, range.low + 5)),
  );
  const output = el("output", { "aria-hidden": "true" });

  function show() {
    output.textContent = writeRange(range) ? `${range.low}–${range.high}%` : "Any";
    track.style.setProperty("--low", `${range.low}%`);
    track.style.setProperty("--high", `${range.high}%`);
  }

  show();
  return el("div.slider.range", {}, el("span", {}, name), track, output);
}
