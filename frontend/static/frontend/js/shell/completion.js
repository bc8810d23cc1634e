// Offers the words that may come next, as an ARIA combobox.

import { parameter } from "../lib/address.js";
import { get, latestOnly } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { counted } from "../lib/format.js";

export function offerCompletions(input, list) {
  const fresh = latestOnly();
  let options = [];
  let active = -1;

  function show(completions) {
    options = completions;
    fill(list, options.map(({ text, count }, index) =>
      el("li", { id: `${list.id}-${index}`, role: "option", onclick: () => accept(index) },
        el("span.clipped", {}, text), " ", count !== null && el("small", {}, counted(count, "photo")),
      )));
    list.hidden = !options.length;
    input.ariaExpanded = !list.hidden;
    activate(-1);
  }

  function activate(index) {
    active = index;
    [...list.children].forEach((option, position) => (option.ariaSelected = position === index));
    input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  }

  function close() {
    fresh();
    show([]);
  }

  async function suggest() {
    const typed = input.value.slice(0, input.selectionStart);
    if (!typed.trim()) return close();
    const { results: completions } = await get("complete/", { q: typed, lang: parameter("lang"), limit: 8 }, fresh());
    const completed = ({ start, text }) => [...typed].slice(0, start).join("") + text;
    show(completions.map((completion) => ({ ...completion, typed, completed: completed(completion) })));
  }

  /** Puts a completion in the box; if that finishes a search, runs it. */
  function accept(index, { search = true } = {}) {
    const { typed, completed, count } = options[index];
    const isWhole = search && count !== null && typed === input.value;
    input.setRangeText(isWhole || completed.endsWith(":") ? completed : `${completed} `, 0, typed.length, "end");
    if (isWhole) input.form.requestSubmit();
    else suggest();
  }

  input.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = options.length + 1; // the box itself is one
    if (step) activate(((active + 1 + step + stops) % stops) - 1);
    else if (event.key === "Escape") close();
    else if (["Enter", "Tab"].includes(event.key) && active >= 0) accept(active, { search: event.key === "Enter" });
    else return;
    event.preventDefault();
  });
  input.addEventListener("input", suggest);
  input.addEventListener("blur", close);
  input.form.addEventListener("submit", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the box
}
