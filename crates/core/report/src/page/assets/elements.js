// The data, and the only way in which anything gets into the page: as elements and text, never as markup.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter((child) => child !== undefined && child !== false));
  return node;
}

const element = (name, attributes, ...children) => filled(document.createElement(name), attributes, children);

const shape = (name, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const badge = (status) => element("span", { class: "status", "data-status": status }, status);

/** For our own text, in which backticks mark code. */
const withCode = (text) => text.split("`").map((piece, at) => (at % 2 ? element("code", {}, piece) : piece));

const titleOf = (row) => row.address ?? row.type ?? row.status;

const linkTo = (at) => element("a", { href: `#resource=${at}` }, titleOf(data.rows[at]));

/** Fills `list` a page at a time, since a browser chokes on ten thousand rows. */
function paged(list, button, items, render) {
  const PAGE = 100;
  let shown = 0;
  button.onclick = () => {
    list.append(...items.slice(shown, shown + PAGE).map(render));
    shown += PAGE;
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
  };
  list.replaceChildren();
  button.onclick();
}

function pagedList(items, render) {
  const [list, button] = [element("ul", {}), element("button", { type: "button" })];
  paged(list, button, items, (item) => element("li", {}, render(item)));
  return [list, button];
}
