// The results of one search, fetched a page at a time wherever they are looked at.

import { get } from "../lib/api.js";

export const PAGE_SIZE = 100;
const PAGES_KEPT = 100;

export const pageOf = (index) => Math.floor(index / PAGE_SIZE);

export class Results {
  #pages = new Map();
  #requests = new Map();

  static async fetch(parameters, signal, { facets = false } = {}) {
    const answer = await get("search/", { ...parameters, limit: PAGE_SIZE, facets }, signal);
    return new Results(parameters, answer);
  }

  constructor(parameters, answer) {
    this.parameters = parameters;
    this.answer = answer;
    this.count = answer.count;
    this.#pages.set(0, answer.results);
  }

  /** The photos of a page, if it has arrived. */
  page(number) {
    return this.#pages.get(number);
  }

  at(index) {
    return this.page(pageOf(index))?.[index % PAGE_SIZE];
  }

  /** The index of a photo, if it is on this page; otherwise -1. */
  indexOn(number, id) {
    const offset = this.page(number)?.findIndex((photo) => photo.id === id) ?? -1;
    return offset < 0 ? -1 : number * PAGE_SIZE + offset;
  }

  async load(number) {
    if (this.#pages.has(number)) return;
    if (!this.#requests.has(number)) {
      this.#requests.set(number, this.#request(number).finally(() => this.#requests.delete(number)));
    }
    await this.#requests.get(number);
  }

  async #request(number) {
    const answer = await get("search/", { ...this.parameters, limit: PAGE_SIZE, offset: number * PAGE_SIZE });
    this.#pages.set(number, answer.results);
    if (this.#pages.size > PAGES_KEPT) this.#pages.delete(this.#pages.keys().next().value);
  }
}
