// Says how far indexing has got, keeps the results up with it, and greets an empty library.

import { button, byId, emptyState, fill, isAdministrator } from "../lib/dom.js";
import { addFolder } from "../lib/folder-picker.js";
import { progress, watchStatus } from "../lib/status.js";

// Results that reshuffle all the time cannot be looked at.
const CALM_MS = 8000;

/** Calls `refresh` when there is more to find and `isUnattended()`; otherwise offers a button. */
export function watchIndexing({ refresh, isUnattended }) {
  let indexed = null;
  let refreshedAt = 0;

  function show(status) {
    const now = status.photos === undefined ? indexed : `${status.searchable} ${status.studied}`;
    if (now !== (indexed ?? now)) byId("refresh").hidden = false;
    indexed = now;
    const isDue = byId("answer").hidden || performance.now() - refreshedAt > CALM_MS;
    if (!byId("refresh").hidden && isDue && isUnattended()) refresh();
    byId("indexing").hidden = !status.pending && !status.problem && byId("refresh").hidden;
    byId("welcome").hidden = status.photos !== 0;
    fill(byId("progress"), progress(status));
  }

  const checkStatus = watchStatus(show);
  const choose = button("folder-plus", "Choose a folder", () => addFolder().then(checkStatus));
  choose.classList.add("primary");
  fill(byId("welcome"), isAdministrator
    ? emptyState("images", "Where are your photos?",
      "Choose a folder, and search inside its photos while they are indexed. Nothing in it is ever changed.", choose)
    : emptyState("images", "No photos yet", "An administrator has to add a folder first."));
  byId("refresh").addEventListener("click", refresh);

  return {
    markFresh() {
      refreshedAt = performance.now();
      byId("refresh").hidden = true;
    },
  };
}
