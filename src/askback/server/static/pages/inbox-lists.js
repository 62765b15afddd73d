// The inbox's lists: what each fetches, how its items read, and what can be done to one.

import { get, post } from "../api.js";
import { chance, count, h } from "../dom.js";
import { entityLink, factLine, history, toldApart, triple } from "../facts.js";

const WORTH_A_LOOK = 0.2; // the least probability of a suggestion

const ofKind =
  (kind, limit = 50) =>
  (offset) =>
    get("inbox", { kind, offset, limit });

async function likelyFacts() {
  const found = await get("suggest", { top: 20 });
  return { ...found, items: found.items.filter((one) => one.probability >= WORTH_A_LOOK) };
}

// `item(found, page)` gives a row's `body` and its `actions`, each [key, label, what it does, what to say after].
export const LISTS = [
  {
    id: "questions",
    title: "Questions",
    fetch: ofKind("question", 20),
    item: question,
    none: "No question is waiting.",
    slow: true, // each is asked again, in case it now has an answer
  },
  {
    id: "answers",
    title: "Answers",
    fetch: ofKind("answer"),
    item: words,
    none: "No contributor's answer is waiting.",
  },
  {
    id: "statements",
    title: "Notes",
    fetch: ofKind("statement"),
    item: words,
    none: "No contributor's note is waiting.",
  },
  {
    id: "unconfirmed",
    title: "Facts",
    fetch: ofKind("unconfirmed"),
    item: claim,
    none: "Nothing awaits confirmation.",
  },
  { id: "conflicts", title: "Conflicts", fetch: ofKind("conflict"), item: conflict, none: "No facts disagree." },
  {
    id: "suggested",
    title: "Suggested",
    fetch: likelyFacts,
    item: suggestion,
    none: "Nothing to suggest yet.",
    slow: true,
  },
  {
    id: "doubted",
    title: "Doubted",
    fetch: () => get("doubts", { top: 20 }),
    item: doubt,
    none: "No fact looks wrong.",
    slow: true,
  },
  {
    id: "duplicates",
    title: "Duplicates",
    fetch: (offset) => get("duplicates", { offset, limit: 50 }),
    item: duplicate,
    none: "No likely duplicates.",
    slow: true,
  },
];

/** The server refuses it if any of these facts has changed since the page was fetched. */
const edit =
  (page, tell, deny, confirming = false) =>
  () =>
    post("edit", { tell: tell.map(triple), deny: deny.map(triple), confirming, seen: page.version });

const settle = (found, answer, options) => post(`inbox/${found.id}`, { answer, ...options });

function question(found) {
  const others = found.wordings.filter((wording) => wording !== found.text);
  return {
    body: [
      h("p.title", found.text, " ", found.rejected.length > 0 && h("span.badge.bad", "Disputed")),
      found.rejected.length > 0 && h("p.outcome", `Yours replaces what was called wrong: ${found.rejected.join("; ")}`),
      h(
        "small.muted",
        `Asked ${found.count === 1 ? "once" : count(found.count, "time")}`,
        others.length > 0 && `, also as: ${others.slice(0, 3).join(" · ")}`,
      ),
    ],
    draft: found.text,
    answer: (text, options) => settle(found, text, options),
    actions: [["Delete", "Dismiss", () => settle(found, null), "Dismissed."]],
  };
}

/** A contributor's answer to a question, or a sentence of theirs that states no fact. */
function words(found) {
  return {
    body: [
      h("p.title", found.text),
      found.answer && h("p.words", found.answer),
      h("small.muted", `From ${found.speaker}`),
    ],
    actions: [
      ["Y", "Confirm", () => settle(found, true), "Confirmed. Everyone sees it now."],
      ["N", "Reject", () => settle(found, false), "Rejected."],
    ],
  };
}

function claim(found, page) {
  const [tell, deny] = found.holds ? [found.facts, []] : [[], found.facts];
  return {
    body: h("p.title", found.text),
    detail: () => history({ subject: found.facts[0].subject, relation: found.facts[0].relation }),
    actions: [
      ["Y", "True", edit(page, tell, deny, true), "Confirmed. Everyone sees it now."],
      ["N", "False", edit(page, deny, tell), "Rejected."],
    ],
  };
}

function conflict(found, page) {
  const keep = (fact, place) => {
    const others = found.facts.filter((other) => other !== fact);
    return [
      String(place + 1),
      `Keep ${page.name(fact.object)}`,
      edit(page, [fact], others),
      "The others are now denied.",
    ];
  };
  const { relation } = found.facts[0];
  const allow = () => post("declare", { relation, single_valued: false, conflict: found.facts, seen: page.version });
  return {
    body: h("p.title", found.text),
    detail: () => history({ subject: found.facts[0].subject, relation }),
    actions: [
      ...found.facts.slice(0, 9).map(keep),
      ["A", "Allow several", allow, `“${page.name(relation)}” now takes many values.`],
    ],
  };
}

function suggestion(found, page) {
  return {
    body: [
      h("p.title", factLine(found.fact, page.name), " ", h("span.badge.inferred", chance(found.probability))),
      h("small.muted", found.evidence[0]?.text),
    ],
    actions: [
      ["Y", "True", edit(page, [found.fact], []), "Stored."],
      ["N", "False", edit(page, [], [found.fact]), "Denied."],
    ],
  };
}

function doubt({ fact, instead, evidence }, page) {
  const replace = () => [
    "R",
    `Make it ${page.name(instead)}`,
    edit(page, [{ ...fact, object: instead }], [fact]),
    "Replaced.",
  ];
  return {
    body: [h("p.title", factLine(fact, page.name)), h("small.muted", evidence[0]?.text)],
    detail: () => history(fact),
    actions: [...(instead === null ? [] : [replace()]), ["N", "False", edit(page, [], [fact]), "Denied."]],
  };
}

function duplicate({ entity, into, reason, shared_facts: shared }, { version: seen }) {
  const pair = { key: entity.key, into: into.key };
  const [name, otherName] = toldApart(entity, into);
  const side = (one, label) => [entityLink(one.key, label), h("span.muted", ` (${count(one.facts, "fact")})`)];
  async function keepApart() {
    await post("duplicates/dismiss", { ...pair, seen });
    return { undo: () => post("duplicates/dismiss", { ...pair, undo: true }) };
  }
  return {
    body: [
      h("p.title", side(entity, name), " and ", side(into, otherName)),
      h("small.muted", reason, shared > 0 && ` They share ${count(shared, "fact")}.`),
    ],
    actions: [
      ["Y", "Merge", () => post("merge", { ...pair, offered: true, seen }), `Merged into ${into.name}.`],
      ["N", "Not the same", keepApart, "Kept apart."],
    ],
  };
}
