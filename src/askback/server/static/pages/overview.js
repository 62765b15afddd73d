// How much is known, how often it answers, and where it is weakest.

import { get, post } from "../api.js";
import { button, count, empty, h, heading, meter, number, percent, show } from "../dom.js";
import { jobCard } from "../jobs.js";

const SIZES = { facts: "Facts", entities: "Entities", relations: "Relations", pairs: "Taught answers" };
const STATUSES = ["known", "quoted", "inferred", "unknown"];

export async function overview(page, { me, refresh }) {
  const { stats, days, weakest } = await get("overview");
  const training = h("div");
  async function train() {
    const card = jobCard(await post("train"));
    show(training, card.element);
    await card.finished;
    if (!page.isConnected) return;
    await refresh();
    document.querySelector(".overview-page .heading")?.after(card.element);
  }
  const tile = ([what, label]) => h("div.card.tile", h("strong", number(stats[what])), h("span.muted", label));
  show(
    page,
    heading("Overview", null, me.role === "expert" && button("", "Train now", train)),
    training,
    h("div.tiles", Object.entries(SIZES).map(tile)),
    h("section.card", answered(days)),
    h(
      "section.card",
      h("h2", "Weakest relations"),
      h("p.muted", "How well a missing fact of each is predicted. More examples help most here."),
      weakest.length ? h("ul.skills", weakest.map(skill)) : empty("Nothing has been measured yet."),
    ),
  );
}

const asked = (day) => STATUSES.reduce((sum, status) => sum + day[status], 0);

function answered(days) {
  const total = days.reduce((sum, day) => sum + asked(day), 0);
  const unknown = days.reduce((sum, day) => sum + day.unknown, 0);
  const summary = `${percent(1 - unknown / total)} of ${count(total, "question")} in ${days.length} days, at the first asking.`;
  return [
    h("h2", "Questions answered"),
    h("p.muted", total ? summary : "No question has been asked yet."),
    h("div.chart", days.map(column)),
    h(
      "p.key",
      STATUSES.map((status) => h("span", h(`i.${status}`), status)),
    ),
  ];
}

function column(day) {
  const date = new Date(day.day);
  const long = date.toLocaleDateString([], { dateStyle: "medium", timeZone: "UTC" });
  const title = `${long}: ${STATUSES.map((status) => `${number(day[status])} ${status}`).join(", ")}`;
  const parts = STATUSES.filter((status) => day[status]).map((status) => {
    const part = h(`i.${status}`);
    part.style.flexGrow = day[status];
    return part;
  });
  const share = asked(day) ? percent(1 - day.unknown / asked(day)) : "";
  return h(
    "div",
    { role: "img", title },
    h("small.share", share),
    h("div.bar", parts),
    h("small.muted", date.getUTCDate()),
  );
}

const skill = ({ relation, skill: share }) =>
  h(
    "li",
    h("span.name", relation.name),
    h("span.count", count(relation.facts, "fact")),
    meter(share),
    h("strong", percent(share)),
  );
