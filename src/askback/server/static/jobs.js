// A job's card: its progress while it runs, then its report.

import { get } from "./api.js";
import { bullets, count, h, meter, number, percent, show, when } from "./dom.js";
import { triple } from "./facts.js";
import { inScreenWords } from "./wording.js";

const POLL_MS = 400;
const TITLES = { train: "Training", evaluate: "Evaluation" };
const STATES = {
  queued: ["Waiting", "plain"],
  running: ["Running", "plain"],
  done: ["Done", "known"],
  failed: ["Failed", "bad"],
};

/** `follow(job)` shows a job and keeps up with it to its end. `controls(job)` is shown under one that is over. */
export function jobCard(first, controls = () => null) {
  const element = h("article.card.job");
  async function follow(job) {
    show(element, content(job, controls));
    while (job.id && ["queued", "running"].includes(job.state)) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      job = await get(`jobs/${job.id}`).catch((error) => {
        if (error.status && error.status < 500) throw error;
        return job; // the server or its database may be back in a moment
      });
      show(element, content(job, controls));
    }
    return job;
  }
  return { element, follow, finished: follow(first) };
}

function content(job, controls) {
  const [state, tone] = job.result?.dry_run ? ["Not stored yet", "inferred"] : STATES[job.state];
  const title = h("strong.grow.name", TITLES[job.kind] ?? job.name);
  return [
    h("header", title, job.created && h("time.muted", when(job.created)), h(`span.badge.${tone}`, state)),
    job.state === "running" && [meter(job.progress), h("small.muted", `${job.stage} · ${percent(job.progress)}`)],
    job.text && h("p.outcome", inScreenWords(job.text)),
    job.state === "done" && job.kind === "load" && report(job.result),
    job.rejected?.length > 1 && h("div.notice.bad", bullets(job.rejected.map(badRow))),
    ["done", "failed"].includes(job.state) && controls(job),
  ];
}

const badRow = ({ line, reason }) => `Line ${line}: ${inScreenWords(reason)}`;

function report(result) {
  const figure = (value, label) => h("span", h("strong", number(value)), ` ${label}`);
  const notes = (name, title, describe) =>
    result.totals[name] > 0 &&
    h("details", h("summary", count(result.totals[name], ...title)), bullets(result[name].map(describe)));
  const fact = (one) => triple(one).join(" / ");
  function read({ type, count: rows, name, columns }) {
    const links = columns.filter((one) => one.target).map((one) => `; ${one.heading} links to ${one.target}`);
    return [`${type}: ${count(rows, "row")}`, name.length > 0 && `, named by ${name.join(" + ")}`, links];
  }
  return [
    h(
      "p.figures",
      figure(result.added, result.dry_run ? "to add" : "added"),
      figure(result.already_known, "already known"),
      figure(result.retracted, result.dry_run ? "to retract" : "retracted"),
      result.passages > 0 && figure(result.passages, result.passages === 1 ? "passage" : "passages"),
      result.names > 0 && figure(result.names, "names"),
    ),
    !result.dry_run && result.tables?.map((one) => h("p.outcome", read(one))),
    result.remarks?.map((remark) => h("p.outcome", inScreenWords(remark))),
    notes("changed", ["value changed", "values changed"], ([was, now]) => `${fact(was)} → ${now}`),
    notes("gained", ["new fact"], fact),
    notes("lost", ["fact gone", "facts gone"], fact),
    notes("rejected", ["row not stored", "rows not stored"], badRow),
    notes("conflicts", ["conflict"], (one) => `${fact(one.fact)}. ${one.reason}`),
    notes("joined", ["spelling joined", "spellings joined"], ([spelling, key]) => `${spelling} → ${key}`),
  ];
}
