// Binds the keys and buttons, and starts the page.

const arrows = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

const listKeys = {
  "j": () => step(1), "k": () => step(-1), "/": () => $("filter").select(), "x": toggleAccepted,
  "c": () => accepted.size > 0 ? copyAccepted() : copyCurrent(),
};

const viewerKeys = {
  "+": () => zoomStep(2), "=": () => zoomStep(2), "-": () => zoomStep(0.5), "0": fit,
  "w": visitWorst, "n": () => visitSpot(1), "p": () => visitSpot(-1), "m": toggleMarks,
  ...Object.fromEntries(Object.entries(arrows).map(
    ([key, direction]) => [key, (event) => event.shiftKey ? pan(direction) : movePin(direction)])),
  ...Object.fromEntries(modes.map((mode, index) => [index + 1, () => available(mode) && setMode(mode)])),
};

const buttons = {
  "zoom-in": viewerKeys["+"], "zoom-out": viewerKeys["-"], "zoom-fit": fit, "to-worst": visitWorst,
  "next-spot": viewerKeys.n, "previous-spot": viewerKeys.p, "marks": toggleMarks,
  "copy": copyCurrent, "copy-selection": copyAccepted, "clear-selection": clearAccepted, "accept": toggleAccepted,
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === $("filter")) {
    if (event.key === "Enter" || event.key === "Escape") $("filter").blur();
    return;
  }
  const action = listKeys[event.key] ?? (view.panes.length > 0 && viewerKeys[event.key]);
  if (!action || (event.target === $("slider") && event.key in arrows)) return;
  event.preventDefault();
  action(event);
}

for (const [id, action] of Object.entries(buttons)) $(id).addEventListener("click", action);
addEventListener("keydown", onKey);
addEventListener("storage", loadAccepted);  // From another tab.
startViewer();
startList();
loadAccepted();
followLink();
