// Searching with a photo that is dropped, pasted or picked.

import { searchUrl, visit } from "../lib/address.js";
import { byId } from "../lib/dom.js";
import { chooseFiles, uploadAll } from "../lib/examples.js";
import { writeLike } from "../lib/query.js";

async function searchWith(files) {
  const examples = await uploadAll(files);
  // A page that collects examples takes this event; anywhere else they start a search.
  const event = new CustomEvent("examples", { detail: examples, cancelable: true });
  if (dispatchEvent(event)) visit(searchUrl(writeLike({ examples })));
}

function takeFiles(event, { files }) {
  if (!files.length) return;
  event.preventDefault();
  searchWith([...files]);
}

const showTarget = (isShown) => document.body.classList.toggle("dropping", isShown);

addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  showTarget(true);
});
addEventListener("dragleave", (event) => event.relatedTarget || showTarget(false));
addEventListener("drop", (event) => {
  showTarget(false);
  takeFiles(event, event.dataTransfer);
});
addEventListener("paste", (event) => {
  // Text copied from an office program comes with a picture of itself.
  const isText = event.clipboardData.types.includes("text/rtf");
  if (!isText) takeFiles(event, event.clipboardData);
});
byId("pick-photo").addEventListener("click", () => chooseFiles().then(searchWith));
