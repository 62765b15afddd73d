// What has been learnt from the facts, and is used to infer others.

import { get, post } from "../api.js";
import { change } from "../changes.js";
import { bullets, button, count, empty, h, meter, number, show } from "../dom.js";
import { factLine, naming } from "../facts.js";
import { browsing } from "./search.js";

const LISTED = 100;

export async function rules(page, { me, refresh }) {
  const [used, vetoed] = await Promise.all([false, true].map((flag) => get("rules", { top: LISTED, vetoed: flag })));
  function row(rule, names) {
    const veto = () => post("veto", { rule: rule.id, undo: rule.vetoed });
    const act = () => change(veto, rule.vetoed ? "It is in use again." : "It is no longer used.", refresh);
    const exceptions = rule.exceptions.map((fact) => factLine(fact, naming(names)));
    return h(
      "li.row",
      h(
        "div.grow",
        h("p", rule.text),
        h("small.muted", `It holds in ${number(rule.support)} of ${count(rule.cases, "case")}.`),
        exceptions.length > 0 && h("details", h("summary", "Exceptions"), bullets(exceptions)),
      ),
      h("span.odds.inferred", meter(rule.confidence)),
      me.role === "expert" && button(".quiet", rule.vetoed ? "Use again" : "Veto", act),
    );
  }
  const list = ({ items, names }) =>
    h(
      "ul.rows.card",
      items.map((rule) => row(rule, names)),
    );
  show(
    page,
    browsing("rules"),
    used.items.length ? list(used) : empty("No rule has been learnt yet. It takes more facts."),
    vetoed.items.length > 0 && [h("h2", "Vetoed"), list(vetoed)],
  );
}
