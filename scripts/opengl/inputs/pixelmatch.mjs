// Prints how many pixels differ, by pixelmatch's defaults, in each pair of pictures that is named.
import {readFileSync} from "node:fs";
import pixelmatch from "pixelmatch";
import {PNG} from "pngjs";

const files = process.argv.slice(1);
for (let i = 0; i < files.length; i += 2) {
  const [a, b] = files.slice(i, i + 2).map((file) => PNG.sync.read(readFileSync(file)));
  console.log(pixelmatch(a.data, b.data, null, a.width, a.height));
}
