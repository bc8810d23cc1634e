// The search page: shows whatever its address asks for.

import { parameter } from "../lib/address.js";
import { get, latestOnly, onRefusal } from "../lib/api.js";
import { byId, debounce } from "../lib/dom.js";
import { Grid } from "../photos/grid.js";
import { pageOf, Results } from "../photos/results.js";
import { showAnswer } from "./answer.js";
import { showDates } from "./dates.js";
import { changed, currentSearch, followHistory, orderOf, remember, retreat } from "./history.js";
import { watchIndexing } from "./indexing.js";
import { showOverview } from "./overview.js";
import { showProblem } from "./problem.js";
import { resultTile } from "./tile.js";
import { closeViewer, isViewing, openViewer } from "./viewer.js";

const page = byId("search-page");
const grid = new Grid(byId("grid"), (photo) => resultTile(photo, results.answer));
const freshSearch = latestOnly();
const freshPhoto = latestOnly();

let results = null;
let shownUrl = null; // of the search that `results` answer
let viewedIndex = null;
let isCorrected = false; // so `results` are out of date, but stay for as long as a photo is open

async function render({ again }) {
  const signal = freshPhoto();
  if (again || changed({}) !== shownUrl || (isCorrected && !parameter("photo"))) {
    const { q } = currentSearch();
    if (!parameter("photo")) closeViewer();
    viewedIndex = null;
    byId("query").value = q;
    document.title = `${q || "Search"} · cbir`;
    const scroll = history.state?.scroll ?? 0;
    await search();
    scrollTo(0, scroll);
  }
  await showPhoto(parameter("photo"), signal);
}

async function search() {
  const parameters = currentSearch();
  const signal = freshSearch();
  shownUrl = null;
  isCorrected = false;
  page.ariaBusy = "true";
  indexing.markFresh();
  const [found, overview, problem] = await Promise.all([
    Results.fetch(parameters, signal, { facets: Boolean(parameters.q) }),
    !parameters.q && get("overview/", {}, signal),
  ]).catch(onRefusal((error) => [null, null, error]));
  results = found;
  shownUrl = changed({});
  page.ariaBusy = null;
  showProblem(problem, parameters.q);
  showOverview(overview);
  showAnswer(results?.answer, parameters);
  grid.show(results);
}

async function showPhoto(id, signal) {
  if (!id) {
    closeViewer();
    if (viewedIndex !== null) await grid.focus(viewedIndex);
    viewedIndex = null;
    return;
  }
  const onLeave = () => retreat(changed({}));
  const index = await indexOf(Number(id));
  signal.throwIfAborted();
  if (index < 0) {
    const photo = await get(`photos/${encodeURIComponent(id)}/`, {}, signal);
    openViewer(new Results({}, { count: 1, results: [photo] }), 0, { onLeave, onMove() {} });
    return;
  }
  const onMove = (position) => {
    viewedIndex = position;
    rememberPhotoSoon();
  };
  openViewer(results, index, { onLeave, onMove });
}

// Not at every step, since Safari throws when a held key rewrites the address too often.
const rememberPhotoSoon = debounce(() => {
  if (isViewing() && viewedIndex !== null) remember({ index: viewedIndex }, changed({ photo: results.at(viewedIndex).id }));
}, 100);

/** Where a photo is among the results: on the page where it was last seen, or else -1. */
async function indexOf(id) {
  const number = pageOf(history.state?.index || 0);
  await results?.load(number);
  return results?.indexOn(number, id) ?? -1;
}

/** Whether new results could take the place of these without getting in the user's way. */
function isUnattended() {
  const inUse = page.matches("[aria-busy], :has(.grid:hover, :focus-visible, input:hover, select:focus)");
  return scrollY === 0 && !inUse && !isViewing() && byId("problem").hidden;
}

const indexing = watchIndexing({ refresh: search, isUnattended });
addEventListener("correction", () => {
  isCorrected = true;
  if (!isViewing()) render({});
});
showDates(() => orderOf(currentSearch()) !== "score" && grid.photoAtTop());
followHistory(render);
