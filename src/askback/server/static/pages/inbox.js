// What waits for an expert. Every action has a key, and doing one moves on to the next item.

import { get, post } from "../api.js";
import { button, chance, count, empty, form, h, heading, show, toast } from "../dom.js";
import { entityLink, factLine, history, naming, triple } from "../facts.js";

const PAGE = 50;
const tell = (facts, holds) => post("tell", { what: facts.map(triple), holds });
const ofKind = (kind) => () => get("inbox", { kind, limit: PAGE });

// `item(found, name)` gives a row's `body` and its `actions`, each [key, label, what it does, what to say after].
const TABS = [
  { id: "questions", title: "Questions", fetch: ofKind("question"), item: question, none: "No question is waiting." },
  {
    id: "unconfirmed",
    title: "To confirm",
    fetch: ofKind("unconfirmed"),
    item: claim,
    none: "Nothing awaits confirmation.",
  },
  { id: "conflicts", title: "Conflicts", fetch: ofKind("conflict"), item: conflict, none: "No facts disagree." },
  {
    id: "suggested",
    title: "Suggested",
    fetch: () => get("suggest", { top: 20 }),
    item: suggestion,
    none: "Nothing to suggest yet.",
    slow: true,
  },
  {
    id: "duplicates",
    title: "Duplicates",
    fetch: () => get("duplicates", { limit: PAGE }),
    item: duplicate,
    none: "No likely duplicates.",
    slow: true,
  },
];

function question(found) {
  const answer = (reply) => post(`inbox/${found.id}`, { answer: reply });
  return {
    body: [
      h("p.title", found.text),
      h("small.muted", `Asked ${found.count === 1 ? "once" : count(found.count, "time")}`),
    ],
    answer,
    actions: [["Delete", "Dismiss", () => answer(null), "Dismissed."]],
  };
}

function claim(found) {
  return {
    body: h("p.title", found.text),
    detail: () => history(found.facts[0]),
    actions: [
      ["Y", "True", () => tell(found.facts, found.holds), "Confirmed. Everyone sees it now."],
      ["N", "False", () => tell(found.facts, !found.holds), "Rejected."],
    ],
  };
}

function conflict(found, name) {
  const keep = (fact, place) => {
    const others = found.facts.filter((other) => other !== fact);
    return [String(place + 1), `Keep ${name(fact.object)}`, () => tell(others, false), "The others are now denied."];
  };
  const { relation } = found.facts[0];
  const allow = () => post("declare", { relation, single_valued: false });
  return {
    body: h("p.title", found.text),
    detail: () => history({ subject: found.facts[0].subject, relation }),
    actions: [
      ...found.facts.slice(0, 9).map(keep),
      ["A", "Allow several", allow, `“${name(relation)}” now takes many values.`],
    ],
  };
}

function suggestion(found, name) {
  return {
    body: [
      h("p.title", factLine(found.fact, name), " ", h("span.badge.inferred", chance(found.probability))),
      h("small.muted", found.evidence[0]?.text),
    ],
    actions: [
      ["Y", "True", () => tell([found.fact], true), "Stored."],
      ["N", "False", () => tell([found.fact], false), "Denied."],
    ],
  };
}

function duplicate({ entity, into, reason, shared_facts: shared }) {
  const pair = { key: entity.key, into: into.key };
  const side = (one) => [entityLink(one.key, one.name), h("span.muted", ` (${count(one.facts, "fact")})`)];
  return {
    body: [
      h("p.title", side(entity), " and ", side(into)),
      h("small.muted", reason, shared > 0 && ` They share ${count(shared, "fact")}.`),
    ],
    actions: [
      ["Y", "Merge", () => post("merge", pair), `Merged into ${into.name}.`],
      ["N", "Not the same", () => post("duplicates/dismiss", pair), "Kept apart."],
    ],
  };
}

