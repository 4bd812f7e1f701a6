// The list of cases: its filter, the case on show, and the link to that in the page's address.

const list = {group: "all", shown: [], current: null};

const inGroup = (item, group) => group === "all" || item.group === group;
const countIn = (group) => cases.filter((item) => inGroup(item, group)).length;

// Without an item, shows `excuse`.
async function select(item, excuse = "No case matches.") {
  if (item && item === list.current) return;
  list.current?.row.setAttribute("aria-current", false);
  list.current = item;
  $("case").hidden = !item;
  $("nothing").textContent = item ? "" : excuse;
  showPictures({}, null);
  if (!item) return;
  item.row.setAttribute("aria-current", true);
  item.row.scrollIntoView({block: "nearest"});
  history.replaceState(null, "", "#" + encodeURIComponent(item.link));
  $("accept").checked = accepted.has(item);
  showFacts(item);
  const pictures = await loadPictures(item).catch((error) => {
    if (item === list.current) $("warnings").append(element("li", {}, `the browser cannot show the pictures: ${error}`));
    return {};
  });
  if (item === list.current) showPictures(pictures, item.worst?.length ? item.worst : null);
}

function filterRows() {
  const words = $("filter").value.toLowerCase().split(/\s+/);
  list.shown = cases.filter((item) => {
    item.row.hidden = !inGroup(item, list.group) || !words.every((word) => item.words.includes(word));
    return !item.row.hidden;
  });
  markPressed($("groups"), list.group);
}

function applyFilter(group = list.group) {
  list.group = group;
  filterRows();
  select(list.shown.includes(list.current) ? list.current : list.shown[0]);
}

function step(by) {
  select(list.shown[clamp(list.shown.indexOf(list.current) + by, 0, list.shown.length - 1)]);
}

// A link shows its own case, whatever the filter, or says that there is none.
function followLink() {
  if (location.hash.length <= 1) return applyFilter();
  const link = new URLSearchParams("link=" + location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)).get("link");
  const item = cases.find((each) => each.link === link) ??
    cases.find((each) => `${each.device}/${each.name}` === link);  // From a report of one suite.
  if (item?.row.hidden) [list.group, $("filter").value] = ["all", ""];
  filterRows();
  select(item, `This report has no case "${link}". Choose one from the list.`);
}

function makeRow(item) {
  return element(
    "button", {className: `row ${item.group}`, title: `${item.name}\n${item.reason}`, tabIndex: -1, onclick: () => select(item)},
    element("span", {}, item.name), element("small", {}, item.place),
    item.reason && element("small", {className: "reason"}, item.reason));
}

function startList() {
  for (const item of cases) item.row = $("list").appendChild(makeRow(item));
  const tabs = Object.entries({all: "All", ...groups}).filter(([group]) => group !== "leftover" || countIn(group) > 0);
  $("groups").append(...tabs.map(([group, label]) => element(
    "button", {value: group, className: group, onclick: () => applyFilter(group)},
    `${label} `, element("b", {}, countIn(group)))));
  $("gpus").textContent = [...new Set(cases.map((item) => item.gpu).filter(Boolean))].join(" · ");
  document.title = `${countIn("failed")} failed of ${cases.length - countIn("leftover")} · Touchstone`;
  $("filter").addEventListener("input", () => applyFilter());
  addEventListener("hashchange", followLink);
}
