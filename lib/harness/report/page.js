// The report's behavior. Names and messages only ever reach the page as text nodes.
"use strict";

const $ = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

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

// Pictures

async function decodePlane(base64) {
  const image = element("img", {src: "data:image/png;base64," + base64});
  await image.decode();
  const canvas = element("canvas", {width: image.naturalWidth, height: image.naturalHeight});
  const context = canvas.getContext("2d", {willReadFrequently: true});
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, canvas.width, canvas.height);
}

// `samples` keeps the exact values, which a canvas would round where alpha is low.
function pictureOf(samples) {
  const {width, height, data} = samples;
  const canvas = element("canvas", {width, height});
  canvas.getContext("2d").putImageData(samples, 0, 0);
  const at = (x, y) => x < width && y < height
    ? [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))] : null;
  return {canvas, width, height, data, at};
}

async function decodePicture(planes) {
  const [color, alpha] = await Promise.all(planes.map(decodePlane));
  for (let i = 0; alpha && i < color.data.length; i += 4) color.data[i + 3] = alpha.data[i];
  return pictureOf(color);
}

// Brighter where the bounds are wider, and amber where they prove nothing.
function boundsPicture(low, high) {
  const unprovenWidth = 64;
  const samples = new ImageData(low.width, low.height);
  for (let i = 0; i < samples.data.length; i += 4) {
    let width = 0;
    for (let c = i; c < i + 3; ++c) width = Math.max(width, high.data[c] - low.data[c]);
    const gray = 255 * Math.sqrt(width / unprovenWidth);
    samples.data.set(width > unprovenWidth ? [255, 170, 0, 255] : [gray, gray, gray, 255], i);
  }
  return pictureOf(samples);
}

async function loadPictures(item) {
  const stored = JSON.parse($(`pictures-${item.index}`)?.textContent ?? "{}");
  const pictures = Object.fromEntries(await Promise.all(Object.entries(stored).map(
    async ([role, planes]) => [role, await decodePicture(planes)])));
  if (pictures.low) pictures.bounds = boundsPicture(pictures.low, pictures.high);
  return pictures;
}

// The viewer

const modes = [
  {name: "Side by side", panes: ["expected", "actual", "diff"]},
  {name: "Difference", panes: ["diff"]},
  {name: "Expected", panes: ["expected"]},
  {name: "Actual", panes: ["actual"]},
  {name: "Slider", panes: ["slider"], needs: ["expected", "actual"]},
  {name: "Flicker", panes: ["flicker"], needs: ["expected", "actual"]},
  {name: "Bounds", panes: ["bounds"]},
];
const captions = {
  expected: "Expected", actual: "Actual", slider: "Expected | Actual",
  diff: "Difference: red fails, blue is allowed", bounds: "Width of the bounds: amber is unproven",
};
const view = {
  pictures: {}, width: 0, height: 0, worst: null, mode: modes[0], panes: [], flicker: "expected",
  zoom: null,      // Screen pixels for each of the picture's; null fits it.
  center: [0, 0],  // The point of the picture in the middle of each pane.
  pinned: [0, 0],  // The pixel that is inspected while the pointer is elsewhere.
  pixel: [0, 0],
};

const available = (mode) => (mode.needs ?? mode.panes).every((role) => view.pictures[role]);
const shownMode = () => available(view.mode) ? view.mode : modes.find(available);

function scale() {
  const {clientWidth, clientHeight} = view.panes[0].canvas;
  return view.zoom ?? Math.min(clientWidth / view.width, clientHeight / view.height);
}

// Lays the panes out in as many columns as show the picture largest.
function arrange() {
  const {clientWidth, clientHeight, style} = $("stage");
  const fitIn = (columns) => Math.min(
    clientWidth / columns / view.width,
    clientHeight / Math.ceil(view.panes.length / columns) / view.height);
  const [best] = view.panes.map((_, index) => index + 1).sort((a, b) => fitIn(b) - fitIn(a));
  style.gridTemplateColumns = `repeat(${best}, 1fr)`;
  redraw();
}

const checkers = element("canvas", {width: 16, height: 16});
for (const [shade, x, y, side] of [["#999", 0, 0, 16], ["#666", 0, 0, 8], ["#666", 8, 8, 8]]) {
  Object.assign(checkers.getContext("2d"), {fillStyle: shade}).fillRect(x, y, side, side);
}

