// The frame: signing in, the list of pages, and which one the address names.

import { get, hasToken, onTokenChange, useToken } from "./api.js";
import { empty, form, h, icon, iconButton, show, toast } from "./dom.js";
import { answers } from "./pages/answers.js";
import { chat } from "./pages/chat.js";
import { entity } from "./pages/entity.js";
import { inbox } from "./pages/inbox.js";
import { forgetUploads, load, loadFiles } from "./pages/load.js";
import { overview } from "./pages/overview.js";
import { people } from "./pages/people.js";
import { rules } from "./pages/rules.js";
import { search } from "./pages/search.js";
import { tables } from "./pages/tables.js";

const THEME = "askback.theme";
const PAGES = [
  { id: "chat", title: "Chat", open: chat },
  { id: "inbox", title: "Inbox", open: inbox, forExperts: true },
  { id: "search", title: "Browse", open: search },
  { id: "tables", title: "Tables", open: tables, under: "search" },
  { id: "answers", title: "Taught answers", open: answers, under: "search" },
  { id: "rules", title: "Rules", open: rules, under: "search" },
  { id: "entity", title: "Entity", open: entity, under: "search" },
  { id: "load", title: "Load", open: load, forExperts: true },
  { id: "overview", title: "Overview", open: overview },
  { id: "people", title: "People", open: people, forExperts: true },
];

const [main, nav, account] = ["main", "nav", ".account"].map((selector) => document.querySelector(selector));
let me = null;

/** A page is a function that fills an element. One that is slow to load fills an element that has since gone. */
async function route() {
  if (!me) return;
  const [id, query] = location.hash.slice(2).split("?");
  const pages = PAGES.filter((page) => me.role === "expert" || !page.forExperts);
  const page = pages.find((one) => one.id === id) ?? pages[0];
  const link = (one) => {
    const current = one.id === (page.under ?? page.id) && "page";
    return h("a", { href: `#/${one.id}`, "aria-current": current }, icon(one.id), one.title);
  };
  show(nav, pages.filter((one) => !one.under).map(link));
  document.title = `${page.title} · askback`;
  const element = h(`div.page.${page.id}-page`);
  show(main, element);
  try {
    await page.open(element, { me, query: new URLSearchParams(query), refresh, restart: start });
  } catch (error) {
    if (error.status === undefined || error.status === 401) throw error;
    show(element, empty(error.message));
  }
}

/** After a change, the page is drawn again where the user was. */
async function refresh() {
  const { scrollTop } = main;
  await route();
  main.scrollTop = scrollTop;
}

async function start() {
  me = await get("me");
  const signOut = () => {
    useToken(null);
    leave();
    signIn();
  };
  show(
    account,
    me.name && h("span.grow", h("span.name", me.name), h("small.muted", me.role)),
    iconButton("theme", "Switch between light and dark", switchTheme),
    me.name && iconButton("leave", "Sign out", signOut),
  );
  await route();
}

function signIn(reason) {
  me = null;
  const token = h("input", { type: "password", "aria-label": "Token", placeholder: "askback_…", required: true });
  const submit = async () => {
    useToken(token.value.trim());
    await start().catch(report);
  };
  const advice = [
    reason && h("p.notice.bad", { role: "alert" }, reason),
    h("p.muted", "Paste your token. An expert can make you one, under People."),
  ];
  show(nav);
  show(account);
  show(main, form(".card.sign-in", submit, h("h1", "Sign in"), advice, token, h("button.primary", "Sign in")));
  token.focus();
}

/** Nothing of one person's stays on the screen, or in a draft, for the next. */
function leave() {
  sessionStorage.clear();
  forgetUploads();
  closeDialogs();
  for (const part of [main, document.querySelector(".toasts")]) show(part);
}

function closeDialogs() {
  for (const box of document.querySelectorAll("dialog")) box.close();
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (localStorage.getItem(THEME) ?? system) === "dark" ? "light" : "dark";
  if (wanted === system) localStorage.removeItem(THEME);
  else localStorage.setItem(THEME, wanted);
  applyTheme();
}

function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(THEME) ?? "";
}

function report(error) {
  if (error.status !== 401) return toast(error.message, "bad");
  signIn(hasToken() && (error.message.includes("revoked") ? error.message : "That token is not valid."));
}

onTokenChange(() => {
  me = null;
  leave();
  start().catch(report);
});

addEventListener("hashchange", () => {
  closeDialogs();
  route();
});
addEventListener("unhandledrejection", (event) => {
  if (event.reason.status !== undefined) event.preventDefault();
  report(event.reason);
});

// A file may be dropped on any page.
const hasFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", me?.role === "expert");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  if (me?.role !== "expert") return toast("Only an expert may load files.", "bad");
  location.hash = "#/load";
  loadFiles(event.dataTransfer.files);
});

applyTheme();
start().catch(report);
