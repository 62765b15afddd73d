// A job's card: its progress while it runs, then its report.

import { get } from "./api.js";
import { count, h, meter, number, percent, show, when } from "./dom.js";
import { triple } from "./facts.js";

const POLL_MS = 400;
const TITLES = { train: "Training", evaluate: "Evaluation" };
const STATES = {
  queued: ["Waiting", "plain"],
  running: ["Running", "plain"],
  done: ["Done", "known"],
  failed: ["Failed", "bad"],
};

/** `follow(job)` shows a job and keeps up with it to its end. `remedies(job)` gives buttons for one that failed. */
export function jobCard(first, remedies = () => null) {
  const element = h("article.card.job");
  async function follow(job) {
    show(element, content(job, remedies));
    while (job.id && ["queued", "running"].includes(job.state)) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      job = await get(`jobs/${job.id}`).catch((error) => {
        if (error.status && error.status < 500) throw error;
        return job; // the server or its database may be back in a moment
      });
      show(element, content(job, remedies));
    }
  }
  return { element, follow, finished: follow(first) };
}

function content(job, remedies) {
  const [state, tone] = STATES[job.state];
  const title = h("strong.grow.name", TITLES[job.kind] ?? job.name);
  return [
    h("header", title, job.created && h("time.muted", when(job.created)), h(`span.badge.${tone}`, state)),
    job.state === "running" && [meter(job.progress), h("small.muted", `${job.stage} · ${percent(job.progress)}`)],
    job.text && h("p.outcome", job.text),
    job.state === "done" && job.kind === "load" && report(job.result),
    job.state === "failed" && h("div.actions", remedies(job)),
  ];
}

function report(result) {
  const figure = (value, label) => h("span", h("strong", number(value)), ` ${label}`);
  const notes = (name, title, describe) =>
    result.totals[name] > 0 &&
    h(
      "details",
      h("summary", count(result.totals[name], ...title)),
      h(
        "ul",
        result[name].map((one) => h("li", describe(one))),
      ),
    );
  return [
    h(
      "p.figures",
      figure(result.added, "added"),
      figure(result.already_known, "already known"),
      figure(result.retracted, "retracted"),
      result.names > 0 && figure(result.names, "names"),
    ),
    notes("rejected", ["row not stored", "rows not stored"], (one) => `Line ${one.line}: ${one.reason}`),
    notes("conflicts", ["conflict"], (one) => `${triple(one.fact).join(" / ")}. ${one.reason}`),
    notes("joined", ["spelling joined", "spellings joined"], ([spelling, key]) => `${spelling} → ${key}`),
  ];
}
