// A conversation. The server keeps it; the browser remembers only which one.

import { get, post, remove } from "../api.js";
import { button, chance, count, form, h, icon, meter, show } from "../dom.js";
import { naming, sourceTag } from "../facts.js";
import { graph } from "../graph.js";

const STATUSES = { known: "Known", inferred: "Inferred", unknown: "Unknown" };
const FACTS_DRAWN = 6;
const REASONS_LISTED = 4;

export async function chat(page, { me, refresh }) {
  const memory = `askback.conversation.${me.name ?? ""}`;
  const log = h("div.log", { role: "log" });
  const choices = h("div.choices");
  const thread = h("div.thread", log, choices);
  const input = h("input", { "aria-label": "Message", autocomplete: "off", enterkeyhint: "send" });
  const path = () => `conversations/${localStorage.getItem(memory)}`;
  let busy = false;
  let followsEnd = true; // until the user opens something further up

  async function send(verb, body) {
    try {
      if (localStorage.getItem(memory)) return await post(`${path()}/${verb}`, body);
    } catch (error) {
      if (error.status !== 404) throw error; // else it was erased: begin another
    }
    localStorage.setItem(memory, (await post("conversations")).id);
    return post(`${path()}/${verb}`, body);
  }

  async function take(said, verb = "say", body = { text: said }) {
    if (busy || !said) return;
    busy = followsEnd = true;
    const pending = h(
      "div.turn",
      h("p.said", said),
      h("p.thinking", { "aria-label": "Thinking" }, h("i"), h("i"), h("i")),
    );
    log.querySelector(".welcome")?.remove();
    log.append(pending);
    choices.hidden = true;
    if (input.value.trim() === said) input.value = "";
    try {
      const turn = await send(verb, body);
      pending.replaceWith(exchange(turn));
      offer(turn);
    } catch (error) {
      pending.remove();
      if (verb === "say") input.value ||= said;
      throw error;
    } finally {
      busy = choices.hidden = false;
      if (matchMedia("(hover: hover)").matches) input.focus();
    }
  }

  function offer(turn) {
    show(choices, turn && quickReplies(turn, take));
    const waits = turn?.question;
    input.placeholder = waits ? "Reply, or ask something else" : "Ask a question, or tell me something";
  }

  async function restart() {
    if (localStorage.getItem(memory)) await remove(path()).catch(unlessGone);
    localStorage.removeItem(memory);
    await refresh();
  }

  const turns = (localStorage.getItem(memory) && (await get(path()).catch(unlessGone))?.turns) || [];
  const again = Object.assign(button(".quiet.square", icon("restart"), restart), { title: "New conversation" });
  const submit = h("button.primary.square", { "aria-label": "Send" }, icon("send"));
  const scroller = h("div.scroller", thread);
  show(log, turns.length ? turns.map(exchange) : welcome(me, take));
  show(
    page,
    scroller,
    form(".composer", () => take(input.value.trim()), again, input, submit),
  );
  offer(turns.at(-1));
  const resizes = new ResizeObserver(() => followsEnd && scroller.scrollTo(0, scroller.scrollHeight));
  for (const element of [thread, scroller]) resizes.observe(element);
  log.addEventListener("click", () => (followsEnd = false), { capture: true });
  input.focus();
}

function unlessGone(error) {
  if (error.status !== 404) throw error;
}

function welcome(me, take) {
  const examples = me.examples.length || me.role === "reader" ? me.examples : ["What can you do?", "Ask me something."];
  const legend = (status, text) => h("li", badge(status), h("span.muted", text));
  return h(
    "div.welcome",
    h("h1", "What would you like to know?"),
    h(
      "ul.legend",
      legend("known", "Someone told me, and I can say who."),
      legend("inferred", "I worked it out, and show you how."),
      legend("unknown", "I ask you back, and learn from the reply."),
    ),
    h(
      "div.examples",
      examples.map((text) => button("", text, () => take(text))),
    ),
  );
}

function quickReplies({ answer, question }, take) {
  const say = (text) => button("", text, () => take(text));
  const reply = (style, text, response) => button(style, text, () => take(text, "reply", { response }));
  if (question?.kind === "choice") return [question.options.map(say), reply("", "None of these", null)];
  if (question) {
    const isYesOrNo = question.kind === "confirm" || (question.subject && question.relation && question.object);
    return [isYesOrNo && [reply(".primary", "Yes", true), reply("", "No", false)], reply("", "I don't know", null)];
  }
  return answer && answer.status !== "unknown" && [say("Why?"), say("That's wrong")];
}

const badge = (status) => h(`span.badge.${status}`, icon(status), STATUSES[status]);

function exchange(turn) {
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
      text && h("p", text),
      answer?.evidence.length > 0 && evidence(turn),
      asked && h("p.asked", asked),
    ),
  );
}

function evidence({ answer, question, names }) {
  const [first, ...others] = answer.evidence;
  const shown = answer.status === "known" ? answer.evidence.filter((one) => one.kind === first.kind) : [first];
  const facts = [...new Map(shown.flatMap((one) => one.facts).map((fact) => [JSON.stringify(fact), fact])).values()];
  const sources = [...new Set(shown.map((one) => one.source).filter(Boolean))].slice(0, REASONS_LISTED);
  const reasons = answer.status === "known" ? [] : others.slice(0, REASONS_LISTED);
  const isVerdict = answer.status === "inferred" && question?.kind === "confirm" && !answer.questions.length;
  const guess = isVerdict ? question : undefined;
  const options = { root: guess?.subject ?? hub(facts), guess, denied: first.kind === "denied" };
  return [
    facts.length > 0 && graph(facts.slice(0, FACTS_DRAWN), naming(names), options),
    sources.length > 0 && h("p.sources.muted", "From ", sources.map(sourceTag)),
    reasons.length > 0 &&
      h(
        "details",
        h("summary", count(reasons.length, "more reason")),
        h(
          "ul",
          reasons.map((one) => h("li", one.text)),
        ),
      ),
  ];
}

/** The entity that several facts all end in, as the answers to "Who was born in Lyon?" do. */
function hub(facts) {
  return facts.length > 2 && facts.every((fact) => fact.object === facts[0].object) ? facts[0].object : undefined;
}
