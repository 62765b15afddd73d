// Calls to the server. Addresses are relative, so the app also works under a proxy's prefix.

import { inScreenWords } from "./wording.js";

const TOKEN = "askback.token";
const UNREACHABLE = "The server does not answer. Check that it is running, and try again.";

class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

// Each tab keeps the token that it is showing the pages of, so it never writes as someone else.
let token = localStorage.getItem(TOKEN);

export const hasToken = () => Boolean(token);

export function useToken(given) {
  token = given;
  if (token) localStorage.setItem(TOKEN, token);
  else localStorage.removeItem(TOKEN);
}

/** Calls back when another tab has signed in or out. */
export function onTokenChange(callback) {
  addEventListener("storage", () => {
    if (token === localStorage.getItem(TOKEN)) return;
    token = localStorage.getItem(TOKEN);
    callback();
  });
}

export const get = (path, query) => send(address(path, query)).then(parsed);

export const post = (path, body = {}) =>
  send(address(path), { method: "POST", body: JSON.stringify(body) }).then(parsed);

export const remove = (path) => send(address(path), { method: "DELETE" });

export const download = (path, query) => send(address(path, query)).then((response) => response.blob());

// `fetch` cannot say how far an upload has come.
export function upload(path, query, file, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", address(path, query));
    request.responseType = "json";
    const headers = { ...credentials(), "Content-Type": "application/octet-stream" };
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () =>
      request.status < 400 ? resolve(request.response) : reject(refusal(request.status, request.response));
    request.onerror = () => reject(new ApiError(UNREACHABLE, 0));
    request.send(file);
  });
}

function address(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, values]) => [values].flat().map((value) => [name, value]));
  const given = pairs.filter(([, value]) => value != null && value !== "");
  return `api/${path}${given.length ? "?" : ""}${new URLSearchParams(given)}`;
}

function credentials() {
  return token ? { Authorization: `Bearer ${encodeURIComponent(token)}` } : {};
}

async function send(url, options = {}) {
  const headers = { ...credentials(), "Content-Type": "application/json" };
  const response = await fetch(url, { ...options, headers }).catch(() => {
    throw new ApiError(UNREACHABLE, 0);
  });
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  return response;
}

function parsed(response) {
  return response.status === 204 ? null : response.json();
}

function refusal(status, body) {
  const otherwise = status === 413 ? "That is larger than the server accepts." : `The server replied ${status}.`;
  return new ApiError(inScreenWords(body?.error ?? otherwise), status);
}
