// What an empty search box shows: the library's commonest things and scenes, and searches to try.

import { searchUrl } from "../lib/address.js";
import { byId, el, fill, icon, section } from "../lib/dom.js";
import { strip } from "../lib/strip.js";
import { coverLink } from "../photos/thumbnails.js";

const picture = ({ query, count, cover }) => coverLink(searchUrl(query), { label: query, count, cover });

const example = ({ query }) => el("a.chip", { href: searchUrl(query) }, icon("search"), query);

const row = (title, links) => section(title, links.length && strip(links), "h2");

export function showOverview(overview) {
  const facets = overview?.facets ?? [];
  const among = (...groups) => facets.filter((facet) => groups.includes(facet.group));
  const pictures = (...groups) => among(...groups).sort((a, b) => b.count - a.count).map(picture);
  byId("overview").hidden = !facets.length;
  fill(byId("overview"),
    row("Try a search", among("examples").map(example)),
    row("Things", pictures("things")),
    row("Scenes", pictures("scenes", "scenery")),
  );
}
