// Which part of the picture the panes show. Places on a pane are in the screen's own pixels, which
// may be smaller than CSS pixels. Points are [x, y].

const camera = {
  picture: [1, 1],  // Its size.
  pane: [1, 1],     // The size of each.
  wanted: null,     // The zoom that was asked for; null fits the picture.
  center: [0, 0],   // The point of the picture in the middle of each pane.

  get fitting() {
    return Math.min(...this.pane.map((side, axis) => side / this.picture[axis]));
  },

  // Screen pixels for each of the picture's. A whole number, so that they are all drawn alike.
  get zoom() {
    const zoom = this.wanted ?? this.fitting;
    return zoom < 1 ? zoom : Math.floor(zoom);
  },

  // Where the picture's top left corner is on a pane.
  get origin() {
    return this.pane.map((side, axis) => Math.round(side / 2 - this.center[axis] * this.zoom));
  },

  // Half of a pane, in the picture's pixels.
  get reach() {
    return this.pane.map((side) => side / 2 / this.zoom);
  },

  get showsAll() {
    return this.zoom <= this.fitting;
  },

  pointAt(place) {
    return this.origin.map((origin, axis) => (place[axis] - origin) / this.zoom);
  },

  pixelAt(point) {
    return point.map((value, axis) => clamp(Math.floor(value), 0, this.picture[axis] - 1));
  },

  // Every move ends here. The picture fills a pane as far as it can, so it is never lost.
  lookAt(point) {
    this.center = this.reach.map((reach, axis) => {
      const side = this.picture[axis];
      return 2 * reach >= side ? side / 2 : clamp(point[axis], reach, side - reach);
    });
  },

  panBy(distance) {
    this.lookAt(this.center.map((value, axis) => value + distance[axis] / this.zoom));
  },

  // Keeps the point `about` where it is on the pane.
  zoomTo(zoom, about) {
    const before = this.zoom;
    this.wanted = Math.min(zoom, Math.max(64 * devicePixelRatio, this.fitting));
    if (zoom <= Math.min(1, this.fitting)) this.wanted = this.fitting < 1 ? null : 1;
    this.lookAt(this.center.map((value, axis) => about[axis] + (value - about[axis]) * before / this.zoom));
  },

  // For a wheel or a pinch, whose small steps must add up although the zoom is a whole number.
  zoomBy(factor, about) {
    this.zoomTo((this.wanted ?? this.zoom) * factor, about);
  },

  fit() {
    this.wanted = null;
    this.lookAt(this.center);
  },

  // Pans as little as brings `pixel` well into view.
  reveal(pixel) {
    this.lookAt(this.reach.map((reach, axis) => {
      const slack = Math.max(0.8 * reach - 0.5, 0);
      return clamp(this.center[axis], pixel[axis] + 0.5 - slack, pixel[axis] + 0.5 + slack);
    }));
  },
};
