// Administration of the library: progress, folders, failed files and reindexing.

import { get, patch, post } from "../lib/api.js";
import { ask, askToRemove, select } from "../lib/dialog.js";
import { byId, el, fill, icon, iconButton } from "../lib/dom.js";
import { addFolder } from "../lib/folder-picker.js";
import { counted, number } from "../lib/format.js";
import { listing, listRow } from "../lib/listing.js";
import { progress, watchStatus } from "../lib/status.js";
import { toast } from "../lib/toast.js";

const TOTALS = { photos: "Files", pending: "Waiting", failed: "Failed", offline: "Offline" };

const loadFolders = listing(byId("folders"), "folders/", {
  row: folderRow,
  empty: el("p.muted", {}, "None yet. Photo folders are only ever read."),
});

const loadFailed = listing(byId("failed"), "photos/", {
  row: failedRow,
  pageSize: 20,
  empty: el("p.muted", {}, "None."),
});

let last = {};
const checkStatus = watchStatus((status) => {
  fill(byId("progress"), progress(status));
  if (status.photos === undefined) return;
  fill(byId("totals"), Object.entries(TOTALS).map(([key, label]) =>
    el("div", {}, el("dt", {}, label), el("dd", {}, number(status[key])))));
  byId("pause").hidden = status.paused;
  byId("resume").hidden = !status.paused;
  byId("retry-all").hidden = !status.failed;
  if (status.photos !== last.photos || status.offline !== last.offline) loadFolders();
  if (status.failed !== last.failed) loadFailed({ state: "failed" });
  last = status;
});

/** Waits for a change, then shows everything afresh. */
async function afterwards(change) {
  await change;
  last = {};
  await checkStatus();
}

function folderRow(folder) {
  return listRow({
    picture: icon("folder"),
    title: [folder.path, folder.offline > 0 && el("span.badge.danger", {}, `${number(folder.offline)} offline`)],
    detail: folder.problem || counted(folder.files, "file"),
    actions: [
      iconButton("eye-off", `Leave things out of ${folder.path}`, () => afterwards(exclude(folder))),
      iconButton("refresh-cw", `Reindex ${folder.path}`, () => afterwards(reindex(folder))),
      iconButton("trash", `Forget ${folder.path}`, () => afterwards(forget(folder))),
    ],
  });
}

function failedRow({ id, path, error }) {
  const retry = () => afterwards(post("indexing/retry/", { photo: id }));
  return listRow({ picture: icon("file-x"), title: path, detail: error, actions: iconButton("rotate-ccw", `Retry ${path}`, retry) });
}

function exclude({ id, excludes }) {
  return ask({
    title: "Leave things out",
    content: el("label.field", {}, "Patterns, one to a line",
      el("textarea", { name: "patterns", rows: 6, spellcheck: "false" }, excludes.join("\n")),
      el("small", {}, "As in .gitignore, such as Screenshots/ or *.png. Photos that match leave the library; their files stay."),
    ),
    confirm: "Save",
    action: ({ patterns }) => patch(`folders/${id}/`, { excludes: patterns.split(/\r?\n/).filter((line) => line.trim()) }),
  });
}

function forget({ id, path }) {
  return askToRemove(`folders/${id}/`, {
    title: "Forget this folder?",
    loss: ["The photos in ", el("code", {}, path), " will no longer be found. The files stay as they are."],
    confirm: "Forget",
  });
}

async function reindex(folder) {
  const names = (await get("analysers/")).map(({ name }) => [name, name]);
  const analysers = select({ name: "analyser" }, { "": "All of them", ...Object.fromEntries(names) });
  await ask({
    title: folder ? `Reindex ${folder.path}` : "Reindex everything",
    content: [
      el("p", {}, "New and changed photos are picked up without this. Photos stay searchable meanwhile."),
      el("label.field", {}, "Analysers to run again", analysers),
    ],
    confirm: "Reindex",
    action: ({ analyser }) => post("reindex/", { folder: folder?.id, analyser: analyser || undefined }),
  });
  toast("Queued for reindexing.");
}

byId("pause").addEventListener("click", () => afterwards(post("indexing/pause/")).then(() => byId("resume").focus()));
byId("resume").addEventListener("click", () => afterwards(post("indexing/resume/")).then(() => byId("pause").focus()));
byId("reindex").addEventListener("click", () => afterwards(reindex()));
byId("retry-all").addEventListener("click", () => afterwards(post("indexing/retry/")));
byId("scan").addEventListener("click", () => post("indexing/scan/").then(() => toast("Looking for new and changed files.")));
byId("add-folder").addEventListener("click", () => afterwards(addFolder()));
