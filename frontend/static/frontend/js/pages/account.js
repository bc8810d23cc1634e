// The user's password and tokens, and for administrators, everybody's accounts.

import { get, patch, post } from "../lib/api.js";
import { ask, askToRemove, field, openDialog, select } from "../lib/dialog.js";
import { button, byId, el, icon, iconButton, isAdministrator } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { listing, listRow } from "../lib/listing.js";
import { toast } from "../lib/toast.js";

const ROLES = { viewer: "Viewer", administrator: "Administrator" };
const NEW_PASSWORD = { name: "password", type: "password", autocomplete: "new-password" };

const loadTokens = listing(byId("tokens"), "tokens/", { row: tokenRow, empty: el("p.muted", {}, "None yet.") });
const loadAccounts = isAdministrator && listing(byId("accounts"), "accounts/", { row: accountRow });

/** Shows something that cannot be fetched again, selected and ready to copy. */
function showOnce(title, text, secret) {
  const line = field(text, { value: secret, readonly: true, onfocus: ({ target }) => target.select() });
  const copy = () => navigator.clipboard.writeText(secret).then(() => toast("Copied."));
  // Browsers lend their clipboard only to loopback and TLS.
  openDialog(title, [line, isSecureContext && el("div.row.end", {}, button("copy", "Copy", copy))], { wide: true });
}

async function setPassword() {
  const me = await get("me/");
  await ask({
    title: "Set my password",
    content: [
      me.has_password && field("Current password", { name: "current_password", type: "password", autocomplete: "current-password" }),
      field("New password", NEW_PASSWORD),
    ],
    confirm: "Save",
    action: (values) => post("me/password/", values),
  });
  toast("Your password is set.");
}

function tokenRow(token) {
  return listRow({
    picture: icon("key-round"),
    title: [token.name, token.search_only && el("span.badge", {}, "Search only")],
    detail: `Made by ${token.account}, ${moment(token.created)}`,
    actions: iconButton("trash", `Revoke ${token.name}`, () => revoke(token)),
  });
}

async function addToken() {
  const { secret } = await ask({
    title: "Make a token",
    content: [
      field("What is it for?", { name: "name" }),
      isAdministrator && el("label.row", {}, el("input", { type: "checkbox", name: "search_only", checked: true }), "It can only search"),
    ],
    confirm: "Make it",
    action: (values) => post("tokens/", { name: values.name, search_only: !isAdministrator || "search_only" in values }),
  });
  showOnce("Your new token", "Copy it now. It will not be shown again.", secret);
  await loadTokens();
}

async function revoke({ id, name }) {
  await askToRemove(`tokens/${id}/`, {
    title: `Revoke “${name}”?`,
    loss: "Programs that use this token will be refused from now on.",
    confirm: "Revoke",
  });
  await loadTokens();
}

function accountRow(account) {
  const { username, role, last_login: lastLogin } = account;
  return listRow({
    picture: icon("user"),
    title: [username, el(role === "viewer" ? "span.badge" : "span.badge.accent", {}, ROLES[role])],
    detail: lastLogin ? `Last signed in ${moment(lastLogin)}` : "Has not signed in yet",
    actions: [
      iconButton("link", `Make a sign-in link for ${username}`, () => showLink(account)),
      iconButton("pencil", `Edit ${username}`, () => editAccount(account)),
      iconButton("trash", `Delete ${username}`, () => deleteAccount(account)),
    ],
  });
}

const accessFields = (role, passwordHint) => [
  el("label.field", {}, "Role", select({ name: "role" }, ROLES, role)),
  field("Password", { ...NEW_PASSWORD, required: false }, passwordHint),
];

const withoutBlankPassword = (values) => ({ ...values, password: values.password || undefined });

async function addAccount() {
  const account = await ask({
    title: "Add an account",
    content: [field("User name", { name: "username", autocapitalize: "none" }), accessFields("viewer", "Leave it empty to get a sign-in link.")],
    confirm: "Add",
    action: (values) => post("accounts/", withoutBlankPassword(values)),
  });
  await loadAccounts();
  if (!account.has_password) await showLink(account);
}

async function editAccount({ id, username, role }) {
  await ask({
    title: `Edit ${username}`,
    content: accessFields(role, "Leave it empty to keep it as it is."),
    confirm: "Save",
    action: (values) => patch(`accounts/${id}/`, withoutBlankPassword(values)),
  });
  await loadAccounts();
}

async function deleteAccount({ id, username }) {
  await askToRemove(`accounts/${id}/`, {
    title: `Delete ${username}?`,
    loss: "Their tokens and saved searches go too. This cannot be undone.",
    confirm: "Delete",
  });
  await Promise.all([loadAccounts(), loadTokens()]);
}

async function showLink({ id, username }) {
  const { url, expires } = await post(`accounts/${id}/link/`);
  showOnce(`Sign-in link for ${username}`, `It works once, until ${moment(expires)}.`, new URL(url, location));
}

byId("set-password").addEventListener("click", setPassword);
byId("add-token").addEventListener("click", addToken);
loadTokens();
if (isAdministrator) {
  byId("add-account").addEventListener("click", addAccount);
  loadAccounts();
}
