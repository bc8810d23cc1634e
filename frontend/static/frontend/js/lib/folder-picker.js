// Chooses a folder on the server's machine, and adds it to the library.

import { get, latestOnly, post } from "./api.js";
import { ask, field } from "./dialog.js";
import { el, fill, icon } from "./dom.js";
import { toast } from "./toast.js";

export async function addFolder() {
  const pathField = field("Folder", { name: "path", spellcheck: "false", autocapitalize: "none" },
    "On the machine that runs cbir. It is only ever read, with all the folders inside it.");
  const input = pathField.querySelector("input");
  const listing = el("div.choices", { role: "group", "aria-label": "Folders inside it", tabindex: -1 });
  const fresh = latestOnly();

  async function browse(path) {
    const folder = await get("directories/", { path }, fresh());
    input.value = folder.path;
    fill(listing,
      folder.parent && entry(icon("corner-left-up"), "Up one level", folder.parent),
      folder.directories.map((inner) => entry(icon("folder"), inner.name, inner.path)),
    );
    listing.scrollTop = 0;
  }

  function entry(picture, name, path) {
    const onclick = () => {
      listing.focus();
      return browse(path);
    };
    return el("button", { type: "button", onclick }, picture, el("span.clipped", {}, name));
  }

  // What is typed outranks a listing that is still on its way.
  input.addEventListener("input", fresh);
  browse("");
  const added = await ask({
    title: "Add a folder of photos",
    content: [pathField, listing],
    confirm: "Add this folder",
    action: (values) => post("folders/", values),
  });
  toast(`Looking for photos in ${added.path}.`);
}
