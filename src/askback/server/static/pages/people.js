// Who may come in, in what role.

import { get, post, useToken } from "../api.js";
import {
  button,
  confirmed,
  count,
  dialog,
  field,
  formDialog,
  h,
  heading,
  menu,
  pagedList,
  show,
  toast,
  when,
} from "../dom.js";

const ROLES = [
  ["reader", "Reader: asks and browses"],
  ["contributor", "Contributor: also tells, for others to confirm"],
  ["agent", "Agent: a program that tells"],
  ["expert", "Expert: everything"],
];

export async function people(page, { me, restart }) {
  const isOpen = me.name === null;

  async function admit(person) {
    const roles = isOpen ? ROLES.slice(-1) : ROLES;
    const fields = [
      field("Name", h("input", { name: "name", required: true, value: person?.name, readonly: Boolean(person) })),
      field("Role", menu({ name: "role" }, roles, person?.role)),
      person && h("small.muted", "With another role, their older tokens stop working."),
    ];
    const title = person ? "Make a new token" : isOpen ? "Make your own token" : "Add a person";
    const save = async (given) => ({ ...given, ...(await post("people", given)) });
    const made = await formDialog(title, fields, "Make the token", save);
    if (!made) return;
    if (isOpen || made.name === me.name) useToken(made.token);
    await showToken(made);
    await restart();
  }

  async function revoke({ name }) {
    const text = "Their tokens stop working at once, and their facts that await confirmation are withdrawn.";
    if (!(await confirmed(`Revoke ${name}?`, text, "Revoke"))) return;
    const { withdrawn } = await post("people/revoke", { name });
    toast(`${name} can no longer sign in. ${count(withdrawn, "unconfirmed fact")} withdrawn.`);
    await restart();
  }

  const row = (person) =>
    h(
      "li.row",
      h("span.grow", h("span.name", person.name), h("small.muted", `${person.role} · ${when(person.issued)}`)),
      button(".quiet", "New token", () => admit(person)),
      button(".quiet", "Revoke", () => revoke(person)),
    );
  const none = "No one needs a token yet, so only this machine can come in. Make your own first, then add others.";
  show(
    page,
    heading(
      "People",
      "Each signs in with a token.",
      button(".primary", isOpen ? "Make my token" : "Add a person", () => admit()),
    ),
    await pagedList("ul.rows.card", (offset) => get("people", { offset }), row, none),
  );
}

const showToken = ({ name, token }) =>
  dialog(`${name}'s token`, (close) => [
    h("p.muted", "Copy it now. It cannot be shown again."),
    h("input", { value: token, readonly: true, "aria-label": "New token", onfocus: (event) => event.target.select() }),
    h(
      "div.actions",
      navigator.clipboard && button("", "Copy", () => navigator.clipboard.writeText(token)),
      button(".primary", "Done", close),
    ),
  ]);
