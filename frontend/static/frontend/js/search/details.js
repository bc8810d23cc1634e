// The panel beside an open photo: why it matched, what was seen, its metadata, and similar photos.

import { composeUrl, searchUrl } from "../lib/address.js";
import { get, latestOnly, onRefusal, post } from "../lib/api.js";
import { button, byId, el, facts, fill, icon, isAdministrator, section } from "../lib/dom.js";
import { fileSize, moment, percent } from "../lib/format.js";
import { ASPECTS, likePhoto, readLike, writeField } from "../lib/query.js";
import { toast } from "../lib/toast.js";
import { squares } from "../photos/thumbnails.js";
import { correspondences } from "./correspondences.js";
import { sightings } from "./sightings.js";
import { refine } from "./tile.js";

const SIMILAR_SHOWN = 6;
const SETTLE_MS = 120;
const FAINT = 0.1;
const fresh = latestOnly();

/** `point(regions)` draws regions on the photo. Each section appears as its answer arrives. */
export function showDetails(photo, answer, point) {
  const signal = fresh();
  fill(byId("details"));
  // Photos that the user only flicks past cost the server nothing.
  setTimeout(() => signal.aborted || load(photo, answer, point, signal), SETTLE_MS);
}

function load(photo, answer, point, signal) {
  const later = (content) => {
    const slot = el("div");
    const showRefusal = onRefusal((error) => fill(slot, el("p.callout.warning", {}, error.message)));
    content.then((parts) => fill(slot, parts), showRefusal);
    return slot;
  };
  const again = () => {
    dispatchEvent(new Event("correction"));
    if (!signal.aborted) showDetails(photo, answer, point);
  };
  const isResult = answer.parts?.length > 0;
  const full = get(`photos/${photo.id}/`, {}, signal);
  fill(byId("details"),
    isResult && later(why(photo, answer, signal)),
    later(full.then((known) => sightings(known, { point, onChange: again, signal }))),
    later(similar(photo, signal)),
    later(full.then(metadata)),
  );
}

async function why(photo, answer, signal) {
  const { explanation, score } = await get(`photos/${photo.id}/why/`, { q: answer.reading }, signal);
  return section(score < answer.cutoff ? "Why this fell short" : "Why this matched", [
    reasons([explanation]),
    photo.provisional && el("p.muted.small", {}, "Provisional: this photo has only been glanced at so far."),
    el("div.row", {},
      button("thumbs-up", "More like this", () => refine(answer, photo, 1)),
      button("thumbs-down", "Not like this", () => refine(answer, photo, -1)),
      correspondences(photo, answer.parts),
    ),
  ]);
}

function reasons(nodes) {
  return el("ul.reasons", {}, nodes.map(({ description, value, seen, children }) => el("li", {},
    el("div.reason", {},
      el("span", {}, ASPECTS[readLike(description)?.aspect] ?? description),
      source(seen, value, children),
      el("strong", {}, percent(value)),
    ),
    children.length > 0 && reasons(children),
  )));
}

/** Whether a detector saw it. What rests on other lines is explained by those. */
function source(seen, value, children) {
  if (seen && value >= FAINT) return el("span.badge.accent", {}, "seen");
  return children.length || value < FAINT ? el("span") : el("span.badge", {}, "inferred");
}

async function similar({ id }, signal) {
  const { results } = await get("search/", { q: likePhoto(id), limit: SIMILAR_SHOWN + 1, min_score: 0 }, signal);
  const others = results.filter((photo) => photo.id !== id).slice(0, SIMILAR_SHOWN);
  return section("Similar photos", [
    others.length > 0 && squares(others),
    el("div.row", {},
      Object.entries(ASPECTS).map(([aspect, label]) => el("a.chip", { href: searchUrl(likePhoto(id, aspect)) }, label)),
      el("a.chip", { href: composeUrl(likePhoto(id), { part: true }) }, icon("crop"), "Like a part of it"),
    ),
  ]);
}

function metadata(photo) {
  const link = (field, text) => el("a", { href: searchUrl(writeField(field, text)) }, text);
  const file = ({ path, size, offline }) => el("p", {}, path, " ", el("span.muted", {}, offline ? "offline" : fileSize(size)));
  const reindex = () => post("reindex/", { photo: photo.id }).then(() => toast("Queued for reindexing."));
  return section("Details", [
    facts([
      ["Taken", photo.taken && el("a", { href: searchUrl(`taken on ${photo.taken.slice(0, 10)}`) }, moment(photo.taken))],
      ["Camera", photo.camera && link("camera", photo.camera)],
      ["Place", photo.latitude !== null && `${photo.latitude.toFixed(5)}, ${photo.longitude.toFixed(5)}`],
      ["Rating", photo.rating > 0 && "★".repeat(photo.rating)],
      ["Keywords", photo.keywords.length && el("div.row", {}, photo.keywords.map((word) => link("keyword", word)))],
      ["Text", photo.text && el("p.read-text", {}, photo.text)],
      ["Pixels", `${photo.width} × ${photo.height}`],
      [photo.files.length > 1 ? "Files" : "File", photo.files.map(file)],
    ]),
    isAdministrator && el("div", {}, button("refresh-cw", "Reindex this photo", reindex)),
  ]);
}
