// Elements are built, never parsed: a string always becomes text, so no name can become markup.

export const PAUSE_MS = 250; // in typing, after which it is worth asking the server

const ICONS = {
  chat: "M5 4h14a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H9l-6 4V6a2 2 0 0 1 2-2z",
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 2.5h5L16 13h5",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5",
  load: "M12 15V4M7.5 8.5 12 4l4.5 4.5M4 15v5h16v-5",
  overview: "M5 20v-7M12 20V4M19 20V9",
  send: "M12 19V5M6 11l6-6 6 6",
  people:
    "M9 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7zM2.5 20a6.5 6.5 0 0 1 13 0M16 4.3a3.5 3.5 0 0 1 0 6.4M18 14.3a6.5 6.5 0 0 1 3.5 5.7",
  discard: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
  theme: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  leave: "M10 4H4v16h6M15 8l4 4-4 4M9 12h10",
  known: "M5 12.5l4.5 4.5L19 7.5",
  quoted: "M10 7H5v6h5zv6c0 2.5-1.5 4-4 4.5M19 7h-5v6h5zv6c0 2.5-1.5 4-4 4.5",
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

/** A button that rests while its action runs. It ignores a second click, which may be meant for one that has gone. */
export function button(selector, label, action) {
  const element = h(`button${selector}`, { type: "button" }, label);
  element.addEventListener("click", async (event) => {
    if (element.ariaBusy || event.detail > 1) return;
    element.ariaBusy = "true";
    try {
      await action();
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
}

export function iconButton(name, label, action) {
  return Object.assign(button(".quiet.square", icon(name), action), { title: label, ariaLabel: label });
}

export function form(selector, submit, ...children) {
  let busy = false;
  async function onsubmit(event) {
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await submit();
    } finally {
      busy = false;
    }
  }
  return h(`form${selector}`, { onsubmit }, children);
}

export const field = (label, control) => h("label.field", label, control);

/** `options` are texts, or pairs of a value and its text. */
export function menu(attributes, options, chosen) {
  const pairs = options.map((one) => (Array.isArray(one) ? one : [one, one]));
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return h("select", attributes, pairs.map(option));
}

/**
 * A box that grows with its lines. Enter sends its form, and Shift+Enter begins a line; on a touch screen Enter does.
 * What is typed is kept under the name `draft` while the tab lives. Change it with `put`.
 */
export function textBox(attributes, draft) {
  const box = h("textarea", { rows: 1, ...attributes });
  const key = draft && `askback.draft.${draft}`;
  function fit() {
    box.style.height = "auto";
    if (box.value) box.style.height = `${box.scrollHeight + 2}px`;
  }
  box.put = (text) => {
    if (box.value !== text) box.value = text;
    if (key) sessionStorage.setItem(key, text);
    fit();
  };
  box.value = (key && sessionStorage.getItem(key)) ?? "";
  box.addEventListener("input", () => box.put(box.value));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !matchMedia("(hover: hover)").matches) return;
    event.preventDefault();
    box.form.requestSubmit();
  });
  requestAnimationFrame(fit);
  return box;
}

/** Searches as you type, and shows what `results(text)` gives. Enter opens the first row. */
export function searchBox(text, placeholder, results) {
  const input = h("input", { type: "search", "aria-label": "Search", placeholder, maxlength: 200, value: text });
  const found = h("div.stack");
  let timer;
  async function run() {
    const typed = input.value;
    const content = await results(typed);
    if (typed === input.value) show(found, content);
  }
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(run, PAUSE_MS);
  });
  input.addEventListener("keydown", async (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    clearTimeout(timer);
    await run();
    found.querySelector(".row")?.click();
  });
  run();
  return h("div.stack", h("label.search-box", icon("search"), input), found);
}

/** Headings and cells are texts or elements. */
export function table(headings, rows) {
  const body = h(
    "tbody",
    rows.map((cells) => tableRow(cells)),
  );
  return h("div.table", { tabindex: "0" }, h("table", h("thead", tableRow(headings, "th")), body));
}

export const tableRow = (cells, tag = "td") =>
  h(
    "tr",
    cells.map((cell) => h(tag, cell)),
  );

/** Each link is its address, its label, and whether it is the current one. */
export const tabs = (links) =>
  h(
    "div.tabs",
    links.map(([href, label, isCurrent]) => h("a", { href, "aria-current": isCurrent && "page" }, label)),
  );

export const bullets = (items) =>
  h(
    "ul",
    items.map((item) => h("li", item)),
  );

/** With `undo`, a function, it has a button that calls it. */
export function toast(text, tone = "plain", undo = null) {
  const undoing = async () => {
    await undo();
    toast("Undone.");
  };
  const note = h(`p.toast.${tone}`, h("span", text), undo && button(".quiet", "Undo", undoing));
  show(document.querySelector(".toasts"), note);
  setTimeout(() => note.remove(), undo ? 20_000 : tone === "plain" ? 3000 : 8000);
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

/** A dialog with a form. `save` is given its fields by name, and the dialog stays open if that fails. */
export const formDialog = (title, fields, verb, save) =>
  dialog(title, (close) => {
    const submit = async () => {
      try {
        close(await save(Object.fromEntries(new FormData(element))));
      } catch (error) {
        if (!error.status || error.status === 401) throw error;
        show(fault, h("p.notice.bad", { role: "alert" }, error.message));
      }
    };
    const fault = h("div.detail");
    const cancel = button("", "Cancel", () => close());
    const element = form(".stack", submit, fields, fault, h("div.actions", cancel, h("button.primary", verb)));
    return element;
  });

export const confirmed = (title, text, verb) =>
  dialog(title, (close) => [
    h("div.muted", text),
    h(
      "div.actions",
      button("", "Cancel", () => close(false)),
      button(".primary", verb, () => close(true)),
    ),
  ]);

export function moreButton({ total, next }, extend) {
  const label = total === null ? "Show more" : `Show more (${number(total - next)} left)`;
  return next != null && button("", label, () => extend(next));
}

/** A list that fetches a page at a time. `fetchPage(offset)` gives a page; `render(item, page)` gives a row. */
export async function pagedList(selector, fetchPage, render, whenEmpty) {
  const list = h(selector);
  const footer = h("div.more");
  async function extend(offset) {
    const page = await fetchPage(offset);
    list.append(...page.items.map((item) => render(item, page)));
    show(footer, moreButton(page, extend));
  }
  await extend(0);
  return list.children.length ? h("div", list, footer) : empty(whenEmpty);
}
