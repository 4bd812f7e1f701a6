// The cases as the page knows them: their order, group, reason and link.

// In the list's order, each with the label of its tab.
const groups = {failed: "Failed", leftover: "No scene", skipped: "Skipped", passed: "Passed"};

const leftoverCases = () => Object.entries(readData("leftovers")).flatMap(([kind, paths]) => paths.map((name) => ({
  name, device: kind, status: "no_scene",
  summary: `this ${kind} has no scene, so nothing tested it\nDelete it, or add a scene of that name.`,
})));

// The start of the summary, without a verdict that the row's mark gives already.
const reasonOf = (item) => item.summary.replace(/^failed: /, "").split(/[;\n]/, 1)[0];

function loadCases() {
  const order = Object.keys(groups);
  const byName = new Intl.Collator(undefined, {numeric: true}).compare;
  const results = readData("cases");
  const manySuites = new Set(results.map((facts) => facts.suite)).size > 1;
  const uses = new Map();
  return [...results, ...leftoverCases()].map((facts, index) => {
    const item = {summary: "", warnings: [], ...facts, index, state: facts.status.replaceAll("_", " ")};
    item.group = {passed: "passed", skipped: "skipped", no_scene: "leftover"}[item.status] ?? "failed";
    item.reason = item.group !== "passed" ? reasonOf(item) || item.state
      : item.ignored ? `${counted(item.ignored, "pixel")} ignored` : "";
    item.place = [manySuites && item.suite, item.device].filter(Boolean).join("/");
    // Merged runs of one suite may each have the case.
    const path = `${item.place}/${item.name}`;
    uses.set(path, (uses.get(path) ?? 0) + 1);
    item.link = uses.get(path) === 1 ? path : `${path}//${uses.get(path)}`;
    item.words = [path, item.group, item.status, item.state, item.reason, item.gpu].join(" ").toLowerCase();
    return item;
  }).sort((a, b) => order.indexOf(a.group) - order.indexOf(b.group) || byName(a.name, b.name));
}

const cases = loadCases();
