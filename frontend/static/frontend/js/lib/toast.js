// Brief messages at the foot of the window.

import { el, iconButton } from "./dom.js";

const LINGER_MS = 10_000;
const tray = el("div.toasts");

function show(role, message, action) {
  const dismiss = () => element.remove();
  const act = () => {
    dismiss();
    return action.run();
  };
  const element = el("div.toast", { role },
    el("span", {}, message),
    action && el("button.button.quiet", { onclick: act }, action.label),
    iconButton("x", "Dismiss", dismiss),
  );
  tray.replaceChildren(element);
  raise();
  return dismiss;
}

// Nothing outside a modal dialog can be clicked, so the tray moves into the uppermost one.
function raise() {
  const host = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.body;
  host.append(tray);
  if (host !== document.body) host.addEventListener("close", raise, { once: true });
}

/** Says that something was done. `action`, such as undoing it, has a `label` and a `run`. */
export function toast(message, action) {
  setTimeout(show("status", message, action), LINGER_MS);
}

export function toastError(message) {
  setTimeout(show("alert", message), LINGER_MS);
}

/** Shows `message` for as long as `work` takes. */
export function toastWhile(message, work) {
  return work.finally(show("status", message));
}
