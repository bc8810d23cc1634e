// Example photos, each with a weight and perhaps only a part, and the respect in which to be alike.

import { select } from "../lib/dialog.js";
import { button, byId, el, fill, iconButton } from "../lib/dom.js";
import { chooseFiles, exampleImage, uploadAll } from "../lib/examples.js";
import { ASPECTS, readLike, writeLike } from "../lib/query.js";
import { drawBox } from "../photos/boxes.js";
import { pickPhotos } from "../photos/photo-picker.js";
import { pickRegions } from "../photos/region-picker.js";

const QUALITIES = { content: "Content", colour: "Colour", texture: "Texture", shape: "Shape", position: "Position" };

function slider(label, attributes, onInput) {
  const output = el("output", { "aria-hidden": "true" }, String(attributes.value));
  const oninput = ({ target }) => onInput(Number((output.textContent = target.value)));
  return el("label.slider", {}, el("span", {}, label), el("input", { type: "range", ...attributes, oninput }), output);
}

export function examplesControl(onChange) {
  let like = { examples: [], aspect: "content" };
  const aspect = select({ onchange: () => change({ aspect: aspect.value }) }, ASPECTS);
  const qualities = el("div");
  byId("aspect").append(aspect);
  byId("emphasis").append(qualities);

  const usesEmphasis = () => like.aspect === "content" && like.examples.some((example) => example.region);

  function change(changes) {
    Object.assign(like, changes);
    render();
    onChange();
  }

  function render() {
    fill(byId("examples"), like.examples.map(exampleRow));
    aspect.value = like.aspect;
    byId("aspect").hidden = !like.examples.length;
    byId("emphasis").hidden = !usesEmphasis();
    fill(qualities, Object.keys(QUALITIES).map(qualitySlider));
  }

  function qualitySlider(quality) {
    const emphasis = () => like.emphasis ?? { content: 1 };
    return slider(QUALITIES[quality], { min: 0, max: 2, step: 0.25, value: emphasis()[quality] ?? 0 }, (weight) => {
      like.emphasis = { ...emphasis(), [quality]: weight };
      onChange();
    });
  }

  function exampleRow(example) {
    const weigh = (weight) => {
      example.weight = weight;
      row.classList.toggle("unlike", weight < 0);
      onChange();
    };
    const row = el(example.weight < 0 ? "li.unlike" : "li", {},
      el("div.picture", {},
        el("img", { src: exampleImage(example.id), alt: "Example" }),
        example.region && drawBox({ box: example.region }),
      ),
      el("div.grow.stack.tight", {},
        slider("Weight", { min: -2, max: 2, step: 0.25, value: example.weight, title: "Below 0: unlike this" }, weigh),
        el("div.row.spread", {},
          button("crop", "Choose a part", () => pickPart(example)),
          iconButton("trash", "Remove this example", () => replace(example, [])),
        ),
      ),
    );
    return row;
  }

  const replace = (old, examples) => change({ examples: like.examples.flatMap((example) => (example === old ? examples : example)) });

  async function pickPart(example) {
    const boxes = await pickRegions(example.id, example.region ? [example.region] : [], "Which part?");
    replace(example, (boxes.length ? boxes : [undefined]).map((region) => ({ ...example, region })));
  }

  function add(examples) {
    byId("examples-part").open = true;
    change({ examples: [...like.examples, ...examples] });
  }

  byId("upload-example").addEventListener("click", () => chooseFiles().then(uploadAll).then(add));
  byId("library-example").addEventListener("click", async () => {
    const photos = await pickPhotos("Choose example photos");
    add(photos.map(({ id }) => ({ id, weight: 1 })));
  });
  addEventListener("examples", (event) => {
    event.preventDefault();
    add(event.detail);
  });
  render();

  return {
    read(part) {
      if (like.examples.length || !readLike(part)) return false;
      like = readLike(part);
      render();
      return true;
    },
    write() {
      const examples = like.examples.filter((example) => example.weight);
      return [writeLike({ examples, aspect: like.aspect, emphasis: usesEmphasis() && like.emphasis })];
    },
    pickPartOfFirst: () => like.examples.length && pickPart(like.examples[0]),
  };
}
