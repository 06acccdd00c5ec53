import pytest

from support.behaviour import check, variants

CASES = """
export function names(users: User[], limit?: number) {
  const found = [];
  for (let i = 0; i < users.length; i++) {
    if (users[i] && users[i].active) found.push(users[i].first + " " + users[i].last);
  }
  return found.slice(0, limit ?? 5);
}
== same: a loop becomes filter and map
const fullName = ({ first, last }: User): string => `${first} ${last}`;
export function names(users: User[], limit?: number) {
  return users.filter((user) => user?.active).map(fullName).slice(0, limit == null ? 5 : limit);
}
== differs: a nullish default becomes a falsy one
export function names(users: User[], limit?: number) {
  return users.filter((u) => u?.active).map((u) => `${u.first} ${u.last}`).slice(0, limit || 5);
}
== differs: a null check is lost
export function names(users: User[], limit?: number) {
  return users.filter((u) => u.active).map((u) => `${u.first} ${u.last}`).slice(0, limit ?? 5);
}
-- old
export function color(kind) {
  switch (kind) {
    case "error":
    case "fatal":
      return "red";
    case "warning":
      log(kind);
    default:
      return "grey";
  }
}
== same: a switch becomes a set and a test
const BAD = new Set(["error", "fatal"]);
export function color(kind) {
  if (kind === "warning") log("warning");
  return BAD.has(kind) ? "red" : "grey";
}
== differs: a case no longer falls through
export function color(kind) {
  if (kind === "warning") return log(kind);
  return ["error", "fatal"].includes(kind) ? "red" : "grey";
}
-- old
export async function save(id, api) {
  try {
    const response = await api.put(`/items/${id}`);
    if (!response.ok) throw new Error("failed");
    return await response.json();
  } catch (error) {
    report(error);
    return null;
  } finally {
    setBusy(false);
  }
}
== same: an async helper returns a promise
async function put(id, api) {
  const response = await api.put("/items/" + id);
  if (response.ok) return response.json();
  throw new Error("failed");
}
export async function save(id, api) {
  try {
    return await put(id, api);
  } catch (error) {
    report(error);
    return null;
  } finally {
    setBusy(false);
  }
}
== differs: a returned promise escapes the try
async function put(id, api) {
  const response = await api.put("/items/" + id);
  if (response.ok) return response.json();
  throw new Error("failed");
}
export async function save(id, api) {
  try {
    return put(id, api);
  } catch (error) {
    report(error);
    return null;
  } finally {
    setBusy(false);
  }
}
-- old
export async function close(db) {
  await db.flush();
}
== differs: the last await is lost
const flush = async (db) => { await db.flush(); };
export async function close(db) {
  flush(db);
}
-- old
export function count(rows) {
  let total = 0;
  for (const row of rows) total += row.size;
  total += 1;
  return total;
}
== differs: a constant is assigned
const sizeOf = (rows) => rows.reduce((sum, row) => sum + row.size, 0);
export function count(rows) {
  const total = sizeOf(rows);
  total += 1;
  return total;
}
== same: a helper in another file
import { sizeOf } from "./size";
export const count = (rows) => 1 + sizeOf(rows);
#- size.ts
export const sizeOf = (rows) => rows.reduce((sum, row) => sum + row.size, 0);
== differs: the other file does not export the helper
import { sizeOf } from "./size";
export const count = (rows) => 1 + sizeOf(rows);
#- size.ts
export {};
const sizeOf = (rows) => rows.reduce((sum, row) => sum + row.size, 0);
-- old
import { useEffect, useState } from "react";
export function Panel({ user, items, onPick }) {
  const [open, setOpen] = useState(false);
  const [busy, setBusy] = useState(false);
  useEffect(() => { document.title = user.name; }, [user]);
  if (busy) return null;
  return (
    <div className={"panel " + (open ? "open" : "")}>
      <button onClick={() => setOpen(!open)}>
        Hello, {user.name} &amp; co
      </button>
      {open && items.map((item) =>
        <a key={item.id} onClick={() => onPick(item)}>{t(item.label)}</a>)}
    </div>
  );
}
== same: components and a hook are extracted
import React from "react";
function useTitle(user) {
  React.useEffect(() => { document.title = user.name; }, [user]);
}
const Row = ({ item, onPick }) => <a onClick={() => { onPick(item); }}>{t(item.label)}</a>;
const Box = ({ open, children }) => <div className={open ? "panel open" : "panel"}>{children}</div>;
export function Panel({ user, items, onPick }) {
  const [busy, setBusy] = React.useState(false);
  const [open, setOpen] = React.useState(false);
  useTitle(user);
  return busy ? null : (
    <Box open={open}>
      <button onClick={() => setOpen(!open)}>{`Hello, ${user.name} & co`}</button>
      {open ? <>{items.map((item) => <Row key={item.id} item={item} onPick={onPick} />)}</> : null}
    </Box>
  );
}
== differs: a property is not passed on
import { useEffect, useState } from "react";
const Row = ({ item, onPick }) => <a onClick={() => onPick(item)}>{t(item.label)}</a>;
export function Panel({ user, items, onPick }) {
  const [open, setOpen] = useState(false);
  const [busy, setBusy] = useState(false);
  useEffect(() => { document.title = user.name; }, [user]);
  if (busy) return null;
  return (
    <div className={"panel " + (open ? "open" : "")}>
      <button onClick={() => setOpen(!open)}>Hello, {user.name} &amp; co</button>
      {open && items.map((item) => <Row key={item.id} item={item} />)}
    </div>
  );
}
== differs: a component is defined inside another
import { useEffect, useState } from "react";
export function Panel({ user, items, onPick }) {
  const [open, setOpen] = useState(false);
  const [busy, setBusy] = useState(false);
  useEffect(() => { document.title = user.name; }, [user]);
  const Row = ({ item }) => <a onClick={() => onPick(item)}>{t(item.label)}</a>;
  if (busy) return null;
  return (
    <div className={"panel " + (open ? "open" : "")}>
      <button onClick={() => setOpen(!open)}>Hello, {user.name} &amp; co</button>
      {open && items.map((item) => <Row key={item.id} item={item} />)}
    </div>
  );
}
== differs: an effect loses its dependency
import { useEffect, useState } from "react";
export function Panel({ user, items, onPick }) {
  const [open, setOpen] = useState(false);
  const [busy, setBusy] = useState(false);
  useEffect(() => { document.title = user.name; }, []);
  if (busy) return null;
  return (
    <div className={"panel " + (open ? "open" : "")}>
      <button onClick={() => setOpen(!open)}>Hello, {user.name} &amp; co</button>
      {open && items.map((item) =>
        <a key={item.id} onClick={() => onPick(item)}>{t(item.label)}</a>)}
    </div>
  );
}
-- old
const express = require("express");
const app = express();
app.get("/user", async (req, res) => {
  if (!req.query.id) return res.status(400).send("no id");
  res.json(await find(req.query.id));
});
module.exports = { app };
== same: a route's handler gets a name
const express = require("express");
const app = express();
async function getUser({ query }, res) {
  if (!query.id) return res.status(400).send("no id");
  const user = await find(query.id);
  res.json(user);
}
app.get("/user", getUser);
module.exports = { app };
== differs: a guard no longer returns
const express = require("express");
const app = express();
function demandId(req, res) {
  if (!req.query.id) return res.status(400).send("no id");
}
app.get("/user", async (req, res) => {
  demandId(req, res);
  res.json(await find(req.query.id));
});
module.exports = { app };
-- old
export class Cart {
  add(item) {
    if (this.items.has(item.id)) { this.counts[item.id]++; } else { this.counts[item.id] = 1; }
    this.emit({ ...item, type: "add" });
  }
}
== same: private methods as helpers
export class Cart {
  add(item) {
    this.counts[item.id] = this.next(item.id);
    this.emit(Cart.event(item));
  }
  private next(id: string) { return this.items.has(id) ? this.counts[id] + 1 : 1; }
  static event(item) { return Object.assign({}, item, { type: "add" }); }
}
== differs: a spread now overrides a key
export class Cart {
  add(item) {
    this.counts[item.id] = this.items.has(item.id) ? this.counts[item.id] + 1 : 1;
    this.emit({ type: "add", ...item });
  }
}
== differs: a helper loses its receiver
function announce(item) { this.emit({ ...item, type: "add" }); }
export class Cart {
  add(item) {
    this.counts[item.id] = this.items.has(item.id) ? this.counts[item.id] + 1 : 1;
    announce(item);
  }
}
-- old
export function watch(target) {
  const onMove = (event) => track(event.x);
  target.addEventListener("move", onMove);
  return () => target.removeEventListener("move", onMove);
}
== same: a listener is made by a helper
const listener = () => (event) => { track(event.x); };
export function watch(target) {
  const onMove = listener();
  target.addEventListener("move", onMove);
  return () => target.removeEventListener("move", onMove);
}
== differs: another function is removed than was added
const listener = () => (event) => track(event.x);
export function watch(target) {
  target.addEventListener("move", listener());
  return () => target.removeEventListener("move", listener());
}
-- old
export function first(grid) {
  outer: for (const row of grid) for (const x of row) if (x.hit) { mark(x); break outer; }
}
== unknown: a labelled jump
export function first(grid) {
  outer: for (const row of grid) for (const x of row) if (x.hit) { mark(x); continue outer; }
}
"""


@pytest.mark.parametrize(("verdict", "old", "new"), variants(CASES))
def test_verdict(verdict, old, new):
    check(verdict, old, new, "main.tsx")
