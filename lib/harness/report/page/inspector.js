// One pixel's values, and a magnified view of its surroundings.

const loupeRoles = {expected: "Expected", actual: "Actual"};

function makeLoupes(pictures) {
  $("loupes").replaceChildren(...Object.entries(loupeRoles).filter(([role]) => pictures[role]).map(
    ([role, caption]) => element("div", {}, element("canvas", {id: `loupe-${role}`}), caption)));
}

function showLoupes(pictures, pixel) {
  const zoom = screenPixels(15);
  const lens = {zoom, origin: pixel.map((value) => (4 - value) * zoom)};
  for (const role of Object.keys(loupeRoles).filter((role) => pictures[role])) {
    const canvas = $(`loupe-${role}`);
    sizeCanvas(canvas, [9 * zoom, 9 * zoom]);
    drawLayer(canvas.getContext("2d"), pictures[role], lens);
    drawMarker(canvas.getContext("2d"), pixel, lens);
  }
}

// A 16-bit golden comes as two pictures, of its high and its low bytes.
function valuesAt(pictures, pixel) {
  const [expected, fine, actual, low, high] =
    ["expected", "expected_fine", "actual", "low", "high"].map((role) => pictures[role]?.at(...pixel));
  if (!pictures.expected_fine) return {expected, actual, low, high};
  return {expected: expected?.map((value, c) => 256 * value + fine[c]), actual: actual?.map((value) => 257 * value)};
}

function showValues(pictures, pixel, worst) {
  const {expected, actual, low, high} = valuesAt(pictures, pixel);
  const ignored = pictures.ignored?.at(...pixel)[3];
  const isOff = (column) => {
    const c = column - 1;
    return c >= 0 && !ignored &&
      (low ? actual[c] < low[c] || actual[c] > high[c] : expected && actual[c] !== expected[c]);
  };
  const rows = [tableRow([pictures.expected_fine ? "16 bits" : "", "R", "G", "B", "A"])];
  if (expected) rows.push(tableRow(["expected", ...expected]));
  if (actual) rows.push(tableRow(["actual", ...actual], isOff));
  if (expected && actual) rows.push(tableRow(["change", ...actual.map((value, c) => value - expected[c])]));
  if (low) rows.push(tableRow(["at least", ...low]), tableRow(["at most", ...high]));
  $("values").replaceChildren(...rows);
  const remark = ignored ? ", ignored" : `${pixel}` === `${worst}` ? ", the worst" : "";
  $("position").textContent = `Pixel (${pixel.join(", ")})${remark}`;
}
