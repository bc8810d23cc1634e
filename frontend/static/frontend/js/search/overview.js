// What an empty search box shows: the library's commonest things and scenes, and searches to try.

import { searchUrl } from "../lib/address.js";
import { byId, el, fill, icon, section } from "../lib/dom.js";
import { coverLink } from "../photos/thumbnails.js";

const picture = ({ query, count, cover }) => coverLink(searchUrl(query), { label: query, count, cover });

const example = ({ query }) => el("a.chip", { href: searchUrl(query) }, icon("search"), query);

export function showOverview(overview) {
  const facets = overview?.facets ?? [];
  const strip = (title, group, link) => {
    const links = facets.filter((facet) => facet.group === group).map((facet) => el("li", {}, link(facet)));
    return section(title, links.length && el("ul.strip", {}, links), "h2");
  };
  byId("overview").hidden = !facets.length;
  fill(byId("overview"),
    strip("Try a search", "examples", example),
    strip("Things", "things", picture),
    strip("Scenes", "scenes", picture),
  );
}
