// Teaching one word: its examples, and the photos most worth judging next.

import { parameter, searchUrl, visit } from "../lib/address.js";
import { get, latestOnly, post, remove } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { byId, el, fill, iconButton, section } from "../lib/dom.js";
import { chooseFiles, uploadAll } from "../lib/examples.js";
import { record, taughtPath, teach } from "../lib/teaching.js";
import { drawBox } from "../photos/boxes.js";
import { pickPhotos } from "../photos/photo-picker.js";
import { pickRegions } from "../photos/region-picker.js";
import { thumbnail } from "../photos/thumbnails.js";

const PROPOSALS = 12;
const word = parameter("word");
const path = taughtPath(word);
const fresh = latestOnly();

async function load() {
  const signal = fresh();
  const { results } = await get("taught/", {}, signal);
  const isKnown = results.some((taught) => taught.word.toLowerCase() === word.toLowerCase());
  const taught = isKnown ? await get(path, {}, signal) : null;
  const group = (title, positive) => {
    const examples = (taught?.examples ?? []).filter((example) => example.positive === positive);
    return section(title, examples.length && el("ul.squares", {}, examples.map(exampleTile)));
  };
  byId("record").textContent = taught ? record(taught) : "Start with about five photos that show it.";
  byId("learnt").hidden = !taught;
  fill(byId("examples"), group("These show it", true), group("These do not", false),
    !taught && el("p.muted", {}, "Choose some from the library, or drop photos on this page."));
  byId("next").hidden = !taught?.positives;
  if (taught?.positives && byId("proposals").children.length < PROPOSALS / 2) await propose(signal);
}

// Those on show stay in their places, so that the next click lands where it was aimed.
async function propose(signal) {
  const { results } = await get(`${path}proposals/`, { limit: PROPOSALS }, signal);
  const shown = new Set([...byId("proposals").children].map((tile) => Number(tile.dataset.id)));
  const others = results.filter(({ id }) => !shown.has(id)).slice(0, PROPOSALS - shown.size);
  byId("proposals").append(...others.map(proposalTile));
  byId("next").hidden = !byId("proposals").children.length;
}

async function judge(ids, positive) {
  if (ids.length) await post(`${path}examples/`, { examples: ids.map((id) => ({ example: String(id), positive })) });
  await load();
}

function proposalTile(photo) {
  const answer = (positive) => async () => {
    await post(`${path}examples/`, { examples: [{ example: String(photo.id), positive }] });
    const following = tile.nextSibling ?? tile.previousSibling;
    if (tile.matches(":has(:focus-visible)")) following?.querySelector("button").focus();
    tile.remove();
    await load();
  };
  const tile = el("li.tile", { "data-id": photo.id },
    thumbnail(photo.thumbnail, photo.name),
    el("div.tile-actions", {}, iconButton("check", "Yes", answer(true)), iconButton("x", "No", answer(false))),
  );
  return tile;
}

function exampleTile(example) {
  const withdraw = () => remove(`judgements/${example.id}/`);
  const outline = async () => {
    const boxes = await pickRegions(example.photo, example.box ? [example.box] : [], `Outline “${word}”`);
    if (String(boxes) === String(example.box ?? "")) return;
    await teach(word, example.photo, boxes);
    if (!boxes.map(String).includes(String(example.box))) await withdraw();
    await load();
  };
  return el("li.tile.whole", {},
    el("div.picture", {}, thumbnail(example.thumbnail, "Example"), example.box && drawBox(example)),
    el("div.tile-actions", {},
      example.positive && example.photo && iconButton("crop", "Outline it", outline),
      iconButton("trash", "Remove this example", () => withdraw().then(load)),
    ),
  );
}

const addExamples = (examples) => judge(examples.map(({ id }) => id), true);

byId("try").href = searchUrl(word);
byId("upload-example").addEventListener("click", () => chooseFiles().then(uploadAll).then(addExamples));
byId("library-example").addEventListener("click", () => pickPhotos(`Which show “${word}”?`).then(addExamples));
addEventListener("examples", (event) => {
  event.preventDefault();
  addExamples(event.detail);
});
byId("forget").addEventListener("click", async () => {
  await ask({
    title: `Forget “${word}”?`,
    content: el("p", {}, "The word and all your answers about it will be gone. No photo is touched."),
    confirm: "Forget",
    action: () => remove(path),
  });
  visit("/teach/");
});

if (word) load();
else visit("/teach/");
