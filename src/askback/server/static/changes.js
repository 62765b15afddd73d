// Making a change, and offering to undo it.

import { post } from "./api.js";
import { toast } from "./dom.js";

/**
 * Runs `work`, which gives a report unless it was cancelled, says `done`, and calls `refresh`. A change that is refused
 * may have come too late, so the screen is refreshed then too. A report with an `undo` function is undone by that.
 */
export async function change(work, done, refresh) {
  let report;
  try {
    report = await work();
  } catch (error) {
    if (error.status === 400 || error.status === 409) await refresh();
    throw error;
  }
  if (report) announce(report, done, refresh);
  await refresh();
}

export function announce(report, done, refresh) {
  const undo = report.undo ?? (report.written && (() => post("undo", { written: report.written, seen: report.written[1] })));
  toast(done, "plain", undo && (() => undo().then(refresh)));
}
