// Boxes that the user draws over a picture, and moves with the pointer or the keys.

import { el, fill, iconButton } from "../lib/dom.js";
import { boxStyle } from "./boxes.js";
import { clamp } from "./clamp.js";

const LEAST_SIDE = 0.04;
const STEP = 0.02;
const NUDGES = { ArrowLeft: [-STEP, 0], ArrowRight: [STEP, 0], ArrowUp: [0, -STEP], ArrowDown: [0, STEP] };
export const MIDDLE = [0.35, 0.35, 0.65, 0.65];

function moved([x0, y0, x1, y1], across, down) {
  const [dx, dy] = [clamp(across, -x0, 1 - x1), clamp(down, -y0, 1 - y1)];
  return [x0 + dx, y0 + dy, x1 + dx, y1 + dy];
}

const resized = ([x0, y0, x1, y1], across, down) =>
  [x0, y0, clamp(x1 + across, x0 + LEAST_SIDE, 1), clamp(y1 + down, y0 + LEAST_SIDE, 1)];

/** Follows a pointer until it lifts, calling `onMove(from, to)` with fractions of `surface`. */
export function drag(event, surface, onMove) {
  const frame = surface.getBoundingClientRect();
  const at = ({ clientX, clientY }) =>
    [clamp((clientX - frame.left) / frame.width, 0, 1), clamp((clientY - frame.top) / frame.height, 0, 1)];
  const from = at(event);
  const lifted = new AbortController();
  onMove(from, from);
  addEventListener("pointermove", (move) => onMove(from, at(move)), { signal: lifted.signal });
  return new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, resolve, { signal: lifted.signal });
  }).finally(() => lifted.abort());
}

export class BoxEditor {
  element = el("div.box-editor", { onpointerdown: (event) => this.#onPointerDown(event) });

  /** `onDraw(box)` decides what a drawn box becomes, and `onClick([x, y])` what a click does. */
  constructor(items, { onChange, onClick, onDraw = (box) => this.add({ box }) }) {
    Object.assign(this, { items, onChange, onClick, onDraw });
    this.#render();
  }

  /** An item is `{box, label}`. */
  add(item) {
    this.replace([...this.items, item]);
    this.element.lastChild.focus();
  }

  replace(items) {
    this.items = items;
    this.#render();
    this.onChange?.();
  }

  #render() {
    fill(this.element, this.items.map((item) => this.#draw(item)));
  }

  #draw(item) {
    const name = item.label ?? "box";
    const discard = () => this.replace(this.items.filter((other) => other !== item));
    const reshape = (box) => Object.assign(element.style, boxStyle((item.box = box)));

    const onpointerdown = async (event) => {
      if (event.target.closest("button")) return;
      const [start, change] = [item.box, event.target.matches(".corner") ? resized : moved];
      await drag(event, this.element, (from, to) => reshape(change(start, to[0] - from[0], to[1] - from[1])));
      this.onChange?.();
    };

    const onkeydown = (event) => {
      if (event.key === "Delete") return discard();
      if (!(event.key in NUDGES)) return;
      event.preventDefault();
      reshape((event.shiftKey ? resized : moved)(item.box, ...NUDGES[event.key]));
      this.onChange?.();
    };

    const label = `${name}: arrow keys move it, with Shift they resize it`;
    const element = el("div.box", { style: boxStyle(item.box), role: "group", "aria-label": label, tabindex: 0, onpointerdown, onkeydown },
      item.label && el("span", {}, item.label),
      iconButton("x", `Remove ${name}`, discard),
      el("div.corner"),
    );
    return element;
  }

  async #onPointerDown(event) {
    if (event.target !== this.element) return;
    const outline = this.element.appendChild(el("div.box"));
    let box;
    await drag(event, this.element, ([x0, y0], [x1, y1]) => {
      box = [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
      Object.assign(outline.style, boxStyle(box));
    });
    outline.remove();
    if (Math.min(box[2] - box[0], box[3] - box[1]) >= LEAST_SIDE) this.onDraw(box);
    else this.onClick?.(box.slice(0, 2));
  }
}
