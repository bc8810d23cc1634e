// What a library says while it has nothing to search.

import { get } from "../lib/api.js";
import { button, byId, el, emptyState, fill, isAdministrator } from "../lib/dom.js";
import { addFolder } from "../lib/folder-picker.js";
import { counted } from "../lib/format.js";

let said = null;

/** `onAdded()` follows the adding of a folder. */
export async function showWelcome(status, onAdded) {
  const isEmpty = status.searchable === 0;
  byId("welcome").hidden = !isEmpty;
  if (!isEmpty) return;
  const words = await greeting(status);
  if (words.text === said) return; // a new button would lose the focus
  said = words.text;
  const choose = button("folder-plus", "Choose a folder", () => addFolder().then(onAdded));
  choose.classList.add("primary");
  fill(byId("welcome"), emptyState("images", words.title, words.text,
    words.canAdd && choose,
    words.hasTrouble && el("a.button", { href: "/library/" }, "See why"),
  ));
}

async function greeting({ pending, failed }) {
  if (pending) return { title: "Your photos are on their way", text: "They appear here, and can be searched, as soon as they have been glanced at." };
  if (!isAdministrator) return { title: "No photos yet", text: "An administrator has to add a folder of them first." };
  if (failed) return { title: "No photo could be read", text: `${counted(failed, "file")} failed.`, canAdd: true, hasTrouble: true };
  const { results: folders } = await get("folders/");
  if (!folders.length) {
    const text = "Choose a folder, and search inside its photos while they are indexed. Nothing in it is ever changed.";
    return { title: "Where are your photos?", text, canAdd: true };
  }
  const unscanned = folders.find(({ scanned, problem }) => !scanned && !problem);
  if (unscanned) return { title: "Looking for photos", text: `In ${unscanned.path}` };
  const { problem, path } = folders.at(-1);
  return { title: "No photos were found", text: problem || `There are none in ${path}.`, canAdd: true };
}
