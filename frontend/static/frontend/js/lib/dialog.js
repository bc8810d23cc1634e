// Modal dialogs that ask for something and then do it.

import { onRefusal, remove } from "./api.js";
import { el, iconButton, onSubmit } from "./dom.js";

/** Opens a dialog, which is thrown away once it closes. */
export function openDialog(title, content, { wide = false } = {}) {
  const dialog = el(wide ? "dialog.sheet.wide" : "dialog.sheet",
    { "aria-label": title, onclose: () => dialog.remove() },
    el("div.row.spread", {}, el("h2.grow", {}, title), iconButton("x", "Close", () => dialog.close())),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelector(".field > input, .field > textarea")?.focus();
  return dialog;
}

/**
 * Shows `content` as a form, and passes its values to `action`. If the API refuses them, the form
 * stays, with the reason and all that was typed. Resolves once `action` succeeds, and only then.
 */
export function ask({ title, content, confirm, action, wide, destroys }) {
  const refusal = el("p.callout.danger", { role: "alert", hidden: true });
  const form = el("form.stack", {},
    content,
    refusal,
    el("div.row.end", {},
      el("button.button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      el(destroys ? "button.button.primary.danger" : "button.button.primary", {}, confirm),
    ),
  );
  const dialog = openDialog(title, form, { wide });
  const showRefusal = onRefusal((error) => Object.assign(refusal, { textContent: error.message, hidden: false }));
  return new Promise((resolve) => {
    const submit = async (values) => {
      const result = await action(values);
      dialog.close();
      resolve(result);
    };
    onSubmit(form, (values) => submit(values).catch(showRefusal));
  });
}

/** Asks before deleting what is at `path` in the API. `loss` says what will go with it. */
export function askToRemove(path, { title, loss, confirm }) {
  return ask({ title, content: el("p", {}, loss), confirm, destroys: true, action: () => remove(path) });
}

export function field(label, attributes, hint) {
  const input = el("input", { required: true, autocomplete: "off", ...attributes });
  return el("label.field", {}, label, input, hint && el("small", {}, hint));
}

/** A drop-down of `options`, an object from values to their labels. */
export function select(attributes, options, chosen) {
  const option = ([value, label]) => el("option", { value, selected: value === chosen }, label);
  return el("select", attributes, Object.entries(options).map(option));
}
