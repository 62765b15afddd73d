// Elements are built, never parsed: a string always becomes text, so no name can become markup.

const ICONS = {
  chat: "M5 4h14a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H9l-6 4V6a2 2 0 0 1 2-2z",
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 2.5h5L16 13h5",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5",
  load: "M12 15V4M7.5 8.5 12 4l4.5 4.5M4 15v5h16v-5",
  overview: "M5 20v-7M12 20V4M19 20V9",
  send: "M12 19V5M6 11l6-6 6 6",
  restart: "M4.5 12a7.5 7.5 0 1 0 2.4-5.5L4 9M4 4v5h5",
  theme: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  leave: "M10 4H4v16h6M15 8l4 4-4 4M9 12h10",
  known: "M5 12.5l4.5 4.5L19 7.5",
  inferred: "M4 9.5c5-6 11 5 16-1M4 16.5c5-6 11 5 16-1",
  unknown: "M8 8.5a4 4 0 1 1 6 3.5c-1.3.8-2 1.5-2 3M12 19.5v.01",
};

/** `h("button.primary", { onclick }, "Save")`. Children that are null or false are left out. */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, parts);
}

export function svg(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, parts);
}

function fill(element, classes, parts) {
  if (classes.length) element.classList.add(...classes);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return show(element, parts);
}

/** Replace an element's children. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const number = (value) => value.toLocaleString("en");

export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

export const percent = (share) => `${Math.round(100 * share)}%`;

/** A guess is never shown as certain. */
export const chance = (probability) => percent(Math.min(0.99, Math.max(0.01, probability)));

export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const meter = (share) => h("progress", { value: share, max: 1 });

export const heading = (title, note, ...actions) =>
  h("header.heading", h("div", h("h1", title), note && h("p.muted", note)), h("div.actions", actions));

export const empty = (text) => h("p.empty", text);

/** A button that rests while its action runs, so that a double click does nothing twice. */
export function button(selector, label, action) {
  const element = h(`button${selector}`, { type: "button" }, label);
  element.addEventListener("click", async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action();
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
}

export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h(`form${selector}`, { onsubmit }, children);
}

export function toast(text, tone = "plain") {
  const note = h(`p.toast.${tone}`, text);
  show(document.querySelector(".toasts"), note);
  setTimeout(() => note.remove(), tone === "plain" ? 3000 : 8000);
}

/** A modal dialog. `content` is given a function that closes it with a value; Escape gives undefined. */
export function dialog(title, content) {
  return new Promise((resolve) => {
    const close = (value) => {
      box.close();
      resolve(value);
    };
    const onclose = () => {
      box.remove();
      resolve();
    };
    const box = h("dialog", { onclose, "aria-label": title }, h("h2", title), content(close));
    document.body.append(box);
    box.showModal();
  });
}

export const confirmed = (title, text, verb) =>
  dialog(title, (close) => [
    h("p.muted", text),
    h(
      "div.actions",
      button("", "Cancel", () => close(false)),
      button(".primary", verb, () => close(true)),
    ),
  ]);

/** A list that fetches a page at a time. `fetchPage(offset)` gives a page; `render(item, page)` gives a row. */
export async function pagedList(selector, fetchPage, render, whenEmpty) {
  const list = h(selector);
  const footer = h("div.more");
  async function extend(offset) {
    const page = await fetchPage(offset);
    list.append(...page.items.map((item) => render(item, page)));
    const more = () => button("", `Show more (${number(page.total - page.next)} left)`, () => extend(page.next));
    show(footer, page.next !== null && more());
  }
  await extend(0);
  return list.children.length ? h("div", list, footer) : empty(whenEmpty);
}
