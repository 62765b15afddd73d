// The answers that were taught: finding, teaching, editing and withdrawing them.

import { get, post } from "../api.js";
import { change } from "../changes.js";
import { button, field, formDialog, h, pagedList, searchBox, show } from "../dom.js";
import { answerAddress, sourceTag } from "../facts.js";
import { browsing } from "./search.js";

const fields = (question, answer) => [
  field("Question", h("input", { name: "question", required: true, value: question })),
  field("Answer", h("textarea", { name: "answer", rows: 5, required: true }, answer)),
];

export async function answers(page, { me, query, refresh }) {
  const isExpert = me.role === "expert";
  const saved = isExpert ? "Saved, for every wording." : "Saved. Others get it once an expert confirms it.";

  async function teach() {
    const save = ({ question, answer }) => post("teach", { pairs: [[question, answer]] });
    await change(() => formDialog("Teach an answer", fields(), "Save", save), saved, refresh);
  }

  function row(pair) {
    const was = pair.answers.join("\n");
    const save = ({ question, answer }) =>
      post(`pairs/${pair.id}`, {
        question: question === pair.question ? null : question,
        answer: answer === was ? null : answer,
      });
    const edit = () => formDialog("Edit a taught answer", fields(pair.question, was), "Save", save);
    const action = (label, work, done) => button(".quiet", label, () => change(work, done, refresh));
    return h(
      "li.hit",
      h(
        "p.sources",
        h("strong.grow", pair.topic && `${pair.topic} › `, pair.question),
        !pair.confirmed && h("span.badge.unknown", "Unconfirmed"),
        (pair.source ?? pair.speaker) && sourceTag(pair.source ?? pair.speaker),
        isExpert &&
          !pair.confirmed &&
          action("Confirm", () => post(`pairs/${pair.id}/confirm`), "Everyone gets it now."),
        me.role !== "reader" && action("Edit", edit, saved),
        (isExpert || !pair.confirmed) && action("Withdraw", () => post(`pairs/${pair.id}/withdraw`), "Withdrawn."),
      ),
      h("p.words", was),
      pair.alternatives.length > 0 && h("small.muted", "Also asked as: ", pair.alternatives.join(" · ")),
    );
  }

  function results(q) {
    if (page.isConnected) history.replaceState(null, "", answerAddress(q));
    const none = q ? `No taught answer has “${q}”.` : "No answer has been taught yet.";
    return pagedList("ul.rows.card", (offset) => get("pairs", { q, offset, limit: 30 }), row, none);
  }
  show(
    page,
    browsing("answers", me.role !== "reader" && button("", "Teach an answer", teach)),
    searchBox(query.get("q") ?? "", "Filter by any words", results),
  );
}
