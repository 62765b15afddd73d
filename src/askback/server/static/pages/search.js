// Search as you type. The box is also how an entity is picked to merge with.

import { get } from "../api.js";
import { h, heading, icon, pagedList, show } from "../dom.js";
import { entityAddress, entitySummary } from "../facts.js";

const PAUSE_MS = 120;

export async function search(page, { query }) {
  const row = (entity) => h("li", h("a.row", { href: entityAddress(entity.key) }, entitySummary(entity)));
  // So that the back button returns to these results.
  const remember = (q) => page.isConnected && history.replaceState(null, "", `#/search?${new URLSearchParams({ q })}`);
  show(page, heading("Search", "Any part of any name."), searchBox(query.get("q") ?? "", row, 30, remember));
  page.querySelector("input").focus();
}

export function searchBox(text, row, limit, onSearch = () => {}) {
  const input = h("input", {
    type: "search",
    "aria-label": "Search",
    placeholder: "Search by name",
    maxlength: 200,
    value: text,
  });
  const results = h("div");
  let timer;
  async function run() {
    const q = input.value;
    onSearch(q);
    const none = q ? `Nothing is called “${q}”.` : "Nothing is known yet. Tell me something, or load a file.";
    const list = await pagedList("ul.rows.card", (offset) => get("search", { q, offset, limit }), row, none);
    if (q === input.value) show(results, list);
  }
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(run, PAUSE_MS);
  });
  input.addEventListener("keydown", async (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    clearTimeout(timer);
    await run();
    results.querySelector(".row")?.click();
  });
  run();
  return h("div.stack", h("label.search-box", icon("search"), input), results);
}
