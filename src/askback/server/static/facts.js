// Facts, entities and their history, as every page shows them.

import { get } from "./api.js";
import { count, h, pagedList, when } from "./dom.js";

/** From a reply's `names`, a function from a key to its name. A key may well be "constructor". */
export const naming = (names) => (key) => (Object.hasOwn(names, key) ? names[key] : key);

export const triple = (fact) => [fact.subject, fact.relation, fact.object];

export const entityAddress = (key) => `#/entity?${new URLSearchParams({ key })}`;

export const answerAddress = (q) => `#/answers?${new URLSearchParams({ q })}`;

export const entityLink = (key, name) => h("a.name", { href: entityAddress(key) }, name);

export const entitySummary = (entity) => [
  h("span.grow", h("span.name", entity.name), h("small.muted", entity.description || entity.summary)),
  h("span.count", count(entity.facts, "fact")),
];

/** Two entities' names or, if they are namesakes, their keys. */
export const toldApart = (one, other) => (one.name === other.name ? [one.key, other.key] : [one.name, other.name]);

export const entityRow = (entity) => h("li", h("a.row", { href: entityAddress(entity.key) }, entitySummary(entity)));

export function factLine(fact, name) {
  const end = (key) => entityLink(key, name(key));
  return h("span.fact", end(fact.subject), " ", h("span.relation", name(fact.relation)), " ", end(fact.object));
}

export const fileName = (source) => source.replace(/^(\/|\w:\\).*[\\/]/, "").replace(/ \(uploaded\)$/, "");

/** A file goes by its name; its whole path is in the tooltip. */
export const sourceTag = (source) => h("span.tag", { title: source }, fileName(source));

/** A period's bound is as precise as it was given: a year, a month, a day or a moment. */
export function period({ since, until }) {
  const day = (bound) => bound.slice(0, 10);
  if (since && until) return `${day(since)} to ${day(until)}`;
  return since ? `since ${day(since)}` : `until ${day(until)}`;
}

/** Everything said of an entity or a pattern. A single fact is not spelled out again on each line. */
export function history(query) {
  const row = (event, page) =>
    h(
      "li",
      h(`strong.${event.action}`, event.action),
      !query.object && factLine(event.fact, naming(page.names)),
      (event.since || event.until) &&
        h("span.muted", event.action === "ended" ? event.since?.slice(0, 10) : period(event)),
      event.speaker && h("span", "by ", h("span.name", event.speaker)),
      event.source && sourceTag(event.source),
      h("time.muted", when(event.time)),
    );
  return pagedList("ol.history", (offset) => get("history", { ...query, offset, limit: 30 }), row, "No history.");
}
