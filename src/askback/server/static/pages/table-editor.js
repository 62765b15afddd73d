// How a table was read, over its first rows. Any of it can be changed, and the file is then tried again.

import { bullets, count, field, h, menu, table } from "../dom.js";
import { inScreenWords } from "../wording.js";

const KINDS = ["text", "number", "amount", "date", "flag", "list"];
const LINK = "link to ";
const DATE_ORDERS = [
  ["", "As found"],
  ["true", "Day first"],
  ["false", "Month first"],
];
const DECIMALS = [
  ["", "As found"],
  [".", "1,234.5"],
  [",", "1.234,5"],
];
const PERIODS = [
  ["", "As found"],
  ["always", "At all times"],
];

/** The user's changes are made to `settings`, and `onChange` is called after each. */
export function tableEditor(read, types, settings, onChange) {
  const setting = (apply) => (event) => {
    apply(settings, event.target.value);
    onChange();
  };
  const headings = read.columns.map((column) => column.heading);

  /** A name or a key may be several columns, as it was found. The user picks one, or none. */
  function role(label, name) {
    const found = read[name].join(" + ");
    const options = [["", "None"], ...new Set([found, ...headings].filter(Boolean))];
    const onchange = setting((changes, heading) => (changes[name] = heading ? [heading] : []));
    return field(label, menu({ onchange }, options, found));
  }

  function header({ heading, kind, target, single_valued }) {
    if (kind === "text" && !single_valued) kind = "list";
    const onchange = setting((changes, chosen) => {
      const isLink = chosen.startsWith(LINK);
      changes.links = { ...changes.links, [heading]: isLink ? chosen.slice(LINK.length) : null };
      if (!isLink) changes.kinds = { ...changes.kinds, [heading]: chosen };
    });
    const options = [...KINDS, ...types.map((type) => LINK + type)];
    return [
      h("span", heading),
      menu({ onchange, "aria-label": `Kind of ${heading}` }, options, target ? LINK + target : kind),
    ];
  }

  const rename = setting((changes, type) => (changes.type = type.trim() || undefined));
  const order = setting((changes, chosen) => (changes.day_first = chosen ? chosen === "true" : undefined));
  const decimal = setting((changes, mark) => (changes.decimal = mark || undefined));
  const period = setting((changes, chosen) => (changes.period = chosen ? [] : undefined));
  const hasDates = read.columns.some((column) => column.kind === "date");
  const isOpen = (name) => name in settings || read.remarks.some((remark) => remark.includes(`\`${name}\``));
  return h(
    "section.stack.table-editor",
    h(
      "div.options",
      field(`Type of its ${count(read.count, "row")}`, h("input", { value: read.type, onchange: rename })),
      role("Named by", "name"),
      role("Told apart by", "key"),
      hasDates && field("Dates", menu({ onchange: order }, DATE_ORDERS, String(settings.day_first ?? ""))),
      isOpen("decimal") && field("Decimals", menu({ onchange: decimal }, DECIMALS, settings.decimal)),
      isOpen("period") && field("Holds", menu({ onchange: period }, PERIODS, settings.period && "always")),
    ),
    table(read.columns.map(header), read.sample),
    read.remarks.length > 0 && h("div.notice.inferred", bullets(read.remarks.map(inScreenWords))),
  );
}
