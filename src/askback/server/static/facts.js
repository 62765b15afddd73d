// Facts, entities and their history, as every page shows them.

import { get } from "./api.js";
import { count, h, pagedList, when } from "./dom.js";

/** From a reply's `names`, a function from a key to its name. A key may well be "constructor". */
export const naming = (names) => (key) => (Object.hasOwn(names, key) ? names[key] : key);

export const triple = (fact) => [fact.subject, fact.relation, fact.object];

export const entityAddress = (key) => `#/entity?${new URLSearchParams({ key })}`;

export const entityLink = (key, name) => h("a.name", { href: entityAddress(key) }, name);

export const entitySummary = (entity) => [
  h("span.grow", h("span.name", entity.name), h("small.muted", entity.description || entity.other_names.join(", "))),
  h("span.count", count(entity.facts, "fact")),
];

export function factLine(fact, name) {
  const end = (key) => entityLink(key, name(key));
  return h("span.fact", end(fact.subject), " ", h("span.relation", name(fact.relation)), " ", end(fact.object));
}

/** A file goes by its name; its whole path is in the tooltip. */
export const sourceTag = (source) => h("span.tag", { title: source }, source.replace(/^(\/|\w:\\).*[\\/]/, ""));

/** Everything said of an entity or a pattern. A single fact is not spelled out again on each line. */
export function history(query) {
  const row = (event, page) =>
    h(
      "li",
      h(`strong.${event.action}`, event.action),
      !query.object && factLine(event.fact, naming(page.names)),
      event.speaker && h("span", "by ", h("span.name", event.speaker)),
      event.source && sourceTag(event.source),
      h("time.muted", when(event.time)),
    );
  return pagedList("ol.history", (offset) => get("history", { ...query, offset, limit: 30 }), row, "No history.");
}
