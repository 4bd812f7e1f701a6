// What the page says of one case, in words and tables.

const mostBlameRows = 20;

function summaryLines(item) {
  const text = item.summary || (item.group === "passed" ? "every pixel equals the golden's" : item.state);
  const lines = text.trimEnd().split("\n");
  if (item.ignored && !text.includes("ignored")) lines.push(`ignored: ${counted(item.ignored, "pixel")}`);
  return lines.filter((line) => !(item.blame?.length && line.startsWith("blame: ")));  // The table has those.
}

// A line such as "likely cause: ..." has its label in bold.
function lineOf(text) {
  const [, label, rest] = /^([a-z ]{3,24}:(?= ))?(.*)$/s.exec(text);
  return element("div", {}, label ? element("b", {}, label) : "", rest);
}

function showBlame(blame = []) {
  const place = (pass) => (pass ? `, in pass ${pass.name || pass.index}` : "");
  const rows = blame.slice(0, mostBlameRows).map(
    ({draw, kind, name, pixels, pass}) => [`[${draw}] ${kind === "draw" ? name : `(${kind})`}${place(pass)}`, pixels]);
  const rest = blame.slice(mostBlameRows);
  if (rest.length > 0) rows.push([`${rest.length} more`, rest.reduce((sum, draw) => sum + draw.pixels, 0)]);
  $("blame-section").hidden = rows.length === 0;
  $("blame").replaceChildren(...[["draw", "pixels"], ...rows].map((cells) => tableRow(cells)));
}

function showHistory({history, worst, sample, supersample = 1}) {
  $("history-section").hidden = !history;
  $("history").textContent = history ?? "";
  $("history-title").textContent = `History of the worst pixel, (${worst?.join(", ")})`;
  $("history-note").textContent = supersample > 1 && sample?.length
    ? `It is the average of ${supersample}×${supersample} samples. This is the one to blame: ` +
      `pixel (${sample.join(", ")}) of the larger frame.`
    : "";
}

function showFacts(item) {
  $("status").className = `badge ${item.group}`;
  $("status").textContent = item.state;
  $("name").textContent = item.name;
  $("about").textContent = [item.place, item.gpu, item.seconds && `${(item.seconds * 1000).toFixed(1)} ms`]
    .filter(Boolean).join(" · ");
  $("summary").replaceChildren(...summaryLines(item).map(lineOf));
  $("warnings").replaceChildren(...item.warnings.map((warning) => element("li", {}, warning)));
  $("approval").hidden = !item.approve;
  $("command").textContent = item.approve ?? "";
  $("refusal").textContent = item.refusal && item.actual_hash ? `Cannot be approved: ${item.refusal}.` : "";
  showBlame(item.blame);
  showHistory(item);
}
