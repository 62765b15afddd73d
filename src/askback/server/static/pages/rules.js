// What has been learnt from the facts, and is used to infer others.

import { get, post } from "../api.js";
import { change } from "../changes.js";
import { bullets, button, count, empty, h, meter, number, show } from "../dom.js";
import { factLine, naming } from "../facts.js";
import { editFact, forgetFact } from "./fact-forms.js";
import { browsing } from "./search.js";

const LISTED = 100;

export async function rules(page, { me, refresh }) {
  const [used, vetoed] = await Promise.all([false, true].map((flag) => get("rules", { top: LISTED, vetoed: flag })));
  const isExpert = me.role === "expert";

  // A rule is counted from the facts, so it is changed by putting right those that break it.
  function exception(fact, { names, version }) {
    const name = naming(names);
    const action = (label, form, done) =>
      button(".quiet", label, () => change(() => form(fact, name, version), done, refresh));
    const actions = [action("Edit", editFact, "Changed."), action("Forget", forgetFact, "Forgotten.")];
    return [factLine(fact, name), " ", isExpert && actions];
  }

  function row(rule, found) {
    const veto = () => post("veto", { rule: rule.id, undo: rule.vetoed });
    const act = () => change(veto, rule.vetoed ? "It is in use again." : "It is no longer used.", refresh);
    const exceptions = rule.exceptions.map((fact) => exception(fact, found));
    return h(
      "li.row",
      h(
        "div.grow",
        h("p", rule.text),
        h("small.muted", `It holds in ${number(rule.support)} of ${count(rule.cases, "case")}.`),
        exceptions.length > 0 && h("details", h("summary", "Exceptions"), bullets(exceptions)),
      ),
      h("span.odds.inferred", meter(rule.confidence)),
      isExpert && button(".quiet", rule.vetoed ? "Use again" : "Veto", act),
    );
  }
  const list = (found) =>
    h(
      "ul.rows.card",
      found.items.map((rule) => row(rule, found)),
    );
  show(
    page,
    browsing("rules"),
    used.items.length ? list(used) : empty("No rule has been learnt yet. It takes more facts."),
    vetoed.items.length > 0 && [h("h2", "Vetoed"), list(vetoed)],
  );
}
