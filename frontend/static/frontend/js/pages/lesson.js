// Teaching one word: its examples, and the photos most worth judging next.

import { parameter, searchUrl, visit } from "../lib/address.js";
import { get, latestOnly, post, remove } from "../lib/api.js";
import { askToRemove } from "../lib/dialog.js";
import { byId, el, fill, iconButton, section } from "../lib/dom.js";
import { chooseFiles, uploadAll } from "../lib/examples.js";
import { lessonUrl, record, taughtPath, teach } from "../lib/teaching.js";
import { toastWhile } from "../lib/toast.js";
import { drawBox } from "../photos/boxes.js";
import { pickPhotos } from "../photos/photo-picker.js";
import { pickRegions } from "../photos/region-picker.js";
import { thumbnail } from "../photos/thumbnails.js";

const PROPOSALS = 8;
const word = parameter("word");
const path = taughtPath(word);
const fresh = latestOnly();
const proposals = byId("proposals");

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
  if (taught?.positives) await propose(signal);
}

// A new photo takes the place of one that was judged, so that the others stay where they are.
async function propose(signal) {
  const { results } = await get(`${path}proposals/`, { limit: 2 * PROPOSALS }, signal);
  const tiles = [...proposals.children];
  const unseen = results.filter(({ id }) => !tiles.some((tile) => Number(tile.dataset.id) === id)).map(proposalTile);
  for (const tile of tiles.filter((each) => each.matches(".answered"))) {
    const [hadFocus, next] = [tile.matches(":focus-within"), unseen.shift()];
    tile.replaceWith(...(next ? [next] : []));
    if (hadFocus) (next?.querySelector("button") ?? proposals).focus({ preventScroll: true });
  }
  proposals.append(...unseen.slice(0, PROPOSALS - proposals.children.length));
  byId("next").hidden = !proposals.children.length;
}

async function judge(ids, positive) {
  if (!ids.length) return;
  const taught = await post(`${path}examples/`, { examples: ids.map((id) => ({ example: String(id), positive })) });
  if (taught.word !== word) location.replace(lessonUrl(taught.word)); // it was a synonym, say
}

function proposalTile(photo) {
  const answer = (positive) => async () => {
    await judge([photo.id], positive);
    tile.classList.add("answered");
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

const addExamples = (examples) => toastWhile("Learning…", judge(examples.map(({ id }) => id), true).then(load));

byId("try").href = searchUrl(word);
byId("upload-example").addEventListener("click", () => chooseFiles().then(uploadAll).then(addExamples));
byId("library-example").addEventListener("click", () => pickPhotos(`Which show “${word}”?`).then(addExamples));
addEventListener("examples", (event) => {
  event.preventDefault();
  addExamples(event.detail);
});
byId("forget").addEventListener("click", async () => {
  await askToRemove(path, {
    title: `Forget “${word}”?`,
    loss: "All your examples and corrections of it will be gone. If nothing else gives it a meaning, "
      + "so will the word, with its synonyms, parents and note. No photo is touched.",
    confirm: "Forget",
  });
  visit("/teach/");
});

if (word) load();
else visit("/teach/");
