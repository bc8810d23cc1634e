// Small ways to show a few photos.

import { photoUrl } from "../lib/address.js";
import { el } from "../lib/dom.js";
import { number } from "../lib/format.js";

export const thumbnail = (src, alt = "") => el("img", { loading: "lazy", decoding: "async", alt, src });

export const photoLink = (photo, href = photoUrl(photo.id)) => el("a", { href }, thumbnail(photo.thumbnail, photo.name));

export const squares = (photos) => el("div.squares", {}, photos.map((photo) => el("div.tile", {}, photoLink(photo))));

/** A link to a search, pictured by one of its results. */
export function coverLink(href, { label, count, cover }) {
  return el("a.cover", { href },
    cover && thumbnail(cover),
    el("span.cover-label", {}, el("span.clipped", {}, label), " ", el("small", {}, count === null ? "" : number(count))),
  );
}