// Draws `layers`, each [role, the share of the width at which it starts], and rings the pixel.
function paint(canvas, layers, center, zoom) {
  const {clientWidth: width, clientHeight: height} = canvas;
  Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.imageSmoothingEnabled = zoom < 1;
  const left = Math.round(width / 2 - center[0] * zoom);
  const top = Math.round(height / 2 - center[1] * zoom);
  for (const [role, start] of layers) {
    const picture = view.pictures[role];
    const place = [left, top, picture.width * zoom, picture.height * zoom];
    context.save();
    context.beginPath();
    context.rect(start * width, 0, width, height);
    context.clip();
    context.fillStyle = context.createPattern(checkers, "repeat");
    context.fillRect(...place);
    context.drawImage(picture.canvas, ...place);
    context.fillStyle = "#6aa7ff";
    if (start > 0) context.fillRect(start * width, 0, 2, height);
    context.restore();
  }
  const side = Math.max(zoom, 7);
  const corner = [left, top].map((origin, axis) => origin + (view.pixel[axis] + 0.5) * zoom - side / 2);
  for (const [color, margin] of [["#fff", 0.5], ["#000", 1.5]]) {
    context.strokeStyle = color;
    context.strokeRect(corner[0] - margin, corner[1] - margin, side + 2 * margin, side + 2 * margin);
  }
}

function showValues() {
  const [x, y] = view.pixel;
  const [expected, actual, low, high] =
    ["expected", "actual", "low", "high"].map((role) => view.pictures[role]?.at(x, y));
  const isOff = (column) => {
    const c = column - 1;
    return c >= 0 && (low ? actual[c] < low[c] || actual[c] > high[c] : expected && actual[c] !== expected[c]);
  };
  const rows = [tableRow(["", "R", "G", "B", "A"])];
  if (expected) rows.push(tableRow(["expected", ...expected]));
  if (actual) rows.push(tableRow(["actual", ...actual], isOff));
  if (expected && actual) rows.push(tableRow(["change", ...actual.map((v, c) => v - expected[c])]));
  if (low) rows.push(tableRow(["at least", ...low]), tableRow(["at most", ...high]));
  $("values").replaceChildren(...rows);
  $("position").textContent = `Pixel (${x}, ${y})` + (`${view.pixel}` === `${view.worst}` ? ", the worst" : "");
}

function redraw() {
  if (view.panes.length === 0) return;
  const zoom = scale();
  for (const {role, canvas, caption} of view.panes) {
    const shown = role === "flicker" ? view.flicker : role;
    const layers = role === "slider" ? [["expected", 0], ["actual", $("slider").value / 100]] : [[shown, 0]];
    caption.textContent = captions[shown];
    paint(canvas, layers, view.center, zoom);
  }
  for (const canvas of $("loupes").querySelectorAll("canvas")) {
    paint(canvas, [[canvas.title, 0]], view.pixel.map((value) => value + 0.5), 15);
  }
  $("zoom-fit").textContent = `${Math.round(zoom * 100)}%`;
  showValues();
}

function pointAt(event) {
  const box = event.currentTarget.getBoundingClientRect();
  const offset = [event.clientX - box.left - box.width / 2, event.clientY - box.top - box.height / 2];
  return offset.map((value, axis) => view.center[axis] + value / scale());
}

function pixelAt([x, y]) {
  return [clamp(Math.floor(x), 0, view.width - 1), clamp(Math.floor(y), 0, view.height - 1)];
}

function update(changes) {
  Object.assign(view, changes);
  redraw();
}

function zoomBy(factor, about = view.pinned.map((value) => value + 0.5)) {
  const before = scale();
  const zoom = clamp(before * factor, 1 / 64, 64);
  update({zoom, center: view.center.map((c, axis) => about[axis] + (c - about[axis]) * before / zoom)});
}

const fit = () => update({zoom: null, center: [view.width / 2, view.height / 2]});
const pin = (pixel) => update({pixel, pinned: pixel});

function goToWorst() {
  if (!view.worst) return;
  Object.assign(view, {zoom: Math.max(scale(), 16), center: view.worst.map((value) => value + 0.5)});
  pin(view.worst);
}

