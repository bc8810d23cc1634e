// A justified grid that holds only the pages of results near the window.
//
// Every full page is laid out to the same height, whatever its photos' shapes. So a scroll position
// maps to a page by division, and nothing jumps when a page arrives.

import { debounce, el } from "../lib/dom.js";
import { clamp } from "./clamp.js";
import { fillExactly, flow } from "./justify.js";
import { PAGE_SIZE, pageOf } from "./results.js";

// Browsers cap an element's height, Firefox at about 17 million pixels.
export const MOST_PHOTOS = 200_000;
const TYPICAL_RATIO = 1.3;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const px = (length) => `${length}px`;
const ratioOf = (photo) => clamp(photo.width / photo.height || 1, 0.5, 2.5);

export class Grid {
  #element;
  #tile;
  #results = null;
  #pages = new Map(); // the elements in the document, by page number
  #width = 0;
  #current = 0; // the one photo that Tab stops at
  // Waits for the scrollbar to rest, so that dragging it far fetches only where it lands.
  #fetchSoon = debounce(() => this.#fetchMissing(), 60);

  /** `tile(photo)` makes a cell's contents, a link first. `element` gets an `arrival` event with each page. */
  constructor(element, tile) {
    this.#element = element;
    this.#tile = tile;
    addEventListener("scroll", () => this.#update(), { passive: true });
    new ResizeObserver(() => requestAnimationFrame(() => this.#resize())).observe(element);
    element.addEventListener("keydown", (event) => this.#onKey(event));
    element.addEventListener("focusin", (event) => this.#makeCurrent(event.target.closest(".tile")));
  }

  show(results) {
    this.#results = results;
    this.#current = 0;
    this.#redraw();
  }

  /** Scrolls to a photo, and gives it the keyboard. */
  async focus(index) {
    const results = this.#results;
    await results.load(pageOf(index));
    if (results !== this.#results) return;
    if (!this.#pages.has(pageOf(index))) scrollBy(0, this.#top + pageOf(index) * this.#pageHeight);
    this.#update();
    const cell = this.#element.querySelector(`[data-index="${index}"]`);
    cell?.firstChild.focus({ preventScroll: true });
    cell?.scrollIntoView({ block: "nearest" });
  }

  /** The first photo in view, once the grid has been scrolled into and that photo has arrived. */
  photoAtTop() {
    const cells = this.#top < 0 ? [...this.#element.querySelectorAll("[data-index]")] : [];
    const cell = cells.find((each) => each.getBoundingClientRect().top > 0);
    return cell && this.#results.at(Number(cell.dataset.index));
  }

  get #count() {
    return Math.min(this.#results?.count ?? 0, MOST_PHOTOS);
  }

  get #top() {
    return this.#element.getBoundingClientRect().top;
  }

  get #rowHeight() {
    return Math.min(90 + this.#width / 11, 240);
  }

  get #pageHeight() {
    return Math.round((PAGE_SIZE * TYPICAL_RATIO * this.#rowHeight ** 2) / this.#width);
  }

  #resize() {
    if (this.#element.clientWidth === this.#width) return;
    const pagesAbove = -this.#top / this.#pageHeight;
    this.#redraw();
    if (pagesAbove > 0) scrollBy(0, this.#top + pagesAbove * this.#pageHeight);
  }

  #redraw() {
    this.#width = this.#element.clientWidth;
    this.#pages.clear();
    this.#element.replaceChildren();
    this.#element.style.height = px(this.#count && (this.#count / PAGE_SIZE) * this.#pageHeight);
    this.#update();
  }

  #update() {
    if (!this.#count || !this.#width) return;
    const pageAt = (y) => clamp(Math.floor((y - this.#top) / this.#pageHeight), 0, pageOf(this.#count - 1));
    const [first, last] = [pageAt(-innerHeight), pageAt(2 * innerHeight)];
    for (const [number, page] of this.#pages) {
      const arrived = page.ariaBusy && this.#results.page(number);
      if (arrived || number < first || number > last) {
        page.remove();
        this.#pages.delete(number);
      }
    }
    for (let number = first; number <= last; number++) {
      if (!this.#pages.has(number)) this.#insert(number);
    }
    if (!this.#element.querySelector("[tabindex='0']")) this.#makeCurrent(this.#element.querySelector("[data-index]"));
  }

  #insert(number) {
    const photos = this.#results.page(number);
    const size = Math.min(PAGE_SIZE, this.#count - number * PAGE_SIZE);
    const ratios = photos?.slice(0, size).map(ratioOf) ?? Array(size).fill(TYPICAL_RATIO);
    const isLast = number === pageOf(this.#count - 1);
    const rectangles = isLast
      ? flow(ratios, this.#width, this.#rowHeight)
      : fillExactly(ratios, this.#width, this.#pageHeight);
    const top = number * this.#pageHeight;
    const page = el("div.grid-page", { "aria-busy": !photos && "true", style: { top: px(top) } },
      rectangles.map((rectangle, offset) => this.#cell(rectangle, photos?.[offset], number * PAGE_SIZE + offset)),
    );
    this.#element.insertBefore(page, this.#pages.get(number + 1) ?? null);
    this.#pages.set(number, page);
    const end = rectangles.at(-1);
    if (isLast && end) this.#element.style.height = px(top + end.top + end.height);
    if (!photos) this.#fetchSoon();
  }

  #cell({ left, top, width, height }, photo, index) {
    const style = { left: px(left), top: px(top), width: px(width), height: px(height) };
    if (!photo) return el("div.tile", { style });
    const cell = el("div.tile", { style, "data-index": index }, this.#tile(photo));
    setTabStop(cell, index === this.#current);
    return cell;
  }

  async #fetchMissing() {
    await Promise.all([...this.#pages.keys()].map((number) => this.#results.load(number)));
    this.#update();
    this.#element.dispatchEvent(new Event("arrival"));
  }

  #makeCurrent(cell) {
    if (!cell) return;
    const previous = this.#element.querySelector(`[data-index="${this.#current}"]`);
    if (previous) setTabStop(previous, false);
    setTabStop(cell, true);
    this.#current = Number(cell.dataset.index);
  }

  #onKey(event) {
    const target = event.altKey || event.metaKey ? undefined : this.#destination(event);
    if (target === undefined) return;
    event.preventDefault();
    this.focus(clamp(target, 0, this.#count - 1));
  }

  #destination({ key, target }) {
    if (key === "Home") return 0;
    if (key === "End") return this.#count - 1;
    if (!(key in ARROWS)) return undefined;
    const [across, down] = ARROWS[key];
    if (across) return this.#current + across;
    return Number(neighbour(target.closest(".tile"), down, this.#element).dataset.index);
  }
}

function setTabStop(cell, isStop) {
  for (const control of cell.querySelectorAll("a, button")) control.tabIndex = isStop ? 0 : -1;
}

/** The cell in the row below (1) or above (-1) that is nearest to `cell`; itself if there is none. */
function neighbour(cell, direction, grid) {
  const from = cell.getBoundingClientRect();
  let [nearest, least] = [cell, Infinity];
  for (const other of grid.querySelectorAll("[data-index]")) {
    const to = other.getBoundingClientRect();
    const down = (to.top - from.top) * direction;
    const distance = down * from.width + Math.abs(to.left + to.right - from.left - from.right);
    if (down > 1 && distance < least) [nearest, least] = [other, distance];
  }
  return nearest;
}
