// A quotation's place in its document.

import { get } from "./api.js";
import { button, dialog, h, show } from "./dom.js";
import { fileName } from "./facts.js";

const STEP = 10; // passages either side

/** The document and heading of a hit or of evidence, as a button that opens it there. */
export function citation({ id, source, heading, place, text }) {
  const where = heading?.replaceAll(" > ", " › ") ?? place;
  const label = [source && fileName(source), where].filter(Boolean).join(" › ") || "Open";
  return button(".link", label, () => void open(id, source, text));
}

async function open(id, source, quoted) {
  const body = h("div.document", { tabindex: "0" });
  async function fill(around) {
    const { passages, before, after } = await get("document", { id, around });
    const more = (count) => count > 0 && around < 500 && button(".quiet", "Show more", () => fill(around + 5 * STEP));
    const part = (passage, place) => {
      const title = passage.headings.join(" › ");
      const isNew = title && title !== passages[place - 1]?.headings.join(" › ");
      const words = passage.id === id ? h("p.words.cited", marked(passage.text, quoted)) : h("p.words", passage.text);
      return [isNew && h("h3", title), words];
    };
    show(body, more(before), passages.map(part), more(after));
  }
  await fill(STEP);
  requestAnimationFrame(() => body.querySelector(".cited").scrollIntoView({ block: "center" }));
  await dialog(source ? fileName(source) : "Document", (close) => [body, h("div.actions", button("", "Close", close))]);
}

/** A quotation may be several stretches of its passage, with an ellipsis between. */
function marked(text, quoted) {
  const parts = [];
  let from = 0;
  for (const stretch of quoted === text ? [] : quoted.split(" … ")) {
    const at = text.indexOf(stretch, from);
    if (at < 0) continue;
    parts.push(text.slice(from, at), h("mark", stretch));
    from = at + stretch.length;
  }
  return [...parts, text.slice(from)];
}
