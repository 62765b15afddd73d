// A conversation. The server keeps it; the browser remembers only which one.

import { get, post, remove } from "../api.js";
import { button, confirmed, form, h, icon, iconButton, show, textBox } from "../dom.js";
import { badge, exchange, notice } from "../reply.js";

const NOTICE_MS = 15_000;
const ARRIVED = "askback.notices"; // the server gives each once, so they are kept here until the next turn
const MISREAD = "That's not what I meant";

export async function chat(page, { me, refresh }) {
  const memory = `askback.conversation.${me.name ?? ""}`;
  const earlier = h("div.more");
  const log = h("div.log", { role: "log" });
  const choices = h("div.choices");
  const thread = h("div.thread", earlier, log, choices);
  const input = textBox({ "aria-label": "Message" }, "chat");
  let id = localStorage.getItem(memory);
  let last = 0; // the number of the last turn shown, which is the one that a reply is to
  let busy = false;
  let followsEnd = true; // until the user opens something further up

  const fetchTurns = async (before) =>
    (id && (await get(`conversations/${id}`, { before }).catch(unlessGone))?.turns) || [];

  async function send(verb, body) {
    try {
      if (id) return await post(`conversations/${id}/${verb}`, { ...body, after: last });
    } catch (error) {
      unlessGone(error); // it was erased: begin another
    }
    ({ id } = await post("conversations"));
    localStorage.setItem(memory, id);
    return post(`conversations/${id}/${verb}`, body);
  }

  async function take(said, verb = "say", body = { text: said }) {
    if (busy || !said) return;
    busy = followsEnd = true;
    const dots = h("p.thinking", { "aria-label": "Thinking" }, h("i"), h("i"), h("i"));
    const pending = h("div.turn", h("p.said", said), dots);
    const wasTyped = input.value.trim() === said;
    log.querySelector(".welcome")?.remove();
    log.append(pending);
    choices.hidden = true;
    if (wasTyped) input.put("");
    try {
      const turn = await send(verb, body);
      pending.replaceWith(exchange(turn));
      sessionStorage.removeItem(ARRIVED);
      offer(turn);
    } catch (error) {
      pending.remove();
      if (wasTyped) input.put([said, input.value].join("\n").trim());
      if (error.status === 409) await showLatest();
      throw error;
    } finally {
      busy = choices.hidden = false;
      if (matchMedia("(hover: hover)").matches) input.focus();
    }
  }

  function offer(turn) {
    last = turn?.number ?? 0;
    show(choices, turn && quickReplies(turn, take, listReadings));
    input.placeholder = turn?.question ? "Reply, or ask another" : "Ask or tell me something";
  }

  async function listReadings() {
    const { items } = await get(`conversations/${id}/readings`);
    const pick = (reading) => button("", reading, () => take(reading, "readings", { reading }));
    followsEnd = true;
    show(
      choices,
      h("p.muted", items.length ? "It could also mean:" : "I see no other reading that has an answer."),
      items.map(pick),
      button(".quiet", MISREAD, () => take(MISREAD)),
    );
  }

  async function showLatest() {
    const turns = await fetchTurns();
    show(log, turns.length ? turns.map(exchange) : welcome(take, me));
    offerEarlier(turns);
    offer(turns.at(-1));
  }

  function offerEarlier([first]) {
    async function extend() {
      followsEnd = false;
      const turns = await fetchTurns(first.number);
      log.prepend(...turns.map(exchange));
      offerEarlier(turns);
    }
    show(earlier, first?.number > 1 && button(".quiet", "Show earlier turns", extend));
  }

  async function discard() {
    const text = "Its turns are deleted for good. What you taught me in it stays.";
    if (!id || !(await confirmed("Delete this conversation?", text, "Delete"))) return;
    await remove(`conversations/${id}`).catch(unlessGone);
    localStorage.removeItem(memory);
    await refresh();
  }

  function showNotices(items) {
    if (items.length) log.querySelector(".welcome")?.remove();
    log.append(...items.map(notice));
  }

  /** Each notice is given once, so it is fetched only while someone is there to read it. */
  async function listen() {
    while (page.isConnected) {
      const { items = [] } = document.hidden || busy ? {} : await post("notices").catch(() => ({}));
      if (items.length) sessionStorage.setItem(ARRIVED, JSON.stringify([...arrived(), ...items]));
      showNotices(items);
      await new Promise((resolve) => setTimeout(resolve, NOTICE_MS));
    }
  }

  await showLatest();
  showNotices(arrived());
  if (me.name) listen();
  const scroller = h("div.scroller", thread);
  const controls = [
    iconButton("discard", "Delete this conversation", discard),
    input,
    h("button.primary.square", { "aria-label": "Send" }, icon("send")),
  ];
  show(
    page,
    scroller,
    form(".composer", () => take(input.value.trim()), controls),
  );
  const resizes = new ResizeObserver(() => followsEnd && scroller.scrollTo(0, scroller.scrollHeight));
  for (const element of [thread, scroller]) resizes.observe(element);
  log.addEventListener("click", () => (followsEnd = false), { capture: true });
  input.focus();
}

const arrived = () => JSON.parse(sessionStorage.getItem(ARRIVED) ?? "[]");

function unlessGone(error) {
  if (error.status !== 404) throw error;
}

function welcome(take, me) {
  const examples = h("div.examples");
  const example = (text) => button("", text, () => take(text));
  const begin = () => [
    me.role === "expert" && button(".primary", "Load your files", () => (location.hash = "#/load")),
    example("What can you do?"),
  ];
  get("examples").then(({ items }) => show(examples, items.length ? items.map(example) : begin()));
  const legend = (status, text) => h("li", badge(status), h("span.muted", text));
  return h(
    "div.welcome",
    h("h1", "What would you like to know?"),
    h(
      "ul.legend",
      legend("known", "Someone told me, and I can say who."),
      legend("quoted", "A document seems to say, and I show you where."),
      legend("inferred", "I worked it out, and show you how."),
      legend("unknown", "I ask you back, and learn from the reply."),
    ),
    examples,
  );
}

function quickReplies({ answer, question, can_undo: canUndo }, take, listReadings) {
  const say = (text) => button("", text, () => take(text));
  const reply = (style, text, response) => button(style, text, () => take(text, "reply", { response }));
  if (question?.kind === "choice") return [question.options.map(say), reply("", "None of these", null)];
  const readings = answer?.reading && button("", "Other readings", listReadings);
  if (question) {
    const isYesOrNo = question.kind === "confirm" || (question.subject && question.relation && question.object);
    const verdicts = isYesOrNo && [reply(".primary", "Yes", true), reply("", "No", false)];
    return [verdicts, reply("", "I don't know", null), readings];
  }
  const isAnswered = answer && answer.status !== "unknown";
  return [isAnswered && [say("Why?"), say("That's wrong")], readings, canUndo && say("Undo")];
}
