// The frame: signing in, the list of pages, and which one the address names.

import { get, useToken } from "./api.js";
import { button, empty, form, h, icon, show, toast } from "./dom.js";
import { chat } from "./pages/chat.js";
import { entity } from "./pages/entity.js";
import { inbox } from "./pages/inbox.js";
import { load, loadFiles } from "./pages/load.js";
import { overview } from "./pages/overview.js";
import { search } from "./pages/search.js";

const THEME = "askback.theme";
const PAGES = [
  { id: "chat", title: "Chat", open: chat },
  { id: "inbox", title: "Inbox", open: inbox, forExperts: true },
  { id: "search", title: "Search", open: search },
  { id: "entity", title: "Entity", open: entity, under: "search" },
  { id: "load", title: "Load", open: load, forExperts: true },
  { id: "overview", title: "Overview", open: overview },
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
    await page.open(element, { me, query: new URLSearchParams(query), refresh: route });
  } catch (error) {
    if (error.status === undefined || error.status === 401) throw error;
    show(element, empty(error.message));
  }
}

async function start() {
  me = await get("me");
  const signOut = () => {
    useToken(null);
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

function signIn() {
  me = null;
  const token = h("input", { type: "password", "aria-label": "Token", placeholder: "askback_…", required: true });
  const submit = async () => {
    useToken(token.value.trim());
    await start().catch((error) => toast(error.status === 401 ? "That token is not valid." : error.message, "bad"));
  };
  const advice = h(
    "p.muted",
    "Paste your token. Whoever runs this server makes one with ",
    h("code", "askback token"),
    ".",
  );
  show(nav);
  show(account);
  show(main, form(".card.sign-in", submit, h("h1", "Sign in"), advice, token, h("button.primary", "Sign in")));
  token.focus();
}

function iconButton(name, label, action) {
  return Object.assign(button(".quiet.square", icon(name), action), { title: label, ariaLabel: label });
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
  if (error.status === 401) signIn();
  else toast(error.message, "bad");
}

addEventListener("hashchange", route);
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
