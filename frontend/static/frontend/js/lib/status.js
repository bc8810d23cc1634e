// The state of indexing, kept current and put into words.

import { get, onRefusal } from "./api.js";
import { el } from "./dom.js";
import { counted, duration, number } from "./format.js";

const BUSY_MS = 2000;
const IDLE_MS = 10_000;
const WAITING_A_MILLISECOND = 200; // a long queue is slow to count, so it is asked for less often

/** Calls `show` with the status now and from then on. Returns a function that asks again at once. */
export function watchStatus(show) {
  let status = null;
  let timer;
  async function check() {
    await get("status/").then(
      (fresh) => (status = fresh),
      onRefusal((error) => (status = { ...status, problem: error.message })),
    );
    clearTimeout(timer);
    const isBusy = status.pending || status.unpublished || !status.photos;
    const rest = isBusy ? BUSY_MS + (status.pending ?? 0) / WAITING_A_MILLISECOND : IDLE_MS;
    if (!document.hidden) timer = setTimeout(check, rest);
    show(status);
  }
  document.addEventListener("visibilitychange", () => document.hidden || check());
  check();
  return check;
}

function headline({ paused, pending, preparing, working, seconds_left: secondsLeft }) {
  if (paused) return "Indexing is paused";
  if (preparing) return "Fetching the models, which happens only once";
  if (!pending) return "Everything is indexed";
  if (!working) return `${counted(pending, "file")} waiting to be indexed`;
  return secondsLeft ? `Indexing, ${duration(secondsLeft)} left` : "Indexing";
}

export function progress(status) {
  if (status.photos === undefined) return el("p.small", {}, status.problem);
  const total = status.photos - status.failed;
  const pass = (name, done) => el("label.pass", {},
    el("span.row.spread", {}, name, el("span.muted", {}, `${number(done)} of ${number(total)}`)),
    el("progress", { value: done, max: total || 1 }),
  );
  return el("div.passes", {},
    el("strong", {}, headline(status)),
    pass("Glanced at", status.searchable),
    pass("Studied", status.studied),
    status.problem && el("p.callout.warning", {}, status.problem),
  );
}
