// One file on its way in. It is tried first, and stored at once only if there is nothing to check.

import { get, upload } from "../api.js";
import { button, field, form, h, show } from "../dom.js";
import { jobCard } from "../jobs.js";
import { tableEditor } from "./table-editor.js";

const OUTDATED = "With what has been stored since its preview, this file reads differently. Check it, then load it.";

const stored = new EventTarget(); // tells the cards that wait of new tables to link to

const outline = ({ tables, retracted, totals }) => JSON.stringify([tables, retracted, totals.conflicts]);

/** Each card has options of its own, so none carries over to another file. */
export function uploadCard(file, given, onLoaded) {
  const slot = h("div");
  const query = { ...given };
  const tables = Object.create(null); // what the user has changed, by each table's type as it was first read
  let firstTypes = null;
  let knownTypes = [];
  let version = null; // of the base, when the file was last sent
  let isOutdated = false;
  let redraw = null; // while its preview waits
  const changed = () => Object.entries(tables).filter(([, settings]) => Object.keys(settings).length);

  async function send(dryRun) {
    const sending = { kind: "load", name: file.name, state: "running", stage: "Uploading", progress: 0, text: "" };
    const card = jobCard(sending, controls);
    const settings = changed().length ? JSON.stringify(Object.fromEntries(changed())) : null;
    show(slot, card.element);
    redraw = null;
    try {
      const types = await get("types");
      [knownTypes, version] = [types.items.map((type) => type.name), types.version];
      const options = { ...query, name: file.name, tables: settings, dry_run: dryRun };
      const job = await upload("load", options, file, (progress) => card.follow({ ...sending, progress }));
      const ended = await card.follow(job);
      if (ended.result?.dry_run) redraw = () => card.follow(ended);
      return ended;
    } catch (error) {
      return card.follow({ ...sending, state: "failed", text: error.message });
    }
  }

  async function store() {
    const { result } = await send(false);
    stored.dispatchEvent(new CustomEvent("tables", { detail: result?.tables.map((table) => table.type) ?? [] }));
    await onLoaded();
  }

  /** Other files may have been loaded since its preview, and it may link to their tables or contradict them. */
  async function storeAsShown(shown) {
    if ((await get("types")).version === version) return store();
    isOutdated = true;
    const { state, result } = await send(true);
    if (state === "done" && outline(result) === outline(shown)) await store();
  }

  async function attempt(more = {}) {
    isOutdated = false;
    Object.assign(query, more);
    const { state, result } = await send(true);
    if (state === "done" && !result.tables.length && !result.retracted && !result.conflicts.length) await store();
  }

  function controls(job) {
    const cancel = button("", "Cancel", () => slot.remove());
    if (job.state === "failed") return [options(job.option), h("div.actions", remedies(job), cancel)];
    if (!job.result.dry_run) return null;
    firstTypes ??= job.result.tables.map((table) => table.type);
    const editor = (table, place) => {
      const types = [...new Set([...job.result.tables.map((one) => one.type), ...knownTypes])];
      return tableEditor(table, types, (tables[firstTypes[place]] ??= {}), attempt);
    };
    const load = button(".primary", "Load", () => storeAsShown(job.result));
    const outdated = isOutdated && h("p.notice.inferred", OUTDATED);
    return [outdated, job.result.tables.map(editor), options(), h("div.actions", load, cancel)];
  }

  function remedies(job) {
    const retry = (label, more) => button("", label, () => attempt(more));
    function startAgain() {
      for (const type of Object.keys(tables)) delete tables[type];
      return attempt();
    }
    return [
      job.needs_reload && [
        retry("Replace the old rows", { reload: "replace" }),
        retry("Keep them too", { reload: "append" }),
      ],
      job.option === "skip_bad_rows" && retry("Load the rest", { skip_bad_rows: true }),
      job.option === "encoding" && !query.encoding && retry("Read as Western Windows text", { encoding: "cp1252" }),
      changed().length > 0 && button("", "Drop my changes", startAgain),
    ];
  }

  function options(wanted) {
    const text = (label, name, placeholder) => field(label, h("input", { name, placeholder, value: query[name] }));
    const names = h("input", { type: "checkbox", name: "names", value: "true", checked: Boolean(query.names) });
    function reread() {
      firstTypes = null;
      return attempt({ names: null, ...Object.fromEntries(new FormData(fields)) });
    }
    const fields = form(
      ".options",
      reread,
      text("Columns", "columns", "subject, relation, object"),
      text("Format", "format", "By the file's name"),
      text("Encoding", "encoding", "utf-8"),
      h("label.tick", names, "It is a names file: key, name, description"),
      h("button", "Read it again"),
    );
    return h("details", { open: Boolean(wanted) && wanted !== "skip_bad_rows" }, h("summary", "Options"), fields);
  }

  stored.addEventListener("tables", ({ detail }) => {
    knownTypes.push(...detail);
    if (detail.length) redraw?.();
  });
  attempt();
  return slot;
}
