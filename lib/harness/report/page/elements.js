// Helpers for building the page. Names and messages only ever reach it as text nodes.

const $ = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const readData = (id) => JSON.parse($(id)?.textContent ?? "{}");

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function tableRow(cells, isOff = () => false) {
  return element("tr", {}, ...cells.map(
    (cell, column) => element("td", {className: isOff(column) ? "off" : ""}, String(cell))));
}

function markPressed(container, value) {
  for (const button of container.children) button.setAttribute("aria-pressed", button.value === value);
}
