// One entity: its neighbourhood, and each fact with its sources and history.

import { get, post } from "../api.js";
import { button, confirmed, count, dialog, h, heading, pagedList, show, toast } from "../dom.js";
import { entityAddress, entitySummary, factLine, history, naming, sourceTag, triple } from "../facts.js";
import { graph } from "../graph.js";
import { searchBox } from "./search.js";

export async function entity(page, { me, query, refresh }) {
  const { entity: it, neighbourhood, names } = await get("entity", { key: query.get("key") });
  const isExpert = me.role === "expert";
  const fetchFacts = (offset) => get("entity/facts", { key: it.key, offset, limit: 50 });
  const row = (item, found) => factRow(item, naming(found.names), isExpert || !item.confirmed, refresh);
  const facts = await pagedList("ul.rows.card", fetchFacts, row, "No fact about it holds now.");
  const actions = isExpert && [button("", "Merge…", () => merge(it)), button("", "Forget…", () => forget(it, refresh))];
  const drawn = neighbourhood.length;
  document.title = `${it.name} · askback`;
  show(
    page,
    heading(it.name, it.description, actions),
    otherNames(it, isExpert, refresh),
    drawn > 0 &&
      h(
        "section.card.neighbourhood",
        graph(neighbourhood, naming(names), { root: it.key, centred: true }),
        drawn < it.facts && h("small.muted", `${drawn} of its ${count(it.facts, "fact")}`),
      ),
    h("h2", count(it.facts, "fact")),
    facts,
    lazily("Whole history", () => history({ entity: it.key })),
  );
}

function otherNames(it, isExpert, refresh) {
  const part = (key) =>
    button(".quiet", `Unmerge ${key}`, async () => {
      await post("unmerge", { key });
      toast(`${key} now stands alone.`);
      await refresh();
    });
  const names = [...new Set([...it.other_names, it.key])].filter((name) => name !== it.name);
  const tags = names.map((name) => h("span.tag", name));
  return names.length > 0 && h("p.aliases.muted", "Also", tags, isExpert && it.merged.map(part));
}

function factRow({ fact, sources, confirmed: isShared }, name, mayForget, refresh) {
  const detail = h("div.detail");
  const toggle = async () => show(detail, !detail.children.length && (await history(fact)));
  async function retract() {
    const text = `${triple(fact).map(name).join(" ")}. Its history is kept.`;
    if (!(await confirmed("Forget this fact?", text, "Forget"))) return;
    await post("forget", { pattern: triple(fact) });
    toast("Forgotten.");
    await refresh();
  }
  return h(
    "li",
    h(
      "div.row",
      h("span.grow", factLine(fact, name)),
      h("span.tags", !isShared && h("span.badge.unknown", "Unconfirmed"), sources.slice(0, 3).map(sourceTag)),
      h("span.actions", button(".quiet", "History", toggle), mayForget && button(".quiet", "Forget", retract)),
    ),
    detail,
  );
}

function lazily(title, content) {
  const details = h("details", h("summary", title));
  details.addEventListener("toggle", async () => details.append(await content()), { once: true });
  return details;
}

async function merge(it) {
  const into = await dialog(`Merge ${it.name} into…`, (close) => {
    const row = (other) =>
      h(
        "li",
        { hidden: other.key === it.key },
        button(".row", entitySummary(other), () => close(other)),
      );
    return [
      searchBox("", row, 6),
      h(
        "div.actions",
        button("", "Cancel", () => close()),
      ),
    ];
  });
  if (!into || into.key === it.key) return;
  const text = `${it.name} and ${into.name} become one, with all their facts and both names. It can be undone.`;
  if (!(await confirmed("Merge them?", text, "Merge"))) return;
  await post("merge", { key: it.key, into: into.key });
  toast(`Merged into ${into.name}.`);
  location.hash = entityAddress(into.key);
}

async function forget(it, refresh) {
  const text = `This retracts ${count(it.facts, "fact")}. Their history is kept.`;
  if (!(await confirmed(`Forget all about ${it.name}?`, text, "Forget"))) return;
  await post("forget", { entity: it.key });
  toast("Forgotten.");
  await refresh();
}