function makePane(role) {
  let dragged = 0;
  const canvas = element("canvas", {
    onpointerdown(event) {
      dragged = 0;
      canvas.setPointerCapture(event.pointerId);
    },
    onpointermove(event) {
      if (event.buttons === 0) return update({pixel: pixelAt(pointAt(event))});
      const moved = [event.movementX, event.movementY];
      dragged += Math.hypot(...moved);
      update({center: view.center.map((c, axis) => c - moved[axis] / scale())});
    },
    onclick: (event) => dragged < 4 && pin(pixelAt(pointAt(event))),
    onpointerleave: () => pin(view.pinned),
    onwheel(event) {
      event.preventDefault();
      zoomBy(2 ** (-event.deltaY / 300), pointAt(event));
    },
  });
  return {role, canvas, caption: element("figcaption", {})};
}

function setMode(mode) {
  view.mode = mode;
  const shown = shownMode();
  view.panes = (shown?.panes ?? []).map(makePane);
  $("viewer").hidden = !shown;
  $("slider").hidden = shown?.name !== "Slider";
  $("stage").replaceChildren(...view.panes.map((pane) => element("figure", {}, pane.canvas, pane.caption)));
  modes.forEach((each, index) => $("modes").children[index].hidden = !available(each));
  markPressed($("modes"), shown?.name);
  arrange();
}

function showPictures(pictures, worst) {
  const all = Object.values(pictures);
  const [width, height] = ["width", "height"].map((side) => Math.max(1, ...all.map((each) => each[side])));
  const center = [width / 2, height / 2];
  const pixel = worst ?? center.map(Math.floor);
  Object.assign(view, {pictures, width, height, worst, center, pixel, pinned: pixel, zoom: null});
  $("to-worst").hidden = !worst;
  $("loupes").replaceChildren(...["expected", "actual"].filter((role) => pictures[role]).map(
    (role) => element("div", {}, element("canvas", {title: role}), captions[role])));
  setMode(view.mode);
}

// The cases

const groups = ["failed", "skipped", "passed"];
const byName = new Intl.Collator(undefined, {numeric: true}).compare;
const cases = JSON.parse($("cases").textContent)
  .map((item, index) => ({summary: "", warnings: [], ...item, index, group: groups.includes(item.status) ? item.status : "failed"}))
  .sort((a, b) => groups.indexOf(a.group) - groups.indexOf(b.group) || byName(a.name, b.name));
const linkTo = (item) => "#" + encodeURIComponent(`${item.device}/${item.name}`);
const accepted = new Set();
let group = "all";
let listed = [];
let current = null;

function showFacts(item) {
  $("status").className = `badge ${item.group}`;
  $("status").textContent = item.status.replaceAll("_", " ");
  $("name").textContent = item.name;
  $("about").textContent = item.device + (item.seconds ? ` · ${(item.seconds * 1000).toFixed(1)} ms` : "");
  const summary = item.summary.replace(/^blame: .*\n/gm, "");  // The table has these lines.
  $("summary").textContent = summary || "Every pixel equals the golden's.";
  $("warnings").replaceChildren(...item.warnings.map((warning) => element("li", {}, warning)));
  $("approval").hidden = !item.approve;
  $("command").textContent = item.approve ?? "";
  $("accept").checked = accepted.has(item);
  $("refusal").textContent = item.refusal && item.actual_hash ? `Cannot be approved: ${item.refusal}.` : "";
  $("history-section").hidden = !item.history;
  $("history").textContent = item.history ?? "";
  $("blame-section").hidden = !item.blame?.length;
  $("blame").replaceChildren(tableRow(["draw", "pixels"]), ...(item.blame ?? []).slice(0, 20).map(
    ({draw, name, pixels}) => tableRow([`[${draw}] ${name}`, pixels])));
}

async function select(item) {
  if (item && item === current) return;
  current?.row.setAttribute("aria-current", false);
  current = item;
  $("case").hidden = !item;
  $("nothing").hidden = Boolean(item);
  showPictures({}, null);
  if (!item) return;
  item.row.setAttribute("aria-current", true);
  item.row.scrollIntoView({block: "nearest"});
  history.replaceState(null, "", linkTo(item));
  showFacts(item);
  const pictures = await loadPictures(item);
  if (item === current) showPictures(pictures, item.worst?.length ? item.worst : null);
}

