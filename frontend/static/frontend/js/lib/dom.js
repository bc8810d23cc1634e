// Building blocks for markup. Strings only ever become text nodes or attribute values.

const SPRITE = new URL("../../vendor/lucide/icons.svg", import.meta.url);

export const isAdministrator = Boolean(document.querySelector("meta[name=administrator]"));

export const byId = (id) => document.getElementById(id);

const isAbsent = (value) => value === undefined || value === null || value === false;

/** Replaces the children. Lists are flattened, and `condition && child` may be left false. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => !isAbsent(child)));
  return element;
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (isAbsent(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** An element, as in `el("a.chip", {href, onclick}, "dog")`. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return build(element, attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function icon(name) {
  return svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `${SPRITE}#${name}` }));
}

export function button(iconName, label, onclick) {
  return el("button.button", { type: "button", onclick }, icon(iconName), label);
}

export function iconButton(iconName, label, onclick) {
  const attributes = { type: "button", "aria-label": label, title: label, onclick };
  return el("button.icon-button", attributes, icon(iconName));
}

export function emptyState(iconName, title, text, ...actions) {
  return el("div.empty", {},
    icon(iconName),
    el("h2", {}, title),
    el("p.muted", {}, text),
    el("div.row", {}, actions),
  );
}

/** A titled part of a panel, or nothing where there is nothing to put in it. */
export function section(title, content, heading = "h3") {
  return Boolean(content) && el("section.stack.tight", {}, el(heading, {}, title), content);
}

/** A list of `[term, value]` pairs, without those that have no value. */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => value);
  return el("dl.facts", {}, known.map(([term, value]) => [el("dt", {}, term), el("dd", {}, value)]));
}

/** Calls `action` on a bare key press that is not meant for a field. */
export function onKey(target, key, action) {
  target.addEventListener("keydown", (event) => {
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (event.key !== key || modified || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    action();
  });
}

/** Runs `action` with the form's values, and ignores further submits until it is done. */
export function onSubmit(form, action) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    try {
      await action(Object.fromEntries(new FormData(form)));
    } finally {
      form.ariaBusy = null;
    }
  });
}

export function debounce(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
