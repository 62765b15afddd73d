// Files in, the sources that they became, and files out.

import { download, get, post } from "../api.js";
import { change } from "../changes.js";
import { button, confirmed, count, h, heading, icon, pagedList, show, when } from "../dom.js";
import { fileName } from "../facts.js";
import { jobCard } from "../jobs.js";
import { uploadCard } from "./upload.js";

const ONLY_FACTS = "Only the facts: no taught answers, documents or history.";
const EXPORTS = [
  ["Full backup", "jsonl", "jsonl", "Everything, with its sources and history. Load it to restore."],
  ["CSV", "csv", "csv", ONLY_FACTS],
  ["Turtle", "turtle", "ttl", ONLY_FACTS],
  ["GraphML", "graphml", "graphml", ONLY_FACTS],
];
const HOLDINGS = { rows: "row", facts: "fact", pairs: "taught answer", passages: "passage", texts: "sentence" };

// These outlive the page, so that an upload goes on while the user looks elsewhere.
const uploads = h("div.stack");
const sources = h("div");

export async function load(page) {
  const kinds = h("span.muted", "Spreadsheets, documents, FAQs, conversation logs, JSON or RDF");
  const choose = picker({ multiple: true, "aria-label": "Choose files" }, loadFiles);
  const exporting = ([label, format, ending, note]) =>
    h(
      "li.row",
      h("span.grow", h("span.name", label), h("small.muted", note)),
      Object.assign(
        button(".quiet", "Download", () => save(format, ending)),
        { ariaLabel: `Download ${label}` },
      ),
    );
  const work = h("div.stack");
  show(
    page,
    heading("Load", "You see how a table was read before anything is stored. A file is loaded whole or not at all."),
    h("label.drop", icon("load"), h("strong", "Drop files here, or choose some"), kinds, choose),
    uploads,
    h("h2", "Sources"),
    sources,
    h("h2", "Export"),
    h("ul.rows.card", EXPORTS.map(exporting)),
    h("details", h("summary", "Earlier work"), work),
  );
  await listSources();
  const jobs = (await get("jobs", { limit: 20 })).items.filter((job) => !job.result?.dry_run);
  show(
    work,
    jobs.map((job) => jobCard(job).element),
  );
}

export function loadFiles(files, options = {}) {
  for (const file of files) uploads.prepend(uploadCard(file, options, listSources));
}

export function forgetUploads() {
  show(uploads);
  show(sources);
}

function picker(attributes, take) {
  const input = h("input", { type: "file", ...attributes });
  input.addEventListener("change", () => {
    take([...input.files]);
    input.value = "";
  });
  return input;
}

async function listSources() {
  const fetchPage = (offset) => get("sources", { offset, limit: 20 });
  show(sources, await pagedList("ul.rows.card.source-list", fetchPage, sourceRow, "Nothing has been loaded yet."));
}

function sourceRow(source, { version: seen }) {
  const held = Object.entries(HOLDINGS).filter(([what]) => source[what]);
  const amounts = held.map(([what, noun]) => count(source[what], noun)).join(", ");
  const name = source.name === null ? "Told directly" : fileName(source.name);
  const replacement = picker({ hidden: true }, (files) => {
    loadFiles(files, { source: source.name, reload: "replace" });
    uploads.scrollIntoView({ block: "nearest" });
  });
  async function remove() {
    const text = `What it says goes: ${amounts}. Any of that which someone has since edited or told again stays, as theirs.`;
    if (!(await confirmed(`Remove ${name}?`, text, "Remove"))) return;
    await change(() => post("forget", { source: source.name, seen }), "Removed.", listSources);
  }
  const details = [amounts, source.speakers.slice(0, 3).join(", "), when(source.time)].filter(Boolean);
  return h(
    "li.row",
    h("span.grow", h("span.name", { title: source.name }, name), h("small.muted", details.join(" · "))),
    source.name !== null && [
      button(".quiet", "Replace…", () => replacement.click()),
      button(".quiet", "Remove", remove),
    ],
    replacement,
  );
}

async function save(format, ending) {
  const href = URL.createObjectURL(await download("export", { format }));
  h("a", { href, download: `askback.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
