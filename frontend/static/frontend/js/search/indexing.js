// Says how far indexing has got, and keeps the results up with it.

import { byId, fill } from "../lib/dom.js";
import { progress, watchStatus } from "../lib/status.js";
import { showWelcome } from "./welcome.js";

// Results that reshuffle all the time cannot be looked at.
const CALM_MS = 8000;

/** Calls `refresh` when there is more to find and `isUnattended()`; otherwise offers a button. */
export function watchIndexing({ refresh, isUnattended }) {
  let indexed = null;
  let refreshedAt = 0;

  function show(status) {
    const now = status.photos === undefined ? indexed : String([status.searchable, status.studied, status.unpublished]);
    if (now !== (indexed ?? now)) byId("refresh").hidden = false;
    indexed = now;
    const isDue = byId("answer").hidden || performance.now() - refreshedAt > CALM_MS;
    if (!byId("refresh").hidden && isDue && isUnattended()) refresh();
    byId("indexing").hidden = !status.pending && !status.problem && byId("refresh").hidden;
    fill(byId("progress"), progress(status));
    showWelcome(status, checkStatus);
  }

  const checkStatus = watchStatus(show);
  byId("refresh").addEventListener("click", refresh);

  return {
    markFresh() {
      refreshedAt = performance.now();
      byId("refresh").hidden = true;
    },
  };
}