export async function inbox(page, { query }) {
  const tab = TABS.find((one) => one.id === query.get("tab")) ?? TABS[0];
  const counters = new Map(TABS.map((one) => [one, h("span.count")]));
  const link = (one) =>
    h("a", { href: address(one), "aria-current": one === tab && "page" }, one.title, counters.get(one));
  const list = h("ul.items", empty("Looking…"));
  const tally = (one, found) => show(counters.get(one), found.total ?? `${found.items.length}${found.next ? "+" : ""}`);

  // One action may settle other items too, so the list is fetched again; a slow one only when it runs out.
  async function fill(place = 0) {
    const found = await tab.fetch();
    const rows = found.items.map((one) => row(tab.item(one, naming(found.names)), settled));
    show(list, rows.length ? rows : empty(tab.none));
    tally(tab, found);
    select(list, place);
  }

  async function settled(element) {
    const place = [...list.children].indexOf(element);
    element.remove();
    if (tab.id !== "suggested" || !list.children.length) return fill(place);
    show(counters.get(tab), list.children.length);
    select(list, place);
  }

  const hint = (keys, text) =>
    h(
      "span",
      keys.map((key) => h("kbd", key)),
      text,
    );
  const hints = h("p.hints.muted", hint(["↑", "↓"], "move"), hint(["←", "→"], "change list"));
  show(page, heading("Inbox", "What only a person can settle."), h("div.tabs", TABS.map(link)), list, hints);
  listen(page, list, tab);
  await fill();
  await Promise.all(TABS.filter((one) => one !== tab && !one.slow).map(async (one) => tally(one, await one.fetch())));
}

const address = (tab) => `#/inbox?tab=${tab.id}`;

function row({ body, detail, answer, actions }, settled) {
  async function act(work, done) {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await work();
      toast(done);
      await settled(element);
    } finally {
      element.ariaBusy = null;
    }
  }
  const buttons = actions.map(([key, label, work, done]) => {
    const one = button("", [h("span", label), h("kbd", { "aria-hidden": "true" }, key)], () => act(work, done));
    one.dataset.key = key.toLowerCase();
    return one;
  });
  const input = h("input", {
    "aria-label": "Answer",
    placeholder: "Type the answer",
    required: true,
    autocomplete: "off",
  });
  const reply =
    answer && form(".grow", () => act(() => answer(input.value), "Learned."), input, h("button.primary", "Answer"));
  const more = h("div.detail");
  const element = h("li.card", { tabindex: "0" }, h("div.body", body), h("div.actions", reply, buttons), more);
  if (detail) element.addEventListener("focusin", async () => show(more, await detail()), { once: true });
  return element;
}

function select(list, place) {
  const rows = list.querySelectorAll(":scope > li");
  rows[Math.max(0, Math.min(place, rows.length - 1))]?.focus();
}

function listen(page, list, tab) {
  const moves = { ArrowDown: 1, ArrowUp: -1 };
  const turns = { ArrowRight: 1, ArrowLeft: -1 };
  const shownAt = location.hash;
  document.addEventListener("keydown", function onKey(event) {
    if (!page.isConnected) return document.removeEventListener("keydown", onKey);
    if (location.hash !== shownAt) return; // a key meant for the next list must not act on this one
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key, target } = event;
    const current = target.closest(".items > li");
    const isTyping = target.matches("input");
    const action = [...(current?.querySelectorAll("[data-key]") ?? [])].find(
      (one) => one.dataset.key === key.toLowerCase(),
    );
    if (isTyping && key === "Escape") current.focus();
    else if (isTyping && !(key in moves)) return;
    else if (key in moves) select(list, [...list.children].indexOf(current) + moves[key]);
    else if (key in turns) location.hash = address(TABS.at((TABS.indexOf(tab) + turns[key]) % TABS.length));
    else if (key === "Enter" && target === current) current.querySelector("input")?.focus();
    else if (action && !event.repeat) action.click();
    else if (key.length === 1 && target === current)
      return current.querySelector("input")?.focus(); // and type it
    else return;
    event.preventDefault();
  });
}
