// What an empty search box shows: the library's commonest things and scenes, and searches to try.

import { searchUrl } from "../lib/address.js";
import { byId, el, fill, icon, section } from "../lib/dom.js";
import { strip } from "../lib/strip.js";
import { coverLink } from "../photos/thumbnails.js";

const picture = ({ query, count, cover }) => coverLink(searchUrl(query), { label: query, count, cover });

const example = ({ query }) => el("a.chip", { href: searchUrl(query) }, icon("search"), query);

export function showOverview(overview) {
  const facets = overview?.facets ?? [];
  const row = (title, groups, link) => {
    const links = facets.filter((facet) => groups.includes(facet.group)).map(link);
    return section(title, links.length && strip(links), "h2");
  };
  byId("overview").hidden = !facets.length;
  fill(byId("overview"),
    row("Try a search", ["examples"], example),
    row("Things", ["things"], picture),
    row("Scenes", ["scenes", "scenery"], picture),
  );
}
