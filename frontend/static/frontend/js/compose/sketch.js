// A canvas to paint colours on, under boxes that say what should be where.

import { byId, el, icon, onSubmit } from "../lib/dom.js";
import { exampleImage, upload } from "../lib/examples.js";
import { readPlaced, writeLike, writePlaced } from "../lib/query.js";
import { BoxEditor, drag, MIDDLE } from "../photos/box-editor.js";

// As these colours come out in photos, not as pure as a screen can make them.
const PAINTS = {
  "Sky blue": "#7fb2e5", "Deep blue": "#24508f", "Turquoise": "#3aa6a6", "Green": "#5f8f3a", "Dark green": "#2c4a26",
  "Yellow": "#e8c53a", "Orange": "#e07f2a", "Red": "#bf2a2a", "Pink": "#e59bb5", "Sand": "#d2b98e", "Brown": "#6e4a2e",
  "White": "#f2f2f2", "Grey": "#858585", "Black": "#141414",
};

export function sketchControl(onChange) {
  const canvas = byId("sketch").querySelector("canvas");
  const pen = Object.assign(canvas.getContext("2d", { willReadFrequently: true }), { lineCap: "round" });
  const editor = new BoxEditor([], { onChange });
  let uploadId = null; // of what is on the canvas, once it has been sent
  byId("sketch").append(editor.element);
  offerPaints(pen);

  function repainted() {
    uploadId = null;
    onChange();
  }

  canvas.addEventListener("pointerdown", async (event) => {
    pen.lineWidth = byId("brush").value;
    let last;
    await drag(event, canvas, (_, [x, y]) => {
      const point = [x * canvas.width, y * canvas.height];
      pen.beginPath();
      pen.moveTo(...(last ?? point));
      pen.lineTo(...(last = point));
      pen.stroke();
    });
    repainted();
  });

  byId("clear-sketch").addEventListener("click", () => {
    pen.clearRect(0, 0, canvas.width, canvas.height);
    editor.replace([]);
    repainted();
  });

  onSubmit(byId("add-box"), ({ label }) => {
    editor.add({ label: label.trim(), box: MIDDLE });
    byId("add-box").reset();
  });

  async function painting() {
    if (!uploadId && !pen.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)) return "";
    // The promise is kept, not its value, so that a stroke made meanwhile is never taken as sent.
    uploadId ??= new Promise((resolve) => canvas.toBlob(resolve)).then(upload).catch((error) => {
      uploadId = null;
      throw error;
    });
    return writeLike({ examples: [{ id: await uploadId }], aspect: "layout" });
  }

  function readPainting(part) {
    const id = part.match(/^like:(u\w+) by:layout$/)?.[1];
    if (!id || uploadId) return false;
    uploadId = id;
    el("img", { src: exampleImage(id), onload: ({ target }) => pen.drawImage(target, 0, 0, canvas.width, canvas.height) });
    return true;
  }

  return {
    read(part) {
      const placed = readPlaced(part);
      if (placed) editor.replace([...editor.items, placed]);
      else if (!readPainting(part)) return false;
      byId("sketch-part").open = true;
      return true;
    },
    write: async () => [await painting(), ...editor.items.map(writePlaced)],
  };
}

function offerPaints(pen) {
  function choose(swatch, colour) {
    pen.globalCompositeOperation = colour ? "source-over" : "destination-out";
    pen.strokeStyle = colour ?? "#000";
    for (const other of swatches) other.classList.toggle("chosen", other === swatch);
  }
  const swatch = (name, colour, content) => el("button.swatch",
    { "aria-label": name, title: name, style: { background: colour }, onclick: (event) => choose(event.currentTarget, colour) },
    content);
  const swatches = [
    ...Object.entries(PAINTS).map(([name, colour]) => swatch(name, colour)),
    el("input.swatch", { type: "color", "aria-label": "Another colour", title: "Another colour", oninput: ({ target }) => choose(target, target.value) }),
    swatch("Eraser", undefined, icon("eraser")),
  ];
  byId("palette").append(...swatches);
  swatches[0].click();
}
