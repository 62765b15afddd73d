// Each type of thing as a table, which any column sorts.

import { get } from "../api.js";
import { empty, h, moreButton, number, show, table, tableRow } from "../dom.js";
import { entityLink } from "../facts.js";
import { browsing } from "./search.js";

const address = (query) => `#/tables?${new URLSearchParams(query)}`;

export async function tables(page, { query }) {
  const types = (await get("types", { limit: 200 })).items;
  if (!types.length) return show(page, browsing("tables"), empty("No table has been loaded yet."));
  const type = query.get("type") ?? types[0].name;
  const [sort, descending] = [query.get("sort"), query.get("descending") === "true"];
  const fetchRows = (offset) => get("rows", { type, sort, descending, offset });
  const first = await fetchRows(0);

  const chip = ({ name, rows }) =>
    h(
      "a",
      { href: address({ type: name }), "aria-current": name === type && "page" },
      name,
      h("span.count", number(rows)),
    );
  function header(heading) {
    const href = address({ type, sort: heading, descending: heading === sort && !descending });
    return h("a", { href, title: `Sort by ${heading}` }, heading, heading === sort && (descending ? " ↓" : " ↑"));
  }
  const grid = table(first.columns.map(header), first.items.map(cells));
  const footer = h("div.more", moreButton(first, extend));
  async function extend(offset) {
    const more = await fetchRows(offset);
    grid.querySelector("tbody").append(...more.items.map((row) => tableRow(cells(row))));
    show(footer, moreButton(more, extend));
  }
  show(page, browsing("tables"), h("div.chips", types.map(chip)), grid, footer);
}

const value = ({ text, key }, place) => [place > 0 && ", ", key === null ? text : entityLink(key, text)];

const cells = (row) => row.cells.map((values) => values.map(value));