function applyFilter(wanted = current) {
  const words = $("filter").value.toLowerCase().split(/\s+/);
  listed = cases.filter((item) => {
    const text = `${item.device}/${item.name} ${item.status}`.toLowerCase();
    item.row.hidden = ![item.group, "all"].includes(group) || !words.every((word) => text.includes(word));
    return !item.row.hidden;
  });
  markPressed($("groups"), group);
  select(listed.includes(wanted) ? wanted : listed[0]);
}

function step(by) {
  select(listed[clamp(listed.indexOf(current) + by, 0, listed.length - 1)]);
}

function toggleAccepted() {
  if (!current?.approve) return;
  if (!accepted.delete(current)) accepted.add(current);
  current.row.classList.toggle("accepted", $("accept").checked = accepted.has(current));
  $("selection").hidden = accepted.size === 0;
  $("selection-count").textContent = `${accepted.size} accepted`;
}

// The clipboard's own interface is missing on pages that CI serves over plain HTTP.
function copy(text, button) {
  const area = document.body.appendChild(element("textarea", {value: text}));
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  button.dataset.label ??= button.textContent;
  button.textContent = copied ? "Copied" : "Cannot copy";
  setTimeout(() => button.textContent = button.dataset.label, 1200);
}

const copyCurrent = () => current?.approve && copy(current.approve, $("copy"));
const copyAccepted = () => copy([...accepted].map((item) => item.approve).join("\n"), $("copy-selection"));

function actionFor(key) {
  const nudge = (x, y) => () => pin(pixelAt([view.pinned[0] + x, view.pinned[1] + y]));
  const onPictures = view.panes.length === 0 ? {} : {
    "+": () => zoomBy(2), "=": () => zoomBy(2), "-": () => zoomBy(0.5), "0": fit, "w": goToWorst,
    ArrowLeft: nudge(-1, 0), ArrowRight: nudge(1, 0), ArrowUp: nudge(0, -1), ArrowDown: nudge(0, 1),
    ...Object.fromEntries(modes.map((mode, index) => [index + 1, () => available(mode) && setMode(mode)])),
  };
  return {
    "j": () => step(1), "k": () => step(-1), "/": () => $("filter").select(), "x": toggleAccepted,
    "c": () => accepted.size > 0 ? copyAccepted() : copyCurrent(), ...onPictures,
  }[key];
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === $("filter")) {
    if (event.key === "Enter" || event.key === "Escape") $("filter").blur();
    return;
  }
  const action = actionFor(event.key);
  if (!action || (event.target === $("slider") && event.key.startsWith("Arrow"))) return;
  event.preventDefault();
  action();
}

function start() {
  const rows = new DocumentFragment();
  for (const item of cases) {
    item.row = rows.appendChild(element(
      "button", {className: `row ${item.group}`, title: item.name, tabIndex: -1, onclick: () => select(item)},
      element("span", {}, item.name), element("small", {}, item.device)));
  }
  $("list").append(rows);
  const count = (name) => cases.filter((item) => [item.group, "all"].includes(name)).length;
  $("groups").append(...["all", ...groups].map((name) => element(
    "button", {value: name, className: name, onclick: () => { group = name; applyFilter(); }},
    `${name[0].toUpperCase()}${name.slice(1)} `, element("b", {}, count(name)))));
  $("modes").append(...modes.map(
    (mode) => element("button", {value: mode.name, onclick: () => setMode(mode)}, mode.name)));
  document.title = `${count("failed")} failed of ${cases.length} · Touchstone`;

  const clicks = {
    "zoom-in": () => zoomBy(2), "zoom-out": () => zoomBy(0.5), "zoom-fit": fit, "to-worst": goToWorst,
    "copy": copyCurrent, "copy-selection": copyAccepted, "accept": toggleAccepted,
  };
  for (const [id, action] of Object.entries(clicks)) $(id).addEventListener("click", action);
  $("filter").addEventListener("input", () => applyFilter());
  $("slider").addEventListener("input", redraw);
  const followLink = () => applyFilter(cases.find((item) => linkTo(item) === location.hash));
  addEventListener("hashchange", followLink);
  addEventListener("resize", arrange);
  addEventListener("keydown", onKey);
  setInterval(() => {
    if (view.panes[0]?.role === "flicker") update({flicker: view.flicker === "actual" ? "expected" : "actual"});
  }, 500);
  followLink();
}

start();
