"use strict";
// Users' text reaches a page only as text nodes, through element(), or on a canvas. Never set innerHTML.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);

// element makes an element with properties, such as className, and children. Strings become text, and false is skipped.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

// svg is element for a drawing, whose properties are attributes.
function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);
// fold spells a name for a search, in which case and the kind of slash do not matter.
const fold = (text) => text.normalize("NFC").toLowerCase().replaceAll("\\", "/");

// ---- Words, as the command prints them ----

const number = (n) => n.toLocaleString("en-US");
const count = (n, noun, plural = `${noun}s`) => `${number(n)} ${n === 1 ? noun : plural}`;
const byName = new Intl.Collator("en", {numeric: true}).compare;

// Go rounds a tie to the even digit, and toFixed does not.
const tenths = new Intl.NumberFormat("en-US", {minimumFractionDigits: 1, maximumFractionDigits: 1, roundingMode: "halfEven", useGrouping: false}).format;

function size(bytes) {
  const kib = bytes / 1024;
  return Math.abs(kib) < 1 ? `${bytes} B` : Math.abs(kib) < 1023.95 ? `${tenths(kib)} KiB` : `${tenths(kib / 1024)} MiB`;
}

// finding shows a diagnostic, followed by any further children. The severity "good" is for good news.
function finding({severity, rule, message, fix}, ...more) {
  const label = [severity !== "good" && severity, rule].filter(Boolean).join(": ");
  return element("div", {className: `notice ${severity}`},
    element("p", {}, element("span", {className: "badge"}, label), message),
    fix && element("p", {}, element("b", {}, "Fix: "), fix), ...more);
}

// ---- Tables ----

// table fills a <table>. A column has a title, cell(item) for its contents, and text if it keeps to the left.
// One with value(item) sorts at a click, and then onSort is called. The result's show(items) sorts and shows them.
function table(target, columns, onSort) {
  const body = element("tbody"), order = {}, rows = new WeakMap();
  const row = (item) => element("tr", {}, columns.map(({cell, text}) => element("td", {className: text ? "text" : ""}, cell(item))));
  const headers = columns.map((column) => {
    const onclick = () => {
      Object.assign(order, {column, rising: column === order.column ? !order.rising : Boolean(column.text)});
      columns.forEach((each, i) => headers[i].ariaSort = each !== column ? null : order.rising ? "ascending" : "descending");
      onSort();
    };
    return element("th", {className: column.text ? "text" : "", scope: "col"}, column.value ? element("button", {onclick}, column.title) : column.title);
  });
  target.replaceChildren(element("thead", {}, element("tr", {}, headers)), body);
  const compare = (a, b) => (typeof a === "string" ? byName(a, b) : a - b) * (order.rising ? 1 : -1);
  return {
    show(items) {
      if (order.column) items.sort((a, b) => compare(order.column.value(a), order.column.value(b)));
      body.replaceChildren();
      for (const item of items) body.append(rows.get(item) ?? rows.set(item, row(item)).get(item));
    },
  };
}

// ---- The tooltip ----

const tips = new WeakMap();
let pointer = null;

// tip gives an element a tooltip. describe(x, y) gets a point in the element, and returns lines, the first a title, or null.
const tip = (target, describe) => (tips.set(target, describe), target);

// refreshTip describes whatever is under the pointer now. Call it when that changes while the pointer rests.
function refreshTip() {
  let target = pointer && document.elementFromPoint(pointer.clientX, pointer.clientY);
  while (target && !tips.has(target)) target = target.parentElement;
  const box = target?.getBoundingClientRect(), lines = target && tips.get(target)(pointer.clientX - box.x, pointer.clientY - box.y);
  const shown = $("tip");
  shown.hidden = !lines;
  if (!lines) return;
  shown.replaceChildren(element("b", {}, lines[0]), lines.slice(1).filter(Boolean).join("\n"));
  shown.style.left = "0"; // so that it is measured unsqueezed
  const beside = (at, extent, room) => `${Math.max(0, at + 16 + extent < room ? at + 16 : at - 16 - extent)}px`;
  const {clientWidth, clientHeight} = document.documentElement;
  Object.assign(shown.style, {left: beside(pointer.clientX, shown.offsetWidth, clientWidth), top: beside(pointer.clientY, shown.offsetHeight, clientHeight)});
}

addEventListener("pointermove", (event) => { pointer = event; refreshTip(); });
document.documentElement.addEventListener("pointerleave", () => { pointer = null; refreshTip(); });
addEventListener("scroll", refreshTip, {capture: true});

// ---- Keys and addresses ----

// onKeys calls actions[key], with a letter in lower case, unless the user is typing or means the browser.
function onKeys(actions) {
  addEventListener("keydown", (event) => {
    const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
    const typing = event.target.matches?.("input:not([type=checkbox]), select");
    if (!Object.hasOwn(actions, key) || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[key](event);
  });
}

// offerBackgrounds fills the list that chooses what lies behind the art. The key B takes the next.
function offerBackgrounds(list) {
  list.append(...["checks", "black", "white", "pink"].map((value) => element("option", {value}, `Background: ${value}`)));
  list.onchange = () => document.body.dataset.background = list.value;
  const next = () => {
    list.selectedIndex = (list.selectedIndex + 1) % list.length;
    list.onchange();
  };
  onKeys({b: next});
}

// An address, such as #frame=90, names a view that can be sent to someone.
const address = {
  of: (view) => `#${new URLSearchParams(view)}`,
  read: () => Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
  // replace notes a view that is already shown.
  replace: (view) => history.replaceState(null, "", address.of(view)),
  // follow calls show with the view in the address, now and whenever a link or the Back button changes it.
  follow(show) {
    addEventListener("hashchange", () => show(address.read()));
    show(address.read());
  },
};

// code shows text to paste, with a button that copies it.
function code(title, text) {
  const block = element("pre", {}, text), button = element("button", {}, "Copy");
  button.onclick = () => {
    getSelection().selectAllChildren(block);
    navigator.clipboard?.writeText(text).then(() => button.textContent = "Copied", () => {}); // if it is refused, the text is still selected
  };
  return element("div", {}, element("div", {className: "bar caption"}, element("span", {}, title), button), block);
}

