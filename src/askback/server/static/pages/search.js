// Search as you type: entities by name, and beneath them all that is stored in words.

import { get } from "../api.js";
import { citation } from "../documents.js";
import { h, heading, pagedList, searchBox, show, tabs } from "../dom.js";
import { answerAddress, entityLink, entityRow, sourceTag } from "../facts.js";

const SECTIONS = { search: "Search", tables: "Tables", answers: "Taught answers", rules: "Rules" };
const KINDS = { passage: "Document", pair: "Taught answer", observation: "Note" };
const SHORTEST = 3; // letters that are worth a search by meaning
const NEAR = 0.08; // the least score of a hit that is worth showing

/** The top of each page under Browse. */
export const browsing = (current, ...actions) => [
  heading("Browse", null, actions),
  tabs(Object.entries(SECTIONS).map(([id, title]) => [`#/${id}`, title, id === current])),
];

export async function search(page, { query }) {
  async function results(q) {
    // So that the back button returns to these results.
    if (page.isConnected) history.replaceState(null, "", `#/search?${new URLSearchParams({ q })}`);
    const none = q ? `Nothing is called “${q}”.` : "Nothing is known yet. Tell me something, or load a file.";
    const named = await entityList(q, entityRow, q ? 6 : 30, none);
    const worded = h("div.stack");
    if (q.trim().length >= SHORTEST) showHits(q, worded, named);
    return [named, worded];
  }
  const box = searchBox(query.get("q") ?? "", "Search names, documents and taught answers", results);
  show(page, browsing("search"), box);
  page.querySelector("input").focus();
}

export const entityList = (q, row, limit, none) =>
  pagedList("ul.rows.card", (offset) => get("search", { q, offset, limit }), row, none);

async function showHits(q, element, named) {
  const hits = (await get("find", { q, kind: Object.keys(KINDS) })).items.filter((one) => one.score >= NEAR);
  show(element, hits.length > 0 && h("ul.rows.card", hits.map(hit)));
  named.hidden = hits.length > 0 && named.matches(".empty");
}

function hit(found) {
  const origin = {
    passage: () => citation(found),
    pair: () => [h("a.name", { href: answerAddress(found.heading) }, found.heading)],
    observation: () => [found.key && entityLink(found.key, found.key), found.source && sourceTag(found.source)],
  };
  return h(
    "li.hit",
    h("p.sources", h("span.badge.plain", KINDS[found.kind]), origin[found.kind]()),
    h("p.words", found.text),
  );
}
