// The answers that were taught: finding, teaching, editing and withdrawing them.

import { get, post } from "../api.js";
import { change } from "../changes.js";
import { button, field, formDialog, h, pagedList, searchBox, show } from "../dom.js";
import { answerAddress, sourceTag } from "../facts.js";
import { browsing } from "./search.js";

const answerField = (text) => field("Answer", h("textarea", { name: "answer", rows: 5, required: true }, text));

export async function answers(page, { me, query, refresh }) {
  async function teach() {
    const fields = [field("Question", h("input", { name: "question", required: true })), answerField()];
    const save = ({ question, answer }) => post("teach", { pairs: [[question, answer]] });
    await change(() => formDialog("Teach an answer", fields, "Save", save), "Learned.", refresh);
  }

  function row(pair) {
    const save = (body) => post(`pairs/${pair.id}`, body);
    const edit = () => formDialog(pair.question, answerField(pair.answers.join("\n")), "Save", save);
    return h(
      "li.hit",
      h(
        "p.sources",
        h("strong.grow", pair.topic && `${pair.topic} › `, pair.question),
        !pair.confirmed && h("span.badge.unknown", "Unconfirmed"),
        (pair.source ?? pair.speaker) && sourceTag(pair.source ?? pair.speaker),
        me.role === "expert" && button(".quiet", "Edit", () => change(edit, "Changed, in every wording.", refresh)),
        (me.role === "expert" || !pair.confirmed) &&
          button(".quiet", "Withdraw", () => change(() => save({ answer: null }), "Withdrawn.", refresh)),
      ),
      h("p.words", pair.answers.join("\n")),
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
