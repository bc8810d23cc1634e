// What the viewer and the teaching pages both do with taught words.

import { post, withParameters } from "./api.js";
import { field } from "./dialog.js";
import { counted, percent } from "./format.js";

export const lessonUrl = (word) => withParameters("/teach/word/", { word });

export const taughtPath = (word) => `taught/${encodeURIComponent(word)}/`;

export const wordField = () => field("Word",
  { name: "word", autocapitalize: "none", pattern: "[^\\/]*", title: "A word cannot hold a slash." },
  "Such as your dog’s name, or “lighthouse”.");

/** Says that an example shows the word: within each of `boxes`, or with none, as a whole. */
export function teach(word, id, boxes) {
  const examples = (boxes.length ? boxes : [undefined]).map((box) => ({ example: String(id), positive: true, box }));
  return post(`${taughtPath(word)}examples/`, { examples });
}

export function record({ positives, negatives, accuracy }) {
  const checked = accuracy === null ? "Too few to measure accuracy." : `Cross-validated accuracy ${percent(accuracy)}.`;
  return `${counted(positives, "example")}, ${counted(negatives, "counter-example")}. ${checked}`;
}
