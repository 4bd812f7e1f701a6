// Groups failing pixels into spots, which can be ringed and visited one by one.

// Failing pixels are in one spot if their squares of this side touch.
const spotCell = 4;

// Calls `visit(x, y)` for each failing pixel, in reading order.
function forEachFailing({width, height, words}, visit) {
  const failing = wordOf(failingColor);
  for (let y = 0; y < height; ++y) {
    for (let x = 0; x < width; ++x) {
      if (words[y * width + x] === failing) visit(x, y);
    }
  }
}

// Returns a function that gives the number of a failing pixel's spot, counting from 0.
function numberSpots(diff) {
  const columns = Math.ceil(diff.width / spotCell) + 1;  // A spare column keeps the rows apart.
  const cellAt = (x, y) => Math.floor(y / spotCell) * columns + Math.floor(x / spotCell);
  const cells = new Int32Array(columns * Math.ceil(diff.height / spotCell));
  const unnumbered = -1;
  forEachFailing(diff, (x, y) => cells[cellAt(x, y)] = unnumbered);
  const around = [-columns - 1, -columns, -columns + 1, -1, 1, columns - 1, columns, columns + 1];
  for (let first = 0, count = 0; (first = cells.indexOf(unnumbered, first)) >= 0;) {
    cells[first] = ++count;
    for (const waiting = [first]; waiting.length > 0;) {
      const cell = waiting.pop();
      for (const offset of around) {
        if (cells[cell + offset] !== unnumbered) continue;
        cells[cell + offset] = count;
        waiting.push(cell + offset);
      }
    }
  }
  return (x, y) => cells[cellAt(x, y)] - 1;
}

// How far a pixel's worst channel lies from the expected value, or outside its bounds.
function distanceAt({expected, actual, low = expected, high = expected}, x, y) {
  if (low.width !== actual.width || low.height !== actual.height) return 0;
  let distance = 0;
  for (let c = 4 * (y * actual.width + x), end = c + 4; c < end; ++c) {
    distance = Math.max(distance, low.data[c] - actual.data[c], actual.data[c] - high.data[c]);
  }
  return distance;
}

// In reading order. Each has its count of pixels, the box around them, and the worst of them.
function findSpots(pictures) {
  if (!pictures.diff) return [];
  const spotAt = numberSpots(pictures.diff);
  const spots = [];
  forEachFailing(pictures.diff, (x, y) => {
    const spot = spots[spotAt(x, y)] ??= {count: 0, left: x, top: y, right: x, bottom: y, distance: -1, worst: null};
    spot.count += 1;
    spot.left = Math.min(spot.left, x);
    spot.right = Math.max(spot.right, x + 1);
    spot.bottom = y + 1;
    const distance = distanceAt(pictures, x, y);
    if (distance > spot.distance) Object.assign(spot, {distance, worst: [x, y]});
  });
  return spots;
}
