// Draws pictures and their marks on a canvas. A `lens` is {origin, zoom}, as the camera has them.

const screenPixels = (cssPixels) => Math.max(1, Math.round(cssPixels * devicePixelRatio));

// Gives the canvas exactly one pixel for each of the screen's, or the browser would blur it.
function sizeCanvas(canvas, [width, height]) {
  Object.assign(canvas, {width, height});
  Object.assign(canvas.style, {width: `${width / devicePixelRatio}px`, height: `${height / devicePixelRatio}px`});
}

function tileOf(side, colorAt) {
  const tile = blankPicture(side, side);
  tile.words.forEach((_, i) => tile.words[i] = wordOf(colorAt(i % side, Math.floor(i / side))));
  return tile.canvas;
}

const checkers = tileOf(16, (x, y) => x < 8 === y < 8 ? [102, 102, 102, 255] : [153, 153, 153, 255]);
const stripes = tileOf(12, (x, y) => (x + y) % 12 < 3 ? [255, 214, 0, 190] : [0, 0, 0, 70]);

function halved({canvas: whole, width, height}) {
  const canvas = element("canvas", {width: Math.ceil(width / 2), height: Math.ceil(height / 2)});
  canvas.getContext("2d").drawImage(whole, 0, 0, canvas.width, canvas.height);
  return {canvas, width: canvas.width, height: canvas.height};
}

// Draws the part that is in view. It shrinks by halves, since in one step Firefox would skip pixels
// and show a moire that is not in the picture.
function drawPicture(context, picture, {origin, zoom}, smooth = zoom < 1) {
  if (zoom < 0.5) return drawPicture(context, picture.half ??= halved(picture), {origin, zoom: 2 * zoom});
  const [[x, width], [y, height]] = ["width", "height"].map((side, axis) => {
    const first = clamp(Math.floor(-origin[axis] / zoom), 0, picture[side]);
    return [first, clamp(Math.ceil((context.canvas[side] - origin[axis]) / zoom), 0, picture[side]) - first];
  });
  if (width === 0 || height === 0) return;
  context.imageSmoothingEnabled = smooth;
  context.drawImage(picture.canvas, x, y, width, height,
    origin[0] + x * zoom, origin[1] + y * zoom, width * zoom, height * zoom);
}

// Over the canvas from the column `start` on, with checkers behind it.
function drawLayer(context, picture, lens, start = 0) {
  const {width, height} = context.canvas;
  context.save();
  context.beginPath();
  context.rect(start, 0, width, height);
  context.clip();
  context.clearRect(0, 0, width, height);
  context.fillStyle = context.createPattern(checkers, "repeat");
  context.fillRect(...lens.origin, picture.width * lens.zoom, picture.height * lens.zoom);
  drawPicture(context, picture, lens);
  context.restore();
}

function drawIgnored(context, ignored, lens) {
  const {width, height} = context.canvas;
  const layer = element("canvas", {width, height}).getContext("2d");
  drawPicture(layer, ignored, lens);
  Object.assign(layer, {globalCompositeOperation: "source-in", fillStyle: layer.createPattern(stripes, "repeat")});
  layer.fillRect(0, 0, width, height);
  context.drawImage(layer.canvas, 0, 0);
}

// Shrinking would average a lone failing pixel away, so each is drawn large enough to see.
function drawFailing(context, diff, {origin, zoom}) {
  const side = 2 ** Math.ceil(Math.log2(screenPixels(1.4) / zoom));
  const blocks = (diff.failingBlocks ??= {})[side] ??= onlyColor(diff, failingColor, side);
  drawPicture(context, blocks, {origin, zoom: zoom * side}, false);
}

// Strokes the present path in `color`, edged with black so that it shows on any picture.
function outline(context, color) {
  for (const [strokeStyle, width] of [["#000", 3], [color, 1]]) {
    Object.assign(context, {strokeStyle, lineWidth: screenPixels(width)}).stroke();
  }
}

// Rings the spots that are too small to notice, unless they are so many that rings would hide them.
function drawRings(context, spots, {origin, zoom}) {
  const radius = screenPixels(9);
  const mostRings = 200;
  let rings = 0;
  context.beginPath();
  for (const {left, top, right, bottom} of spots) {
    const x = origin[0] + zoom * (left + right) / 2;
    const y = origin[1] + zoom * (top + bottom) / 2;
    if (x < 0 || y < 0 || x > context.canvas.width || y > context.canvas.height) continue;
    if (zoom * Math.max(right - left, bottom - top) > radius) continue;
    if (++rings > mostRings) return;
    context.moveTo(x + radius, y);
    context.arc(x, y, radius, 0, 2 * Math.PI);
  }
  outline(context, "#ff5c5c");
}

function drawMarker(context, pixel, {origin, zoom}) {
  const side = Math.max(zoom, screenPixels(7)) + screenPixels(3);
  context.beginPath();
  context.rect(...origin.map((value, axis) => value + (pixel[axis] + 0.5) * zoom - side / 2), side, side);
  outline(context, "#fff");
}

function drawSliderLine(context, x) {
  const {height} = context.canvas;
  const [line, handle] = [screenPixels(1), screenPixels(4)];
  context.fillStyle = "#6aa7ff";
  context.fillRect(x - line, 0, 2 * line, height);
  context.fillRect(x - handle, height - 10 * handle, 2 * handle, 10 * handle);
}
