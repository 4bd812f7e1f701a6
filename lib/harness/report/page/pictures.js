// Decodes a case's pictures, and derives those that the page does not store.

// As in comparison.hpp, ignore.hpp and verify.hpp.
const failingColor = [255, 0, 0, 255];
const explainedColor = [176, 96, 255, 255];
const ignoredColor = [112, 96, 0, 255];
const unprovenWidth = 64;

// A color as it reads in a picture's `words`.
const wordOf = (color) => new Uint32Array(Uint8Array.from(color).buffer)[0];

// `samples` keeps the exact values, which a canvas would round where alpha is low.
function pictureOf(samples) {
  const {width, height, data} = samples;
  let canvas;
  return {
    width, height, data, words: new Uint32Array(data.buffer),
    at: (x, y) => x < width && y < height ? [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))] : null,
    get canvas() {
      if (!canvas) (canvas = element("canvas", {width, height})).getContext("2d").putImageData(samples, 0, 0);
      return canvas;
    },
  };
}

const blankPicture = (width, height) => pictureOf(new ImageData(width, height));

async function decodePlane(base64) {
  const image = element("img", {src: "data:image/png;base64," + base64});
  await image.decode();
  const canvas = element("canvas", {width: image.naturalWidth, height: image.naturalHeight});
  const context = canvas.getContext("2d", {willReadFrequently: true});
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, canvas.width, canvas.height);
}

async function decodePicture(planes) {
  const [color, alpha] = await Promise.all(planes.map(decodePlane));
  for (let i = 0; alpha && i < color.data.length; i += 4) color.data[i + 3] = alpha.data[i];
  return pictureOf(color);
}

// Brighter where the bounds are wider, and amber where they prove nothing.
function boundsPicture({low, high}) {
  const grays = Array.from({length: 256}, (_, width) => {
    const gray = 255 * Math.sqrt(Math.min(width / unprovenWidth, 1));
    return wordOf([gray, gray, gray, 255]);
  });
  const amber = wordOf([255, 170, 0, 255]);
  const picture = blankPicture(low.width, low.height);
  for (let i = 0; i < picture.words.length; ++i) {
    let width = 0;
    for (let c = 4 * i; c < 4 * i + 3; ++c) width = Math.max(width, high.data[c] - low.data[c]);
    picture.words[i] = width > unprovenWidth ? amber : grays[width];
  }
  return picture;
}

// Clear, but for the pixels of `picture` that have `color`. Each of its own stands for a square of
// `side` of those, and has the color if any of them does.
function onlyColor(picture, color, side = 1) {
  const {width, height, words} = picture;
  const result = blankPicture(Math.ceil(width / side), Math.ceil(height / side));
  const word = wordOf(color);
  for (let y = 0; y < height; ++y) {
    const row = Math.floor(y / side) * result.width;
    for (let x = 0; x < width; ++x) {
      if (words[y * width + x] === word) result.words[row + Math.floor(x / side)] = word;
    }
  }
  return result;
}

// By role: "expected", "actual", "diff", "low", "high", "bounds", "ignored" and so on.
async function loadPictures(item) {
  const pictures = Object.fromEntries(await Promise.all(Object.entries(readData(`pictures-${item.index}`)).map(
    async ([role, planes]) => [role, await decodePicture(planes)])));
  if (pictures.low) pictures.bounds = boundsPicture(pictures);
  if (pictures.diff) pictures.diff.hasExplained = pictures.diff.words.includes(wordOf(explainedColor));
  if (pictures.diff?.words.includes(wordOf(ignoredColor))) pictures.ignored = onlyColor(pictures.diff, ignoredColor);
  return pictures;
}
