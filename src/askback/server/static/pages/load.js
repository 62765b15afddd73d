// Files in, and files out.

import { download, get, upload } from "../api.js";
import { button, h, heading, icon, show } from "../dom.js";
import { jobCard } from "../jobs.js";

const EXPORTS = [
  ["CSV", "csv", "csv"],
  ["Turtle", "turtle", "ttl"],
  ["GraphML", "graphml", "graphml"],
  ["Full backup", "jsonl", "jsonl"],
];

const field = (label, attributes) => h("label.field", label, h("input", attributes));
const tick = (label, name) => h("label.tick", h("input", { type: "checkbox", name, value: "true" }), label);

// These outlive the page, so that an upload goes on while the user looks elsewhere.
const uploads = h("div.stack");
const ownJobs = new Set();
const options = h(
  "form.options",
  field("Columns", { name: "columns", placeholder: "subject, relation, object" }),
  field("Format", { name: "format", placeholder: "By the file's name" }),
  field("Encoding", { name: "encoding", placeholder: "utf-8" }),
  tick("Skip bad rows", "skip_bad_rows"),
  tick("It is a names file: key, name, description", "names"),
);

export async function load(page) {
  const picker = h("input", { type: "file", multiple: true, "aria-label": "Choose files" });
  picker.addEventListener("change", () => {
    loadFiles(picker.files);
    picker.value = "";
  });
  const kinds = h("span.muted", "Spreadsheets, CSV, JSON, RDF, question-and-answer logs, or plain prose");
  const earlier = h("div.stack");
  show(
    page,
    heading(
      "Load",
      "A file is loaded whole or not at all. Load it again after editing, and only the changes are made.",
    ),
    h("label.drop", icon("load"), h("strong", "Drop a file here, or choose one"), kinds, picker),
    h("details", h("summary", "Options"), options),
    uploads,
    earlier,
    h("h2", "Export"),
    h(
      "div.actions",
      EXPORTS.map(([label, ...how]) => button("", label, () => save(...how))),
    ),
  );
  const jobs = (await get("jobs", { limit: 8 })).items.filter((job) => !ownJobs.has(job.id));
  show(
    earlier,
    jobs.length > 0 && h("h2", "Earlier work"),
    jobs.map((job) => jobCard(job).element),
  );
}

export function loadFiles(files) {
  for (const file of files) {
    const slot = h("div");
    uploads.prepend(slot);
    send(file, Object.fromEntries(new FormData(options)), slot);
  }
}

async function send(file, query, slot) {
  const retry = (label, more) => button("", label, () => send(file, { ...query, ...more }, slot));
  const remedies = (job) => [
    job.needs_reload && [
      retry("Replace the old rows", { reload: "replace" }),
      retry("Keep them too", { reload: "append" }),
    ],
    job.text.includes("--skip-bad-rows") && retry("Load the rest", { skip_bad_rows: true }),
  ];
  const sending = { kind: "load", name: file.name, state: "running", stage: "Uploading", progress: 0, text: "" };
  const card = jobCard(sending, remedies);
  show(slot, card.element);
  try {
    const job = await upload("load", { ...query, name: file.name }, file, (progress) =>
      card.follow({ ...sending, progress }),
    );
    ownJobs.add(job.id);
    await card.follow(job);
  } catch (error) {
    card.follow({ ...sending, state: "failed", text: error.message });
  }
}

async function save(format, ending) {
  const href = URL.createObjectURL(await download("export", { format }));
  h("a", { href, download: `askback.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
