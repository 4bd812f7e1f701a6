// The panes: what each shows, how they are laid out, and the commands that move about in them.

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
  pictures: {}, worst: null, spots: [], mode: modes[0], panes: [], flicker: "expected",
  marks: true,     // Whether small spots are ringed, and ignored regions striped.
  spot: -1,        // The one that was last visited.
  pinned: [0, 0],  // The pixel that is inspected unless the pointer is over another.
  hovered: null,
};

const available = (mode) => (mode.needs ?? mode.panes).every((role) => view.pictures[role]);
const sliderColumn = () => Math.round(camera.pane[0] * $("slider").value / 100);
const middleOf = (pixel) => pixel.map((value) => value + 0.5);

function drawPane({role, canvas, caption}, pixel) {
  const {pictures} = view;
  const context = canvas.getContext("2d");
  const lens = {origin: camera.origin, zoom: camera.zoom};
  const shown = role === "flicker" ? view.flicker : role;
  caption.textContent = captions[shown] + (role === "diff" && pictures.diff.hasExplained ? ", purple has a cause" : "") +
    (view.marks && pictures.ignored ? "; stripes are ignored" : "");
  drawLayer(context, pictures[role === "slider" ? "expected" : shown], lens);
  if (role === "slider") drawLayer(context, pictures.actual, lens, sliderColumn());
  if (view.marks && pictures.ignored) drawIgnored(context, pictures.ignored, lens);
  if (role === "diff" && lens.zoom < 1) drawFailing(context, pictures.diff, lens);
  if (view.marks && (role === "diff" || view.panes.length === 1)) drawRings(context, view.spots, lens);
  if (role === "slider") drawSliderLine(context, sliderColumn());
  drawMarker(context, pixel, lens);
}

function redraw() {
  if (view.panes.length === 0) return;
  const pixel = view.hovered ?? view.pinned;
  for (const pane of view.panes) drawPane(pane, pixel);
  showLoupes(view.pictures, pixel);
  showValues(view.pictures, pixel, view.worst);
  const spot = view.spots[view.spot];
  $("spot").textContent = spot ? `Spot ${view.spot + 1} of ${view.spots.length}: ${counted(spot.count, "pixel")}`
    : counted(view.spots.length, "failing spot");
  $("zoom-fit").textContent = `${Math.round(camera.zoom * 100)}%`;
  $("marks").setAttribute("aria-pressed", view.marks);
  $("stage").classList.toggle("zoomed", !camera.showsAll);
}

// Lays the panes out in as many columns as show the picture largest.
function arrange() {
  if (view.panes.length === 0) return;
  const [gap, captionHeight] = [6, 18];  // As in page.css.
  const {width, height} = $("stage").getBoundingClientRect();
  const layouts = view.panes.map((_, index) => {
    const columns = index + 1;
    const rows = Math.ceil(view.panes.length / columns);
    const pane = [(width + gap) / columns - gap, (height + gap) / rows - gap - captionHeight]
      .map((side) => Math.max(1, Math.floor(side * devicePixelRatio)));
    return {columns, pane, zoom: Math.min(...pane.map((side, axis) => side / camera.picture[axis]))};
  });
  const [{columns, pane}] = layouts.sort((a, b) => b.zoom - a.zoom);
  $("stage").style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
  for (const {canvas} of view.panes) sizeCanvas(canvas, pane);
  camera.pane = pane;
  camera.lookAt(camera.center);
  redraw();
}

function pin(pixel) {
  Object.assign(view, {pinned: pixel, hovered: null});
  redraw();
}

function pinInView(point) {
  camera.reveal(camera.pixelAt(point));
  pin(camera.pixelAt(point));
}

const movePin = (by) => pinInView(view.pinned.map((value, axis) => value + by[axis]));

// By quarters of a pane. The pinned pixel comes along.
function pan(by) {
  const distance = camera.pane.map((side, axis) => by[axis] * Math.ceil(side / 4 / camera.zoom));
  camera.panBy(distance.map((value) => value * camera.zoom));
  movePin(distance);
}

// About the pinned pixel, unless a drag has left that behind.
function zoomStep(factor) {
  const inView = middleOf(view.pinned).every(
    (value, axis) => Math.abs(value - camera.center[axis]) <= camera.reach[axis] + 0.5);
  camera.zoomTo(camera.zoom * factor, inView ? middleOf(view.pinned) : camera.center);
  pinInView(inView ? view.pinned : camera.center);
}

function fit() {
  camera.fit();
  redraw();
}

function visit(pixel) {
  camera.wanted = Math.max(camera.zoom, screenPixels(16));
  camera.lookAt(middleOf(pixel));
  pin(pixel);
}

const visitWorst = () => view.worst && visit(view.worst);

function visitSpot(by) {
  if (view.spots.length === 0) return;
  view.spot = (Math.max(view.spot + by, -1) + view.spots.length) % view.spots.length;
  visit(view.spots[view.spot].worst);
}

function toggleMarks() {
  view.marks = !view.marks;
  redraw();
}

function makePane(role) {
  const canvas = element("canvas", {});
  listenForGestures(canvas, role === "slider");
  return {role, canvas, caption: element("figcaption", {})};
}

// A case that lacks the pictures for `mode` is shown in the first that it has them for.
function setMode(mode) {
  view.mode = mode;
  const shown = [mode, ...modes].find(available);
  view.panes = (shown?.panes ?? []).map(makePane);
  $("viewer").hidden = !shown;
  $("slider").hidden = shown?.name !== "Slider";
  $("stage").replaceChildren(...view.panes.map((pane) => element("figure", {}, pane.caption, pane.canvas)));
  modes.forEach((each, index) => $("modes").children[index].hidden = !available(each));
  markPressed($("modes"), shown?.name);
  arrange();
}

function showPictures(pictures, worst) {
  camera.picture = ["width", "height"].map((side) => Math.max(1, ...Object.values(pictures).map((each) => each[side])));
  camera.fit();
  const pinned = worst ?? camera.pixelAt(camera.center);
  Object.assign(view, {pictures, worst, spots: findSpots(pictures), spot: -1, pinned, hovered: null});
  $("to-worst").hidden = !worst;
  $("spots").hidden = view.spots.length === 0;
  $("marks").hidden = view.spots.length === 0 && !pictures.ignored;
  makeLoupes(pictures);
  setMode(view.mode);
}

function startViewer() {
  $("modes").append(...modes.map(
    (mode) => element("button", {value: mode.name, onclick: () => setMode(mode)}, mode.name)));
  $("slider").addEventListener("input", redraw);
  new ResizeObserver(arrange).observe($("stage"));
  addEventListener("resize", arrange);  // For a change of devicePixelRatio alone.
  setInterval(() => {
    if (view.panes[0]?.role !== "flicker") return;
    view.flicker = view.flicker === "actual" ? "expected" : "actual";
    redraw();
  }, 500);
}
