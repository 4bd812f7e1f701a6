// Accept marks, which outlast a reload, and the commands that approve the marked cases.

const accepted = new Set();
const storageKey = `touchstone accepted ${location.pathname}`;

// A mark is for the pictures that were looked at, so a later run's other ones do not inherit it.
const markOf = (item) => `${item.link} ${item.golden_hash} ${item.actual_hash}`;

// A sandboxed page is denied storage. Its marks then last until it is reloaded.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function showAccepted() {
  for (const item of cases) item.row.classList.toggle("accepted", accepted.has(item));
  $("accept").checked = accepted.has(list.current);
  $("selection").hidden = accepted.size === 0;
  $("selection-count").textContent = `${accepted.size} accepted`;
}

function loadAccepted() {
  const marks = new Set(withStorage((storage) => JSON.parse(storage.getItem(storageKey))));
  accepted.clear();
  for (const item of cases) {
    if (item.approve && marks.has(markOf(item))) accepted.add(item);
  }
  showAccepted();
}

function saveAccepted() {
  withStorage((storage) => accepted.size === 0 ? storage.removeItem(storageKey)
    : storage.setItem(storageKey, JSON.stringify([...accepted].map(markOf))));
  showAccepted();
}

function toggleAccepted() {
  if (!list.current?.approve) return;
  if (!accepted.delete(list.current)) accepted.add(list.current);
  saveAccepted();
}

function clearAccepted() {
  accepted.clear();
  saveAccepted();
}

// The clipboard's own interface is missing on pages that CI serves over plain HTTP.
function copy(text, button) {
  const area = document.body.appendChild(element("textarea", {value: text, className: "unseen", readOnly: true}));
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  button.dataset.label ??= button.textContent;
  button.textContent = copied ? "Copied" : "Cannot copy";
  setTimeout(() => button.textContent = button.dataset.label, 1200);
}

const copyCurrent = () => list.current?.approve && copy(list.current.approve, $("copy"));
const copyAccepted = () => copy([...accepted].map((item) => item.approve).join("\n"), $("copy-selection"));
