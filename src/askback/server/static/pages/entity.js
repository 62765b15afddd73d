// One entity: its neighbourhood, its facts over time, and each fact with its sources and history.

import { get, post } from "../api.js";
import { change } from "../changes.js";
import { bullets, button, confirmed, count, dialog, h, heading, pagedList, searchBox, show, toast } from "../dom.js";
import {
  entityAddress,
  entityRow,
  entitySummary,
  factLine,
  history,
  naming,
  period,
  sourceTag,
  toldApart,
} from "../facts.js";
import { graph } from "../graph.js";
import { inScreenWords } from "../wording.js";
import { addFact, editFact, endFact, forgetFact } from "./fact-forms.js";
import { entityList } from "./search.js";

const STATES = { holds: ["Now", "known"], ended: ["Ended", "plain"], upcoming: ["To come", "inferred"] };

export async function entity(page, { me, query, refresh }) {
  const found = await get("entity", { key: query.get("key") });
  const { namesakes, timeline, neighbourhood, names } = found;
  const it = { ...found.entity, seen: found.version };
  const isExpert = me.role === "expert";
  const fetchFacts = (offset) => get("entity/facts", { key: it.key, offset, limit: 50 });
  const row = (item, facts) => factRow(item, facts, isExpert || !item.confirmed, refresh);
  const facts = await pagedList("ul.rows.card", fetchFacts, row, "No fact about it holds now.");
  const actions = [
    me.role !== "reader" && button("", "Add a fact", () => change(() => addFact(it), "Added.", refresh)),
    isExpert && [
      button("", "Merge…", () => merge(it, refresh)),
      button("", "Forget…", () => forget(it, refresh)),
      button("", "Erase…", () => erase(it, refresh)),
    ],
  ];
  const drawn = neighbourhood.length;
  const dated = (item) => datedRow(item, naming(names));
  document.title = `${it.name} · askback`;
  show(
    page,
    heading(it.name, it.description || it.summary, actions),
    otherNames(it, isExpert, refresh),
    drawn > 0 &&
      h(
        "section.card.neighbourhood",
        graph(neighbourhood, naming(names), { root: it.key, centred: true }),
        drawn < it.facts && h("small.muted", `${drawn} of its ${count(it.facts, "fact")}`),
      ),
    h("h2", count(it.facts, "fact")),
    facts,
    timeline.length > 0 && [h("h2", "Over time"), h("ul.rows.card.timeline", timeline.map(dated))],
    namesakes.length > 0 && [h("h2", "Others of this name"), h("ul.rows.card", namesakes.map(entityRow))],
    lazily("Whole history", () => history({ entity: it.key })),
  );
}

function otherNames(it, isExpert, refresh) {
  const part = (key) => {
    const unmerge = async () => ({
      ...(await post("unmerge", { key, seen: it.seen })),
      undo: () => post("merge", { key, into: it.key }),
    });
    return button(".quiet", `Unmerge ${key}`, () => change(unmerge, `${key} now stands alone.`, refresh));
  };
  const names = [...new Set([...it.other_names, it.key])].filter((name) => name !== it.name);
  const tags = names.map((name) => h("span.tag", name));
  const parts = isExpert ? it.merged.map(part) : [];
  return tags.length + parts.length > 0 && h("p.aliases.muted", tags.length > 0 && "Also", tags, parts);
}

function factRow({ fact, sources, confirmed: isShared }, { names, version }, mayChange, refresh) {
  const name = naming(names);
  const detail = h("div.detail");
  const toggle = async () => show(detail, !detail.children.length && (await history(fact)));
  const action = (label, form, done) =>
    button(".quiet", label, () => change(() => form(fact, name, version), done, refresh));
  return h(
    "li",
    h(
      "div.row",
      h("span.grow", factLine(fact, name)),
      h("span.tags", !isShared && h("span.badge.unknown", "Unconfirmed"), sources.slice(0, 3).map(sourceTag)),
      h(
        "span.actions",
        button(".quiet", "History", toggle),
        mayChange && [
          action("Edit", editFact, "Changed."),
          action("End", endFact, "Ended."),
          action("Forget", forgetFact, "Forgotten."),
        ],
      ),
    ),
    detail,
  );
}

function datedRow(item, name) {
  const [label, tone] = STATES[item.state];
  return h(
    "li.row",
    h("span.grow", factLine(item.fact, name)),
    h("span.count", period(item)),
    h(`span.badge.${tone}`, label),
  );
}

function lazily(title, content) {
  const details = h("details", h("summary", title));
  details.addEventListener("toggle", async () => details.append(await content()), { once: true });
  return details;
}

async function merge(it, refresh) {
  const into = await dialog(`Merge ${it.name} into…`, (close) => {
    const row = (other) =>
      h(
        "li",
        { hidden: other.key === it.key },
        button(".row", entitySummary(other), () => close(other)),
      );
    return [
      searchBox("", "Search by name", (q) => entityList(q, row, 6, "Nothing is called that.")),
      h(
        "div.actions",
        button("", "Cancel", () => close()),
      ),
    ];
  });
  if (!into || into.key === it.key) return;
  const text = `${toldApart(it, into).join(" and ")} become one, with all their facts and both names. It can be undone.`;
  if (!(await confirmed("Merge them?", text, "Merge"))) return;
  const work = () => post("merge", { key: it.key, into: into.key, seen: it.seen });
  await change(work, `Merged into ${into.name}.`, refresh);
  location.hash = entityAddress(into.key);
}

async function forget(it, refresh) {
  const text = `This retracts ${count(it.facts, "fact")}, and the sentences and taught answers that state them. History keeps them.`;
  if (!(await confirmed(`Forget all about ${it.name}?`, text, "Forget"))) return;
  await change(() => post("forget", { entity: it.key, seen: it.seen }), "Forgotten.", refresh);
}

async function erase(it, refresh) {
  const { facts, texts, conversations, doubtful } = await post("erase", { entity: it.key, dry_run: true });
  const amounts = [count(facts.length, "fact"), count(texts.length, "text"), count(conversations, "conversation")];
  const preview = [
    `This deletes ${amounts.join(", ")} and their history for good. It cannot be undone.`,
    texts.length > 0 && h("details", h("summary", "The texts"), bullets(texts)),
    doubtful.length > 0 && h("details", h("summary", "Kept, though they may speak of it"), bullets(doubtful)),
  ];
  if (!(await confirmed(`Erase ${it.name}?`, preview, "Erase"))) return;
  const { remarks } = await post("erase", { entity: it.key, seen: it.seen }).catch(async (error) => {
    if (error.status === 409) await refresh();
    throw error;
  });
  toast(["Erased.", ...remarks.map(inScreenWords)].join(" "), remarks.length ? "bad" : "plain");
  location.hash = "#/search";
}
