// What waits for an expert. Every action has a key, and doing one moves on to the next item.

import { announce } from "../changes.js";
import { PAUSE_MS, button, empty, form, h, heading, moreButton, show, tabs, textBox } from "../dom.js";
import { naming } from "../facts.js";
import { LISTS } from "./inbox-lists.js";

const address = (tab) => `#/inbox?tab=${tab.id}`;
const counts = new Map(); // each list's, as it was last seen

export async function inbox(page, { query }) {
  const tab = LISTS.find((one) => one.id === query.get("tab")) ?? LISTS[0];
  const counters = new Map(LISTS.map((one) => [one, h("span.count", counts.get(one))]));
  const list = h("ul.items", empty("Looking…"));
  const footer = h("div.more");
  function tally(one, { total, next, items }) {
    counts.set(one, total ?? `${items.length}${next ? "+" : ""}`);
    show(counters.get(one), counts.get(one));
  }

  /** Fetch as many pages as it takes to reach the item at `place`, and select that. */
  async function fill(place = 0) {
    const rows = [];
    let found = { next: 0 };
    while (found.next != null && rows.length <= place) {
      found = await tab.fetch(found.next);
      const fetched = { version: found.version, name: naming(found.names) };
      rows.push(...found.items.map((one) => row(tab.item(one, fetched), act)));
    }
    show(list, rows.length ? rows : empty(tab.none));
    show(footer, moreButton(found, fill));
    tally(tab, { ...found, items: rows });
    select(list, place);
  }

  // One action may settle other items too, so the list is fetched again; a slow one only when it runs out.
  async function act(element, work, done) {
    const place = [...list.children].indexOf(element);
    const report = await work().catch(async (error) => {
      if (error.status === 400 || error.status === 409) await fill(place); // someone else may have settled it
      throw error;
    });
    announce(report, typeof done === "function" ? done(report) : done, () => fill(place));
    element.remove();
    if (!tab.slow || tab.id === "duplicates" || !list.children.length) return fill(place);
    tally(tab, { items: list.children, next: footer.children.length });
    select(list, place);
  }

  const key = (name) => h("kbd", name);
  const hint = (keys, text) => h("span", keys.map(key), text);
  const hints = [hint(["↑", "↓"], "move"), hint(["←", "→"], "change list"), hint(["Ctrl", "Z"], "undo")];
  const links = LISTS.map((one) => [address(one), [one.title, counters.get(one)], one === tab]);
  show(page, heading("Inbox", "What only a person can settle."), tabs(links), list, footer, h("p.hints.muted", hints));
  listen(page, list, tab);
  await fill();
  await Promise.all(LISTS.filter((one) => one !== tab && !one.slow).map(async (one) => tally(one, await one.fetch(0))));
}

function row({ body, detail, draft, answer, actions }, act) {
  async function once(work, done) {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await act(element, work, done);
    } finally {
      element.ariaBusy = null;
    }
  }
  const buttons = actions.map(([key, label, work, done]) => {
    const one = button("", [h("span", label), h("kbd", { "aria-hidden": "true" }, key)], () => once(work, done));
    one.dataset.key = key.toLowerCase();
    return one;
  });
  const more = h("div.detail");
  const reply = answer && answerForm(draft, answer, more, once);
  const element = h("li.card", { tabindex: "0" }, h("div.body", body), h("div.actions", reply, buttons), more);
  if (detail) element.addEventListener("focusin", async () => show(more, await detail()), { once: true });
  return element;
}

/** While the answer is typed, it shows what would be stored. */
function answerForm(draft, answer, preview, act) {
  const input = textBox({ "aria-label": "Answer", placeholder: "Type the answer", required: true }, `inbox.${draft}`);
  let timer;
  async function foresee() {
    const typed = input.value;
    const stored = ({ noted }) => `This will store: ${noted.join(" ")}`;
    const text = typed.trim() && (await answer(typed, { dry_run: true }).then(stored, (error) => error.message));
    if (typed === input.value) show(preview, text && h("p.outcome", text));
  }
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(foresee, PAUSE_MS);
  });
  async function store() {
    clearTimeout(timer);
    const report = await answer(input.value);
    input.put("");
    return report;
  }
  const learned = ({ noted }) => `Learned: ${noted.join(" ").slice(0, 200)}`;
  return form(".grow", () => act(store, learned), input, h("button.primary", "Answer"));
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
    const wantsUndo = (event.ctrlKey || event.metaKey) && event.key === "z" && !event.target.value;
    if (wantsUndo) document.querySelector(".toast button")?.click();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key, target } = event;
    const current = target.closest(".items > li");
    const isTyping = target.matches("textarea");
    const action = [...(current?.querySelectorAll("[data-key]") ?? [])].find(
      (one) => one.dataset.key === key.toLowerCase(),
    );
    if (isTyping && key === "Escape") current.focus();
    else if (isTyping && (target.value || !(key in moves))) return;
    else if (key in moves) select(list, [...list.children].indexOf(current) + moves[key]);
    else if (key in turns) location.hash = address(LISTS.at((LISTS.indexOf(tab) + turns[key]) % LISTS.length));
    else if (key === "Enter" && target === current) current.querySelector("textarea")?.focus();
    else if (action && !event.repeat) action.click();
    else if (key.length === 1 && target === current)
      return current.querySelector("textarea")?.focus(); // and type it
    else return;
    event.preventDefault();
  });
}
