// One turn of a conversation, drawn: the answer, how the question was read, and what the answer rests on.

import { bullets, chance, count, h, icon, meter, number, table } from "./dom.js";
import { citation } from "./documents.js";
import { naming, sourceTag } from "./facts.js";
import { graph } from "./graph.js";

const STATUSES = { known: "Known", quoted: "Quoted", inferred: "Inferred", unknown: "Unknown" };
const FACTS_DRAWN = 6;
const REASONS_LISTED = 4;

export const badge = (status) => h(`span.badge.${status}`, icon(status), STATUSES[status]);

export function exchange(turn) {
  const { answer, question } = turn;
  const asked = question && turn.text.endsWith(question.text) ? question.text : "";
  const text = turn.text.slice(0, turn.text.length - asked.length).trim();
  const odds = answer?.status === "inferred" && (answer.value === false ? 1 - answer.probability : answer.probability);
  return h(
    "div.turn",
    h("p.said", turn.said),
    h(
      `article.reply.${answer?.status ?? "plain"}`,
      answer && h("header", badge(answer.status), odds && h("span.odds", meter(odds), chance(odds))),
      turn.read_as && h("p.reading.muted", "Read as: ", turn.read_as),
      answer?.status === "quoted" ? quotation(answer, text) : text && h("p", text),
      answer?.rows.length > 1 && results(answer),
      answer?.evidence.length > 0 && evidence(turn),
      asked && h("p.asked", asked),
    ),
  );
}

export const notice = ({ question, answer }) =>
  h("article.reply.known.arrived", h("p.muted", `Your question has been answered: ${question}`), h("p", answer));

/** The text has the quoted words, their place, which is shown beneath as a link, and perhaps more around them. */
function quotation({ value, evidence: [first] }, text) {
  const [words, credit] = [`"${value}"`, `${first?.place})`];
  const start = text.indexOf(words);
  if (start < 0) return h("p", text);
  const [before, after] = [text.slice(0, start).trim(), text.slice(start + words.length)];
  const rest = (after.includes(credit) ? after.slice(after.indexOf(credit) + credit.length) : after).trim();
  return [before && h("p", before), h("blockquote", value), rest && h("p", rest)];
}

function results({ columns, rows, total_rows: total }) {
  return [
    table(columns, rows),
    total > rows.length && h("small.muted", `${number(rows.length)} of ${count(total, "row")}`),
  ];
}

function evidence({ answer, question, names, sources }) {
  const [first, ...others] = answer.evidence;
  const shown = answer.status === "known" ? answer.evidence.filter((one) => one.kind === first.kind) : [first];
  const facts = [...new Map(shown.flatMap((one) => one.facts).map((fact) => [JSON.stringify(fact), fact])).values()];
  const against = others.filter((one) => one.kind === "against").map((one) => h("p.muted", "Against: ", one.text));
  const reasons = answer.status === "known" ? [] : supporting(answer.evidence).slice(1, 1 + REASONS_LISTED);
  const isVerdict = answer.status === "inferred" && question?.kind === "confirm" && !answer.questions.length;
  const guess = isVerdict ? question : undefined;
  const options = { root: guess?.subject ?? hub(facts), guess, denied: first.kind === "denied" };
  const tags = sources.slice(0, REASONS_LISTED).map(sourceTag);
  const from = tags.length ? ["From ", tags] : "From what I was told directly";
  return [
    facts.length > 0 && answer.rows.length < 2 && graph(facts.slice(0, FACTS_DRAWN), naming(names), options),
    against,
    h("p.sources.muted", first.kind === "passage" && first.id ? citation(first) : from),
    reasons.length > 0 && h("details", h("summary", count(reasons.length, "more reason")), bullets(reasons)),
  ];
}

/** The reasons in favour, as texts. How often a rule held belongs to the reason before it. */
function supporting(evidence) {
  const texts = [];
  for (const { kind, text } of evidence) {
    if (kind === "rule" && texts.length) texts.push(`${texts.pop()} ${text}`);
    else if (kind !== "against") texts.push(text);
  }
  return texts;
}

/** The entity that several facts all end in, as the answers to "Who was born in Lyon?" do. */
function hub(facts) {
  return facts.length > 2 && facts.every((fact) => fact.object === facts[0].object) ? facts[0].object : undefined;
}
