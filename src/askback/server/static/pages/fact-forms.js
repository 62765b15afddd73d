// The dialogs that add, edit, end and forget a fact. Each gives the report of its write, or nothing if it was cancelled.

import { get, post } from "../api.js";
import { PAUSE_MS, bullets, field, formDialog, h, menu, show } from "../dom.js";
import { triple } from "../facts.js";

const text = (label, name, attributes) => field(label, h("input", { name, required: true, ...attributes }));
const day = (label, name) => field(label, h("input", { name, type: "date" }));

/** It offers the entities of that name by their keys, so that one of several namesakes can be chosen. */
function valueField(value) {
  const known = h("datalist", { id: "values" });
  let timer;
  async function offer(q) {
    const { items } = await get("search", { q: q.slice(0, 200), limit: 8 });
    const option = ({ key, name, summary }) => h("option", { value: key }, summary || name);
    show(known, items.map(option));
  }
  function oninput({ target }) {
    clearTimeout(timer);
    timer = setTimeout(() => offer(target.value), PAUSE_MS);
  }
  return [text("Value", "value", { value, oninput, list: "values", autocomplete: "off" }), known];
}

export async function addFact(entity) {
  const known = (await get("relations", { limit: 200 })).items.map(({ name }) => h("option", { value: name }));
  const fields = [
    text("Relation", "relation", { list: "relations", autocomplete: "off" }),
    h("datalist", { id: "relations" }, known),
    valueField(),
    h("div.pair", day("Since, if known", "since"), day("Until", "until")),
  ];
  const save = ({ relation, value, since, until }) =>
    post("edit", { tell: [[entity.key, relation.trim(), value.trim()]], since: since || null, until: until || null });
  return formDialog(`Add a fact about ${entity.name}`, fields, "Add", save);
}

export function editFact(fact, name, seen) {
  const reasons = [
    ["end", "It has changed: keep the old value as history"],
    ["forget", "It was wrong: forget the old value"],
  ];
  const fields = [
    valueField(name(fact.object)),
    field("Why", menu({ name: "how" }, reasons)),
    day("Since, if not today", "since"),
  ];
  function save({ value, how, since }) {
    if (value.trim() === name(fact.object) && !since) return undefined;
    return post("edit", {
      [how]: [triple(fact)],
      tell: [[fact.subject, fact.relation, value.trim()]],
      since: since || null,
      seen,
    });
  }
  return formDialog(`${name(fact.subject)}: ${name(fact.relation)}`, fields, "Save", save);
}

export function endFact(fact, name, seen) {
  const fields = [
    h("p.muted", `${triple(fact).map(name).join(" ")}. It stays true of the past.`),
    day("Ended on, if not today", "since"),
  ];
  return formDialog("End this fact?", fields, "End", ({ since }) =>
    post("edit", { end: [triple(fact)], since: since || null, seen }),
  );
}

export async function forgetFact(fact, name, seen) {
  const words = (await get("statements", fact)).items;
  const fields = [
    h("p.muted", `${triple(fact).map(name).join(" ")}. Its history is kept.`),
    words.length > 0 && h("div.notice.inferred", "These words state it, and are withdrawn with it:", bullets(words)),
  ];
  return formDialog("Forget this fact?", fields, "Forget", () => post("edit", { forget: [triple(fact)], seen }));
}
