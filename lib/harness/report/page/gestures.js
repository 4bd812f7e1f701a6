// What a mouse and fingers do on a pane: point, click, drag, pinch and scroll.

function listenForGestures(canvas, hasSlider) {
  const pressed = new Map();  // The place of each pointer that is down.
  let traveled = 0;           // Since the first went down.
  let sliding = false;

  function placeOf(event) {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top].map((value) => value * devicePixelRatio);
  }
  const pixelUnder = (event) => camera.pixelAt(camera.pointAt(placeOf(event)));
  const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const onSliderLine = (event) => hasSlider &&
    Math.abs(placeOf(event)[0] - sliderColumn()) <= screenPixels(event.pointerType === "touch" ? 24 : 8);

  function drag(from, to, other) {
    traveled += distance(from, to);
    if (sliding) {
      $("slider").value = 100 * to[0] / canvas.width;
    } else if (other) {
      camera.zoomBy((distance(to, other) + 1) / (distance(from, other) + 1), camera.pointAt(other));
    } else {
      camera.panBy(from.map((value, axis) => value - to[axis]));
    }
  }

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    if (pressed.size === 0) traveled = 0;
    sliding = pressed.size === 0 && onSliderLine(event);
    pressed.set(event.pointerId, placeOf(event));
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const from = pressed.get(event.pointerId);
    if (from) {
      pressed.delete(event.pointerId);
      drag(from, placeOf(event), ...pressed.values());
      pressed.set(event.pointerId, placeOf(event));
    } else {
      view.hovered = pixelUnder(event);
      canvas.classList.toggle("on-line", onSliderLine(event));
    }
    redraw();
  };
  canvas.onpointerup = (event) => {
    if (pressed.delete(event.pointerId) && traveled < screenPixels(4)) pin(pixelUnder(event));
  };
  canvas.onpointercancel = (event) => pressed.delete(event.pointerId);
  canvas.onpointerleave = () => pin(view.pinned);
  canvas.onwheel = (event) => {
    if (event.deltaY > 0 && camera.showsAll) return;  // Then it scrolls the page.
    event.preventDefault();
    camera.zoomBy(2 ** (-event.deltaY / 300), camera.pointAt(placeOf(event)));
    if (event.deltaY > 0 && camera.showsAll) camera.fit();
    redraw();
  };
}
