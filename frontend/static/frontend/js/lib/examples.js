// Pictures to search with: a photo of the library, or an upload that the server keeps for a while.

import { apiUrl, post } from "./api.js";
import { el } from "./dom.js";
import { toastWhile } from "./toast.js";

export const exampleImage = (id) => apiUrl(`examples/${encodeURIComponent(id)}/thumbnail/`);

/** Resolves to the id by which a query names the picture. */
export async function upload(file) {
  const form = new FormData();
  form.append("image", file);
  return (await post("examples/", form)).id;
}

/** Resolves to an example for each file. */
export function uploadAll(files) {
  const examples = files.map(async (file) => ({ id: await upload(file), weight: 1 }));
  return toastWhile("Looking at your photo…", Promise.all(examples));
}

/** Resolves to the files that the user picks, if any. */
export function chooseFiles(attributes = { accept: "image/*,.heic,.dng", multiple: true }) {
  return new Promise((resolve) => {
    el("input", { type: "file", onchange: ({ target }) => resolve([...target.files]), ...attributes }).click();
  });
}
