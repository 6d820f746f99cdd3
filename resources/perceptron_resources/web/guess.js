// A line that the reader places by two handles. Once moved, it stays, dashed, beside the result.
class Guess {
  constructor({ asked, views, points, classes, wrongOnLine }, words) {
    Object.assign(this, { asked, views, points, classes, wrongOnLine, words, isMoved: false });
    const view = views[asked];
    // Along the foot of the picture, where it suggests no answer.
    this.ends = [0.2, 0.8].map((share) => this.place(view, share * view.width, 0.94 * view.height));
  }

  place(view, x, y) {
    return [view.left + x / view.zoom, view.top - y / view.zoom_up];
  }

  pixel(view, [u, v]) {
    return [(u - view.left) * view.zoom, (view.top - v) * view.zoom_up];
  }

  // Either side may be the positive one, whichever is better. A point on the line counts as in the book.
  mistakes() {
    const [[u1, v1], [u2, v2]] = this.ends;
    const sides = this.points.map(([u, v], place) => {
      const [across, up] = [(u - u1) * (v2 - v1), (v - v1) * (u2 - u1)];
      const isOnLine = Math.abs(across - up) <= 1e-9 * (Math.abs(across) + Math.abs(up));
      return isOnLine ? 0 : Math.sign(across - up) * this.classes[place];
    });
    const isWrong = (right) => (side, place) => (side ? side !== right : this.wrongOnLine.includes(this.classes[place]));
    return Math.min(...[1, -1].map((right) => sides.filter(isWrong(right)).length));
  }

  draw(stage, figures, press) {
    const view = this.views[press];
    if (!view || (press !== this.asked && !this.isMoved)) return;
    const picture = figures[view.figure].firstElementChild;
    const handle = `<circle r="11" tabindex="0" role="button"/>`;
    picture.insertAdjacentHTML(
      "beforeend",
      `<svg class="guessed" width="${view.width}" height="${view.height}">` +
        `<line/>${press === this.asked ? handle + handle : ""}</svg>`,
    );
    const [line, ...handles] = picture.lastElementChild.children;
    const count = stage.appendChild(Object.assign(element("p", ""), { className: "mistakes" }));
    count.setAttribute("role", "status");

    const redraw = () => {
      const pixels = this.ends.map((end) => this.pixel(view, end));
      const [[x1, y1], [x2, y2]] = pixels;
      const far = (Math.hypot(x1, y1) + view.width + view.height) / Math.hypot(x2 - x1, y2 - y1);
      const [across, down] = [far * (x2 - x1), far * (y2 - y1)];
      setAttributes(line, { x1: x1 - across, y1: y1 - down, x2: x1 + across, y2: y1 + down });
      handles.forEach((each, end) => setAttributes(each, { cx: pixels[end][0], cy: pixels[end][1] }));
      count.textContent = this.words.mistakes
        .replace("{wrong}", this.mistakes().toLocaleString("en"))
        .replace("{count}", this.points.length.toLocaleString("en"));
    };
    const move = (end, toX, toY) => {
      const [x, y] = [clamped(toX, 12, view.width - 12), clamped(toY, 12, view.height - 12)];
      const [otherX, otherY] = this.pixel(view, this.ends[1 - end]);
      if (Math.hypot(x - otherX, y - otherY) < 30) return;
      this.ends[end] = this.place(view, x, y);
      this.isMoved = true;
      redraw();
    };
    // What is inside an image is hidden from a screen reader.
    if (handles.length) figures[view.figure].setAttribute("role", "group");
    handles.forEach((each, end) => this.listen(each, picture, view, end, move));
    redraw();
  }

  listen(handle, picture, view, end, move) {
    handle.setAttribute("aria-label", this.words.handle);
    handle.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
    handle.addEventListener("pointermove", (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
      move(end, x, y);
    });
    handle.addEventListener("keydown", (event) => {
      const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!way || !handle.matches(":focus-visible")) return;
      event.preventDefault();
      const [x, y] = this.pixel(view, this.ends[end]);
      move(end, x + 10 * way[0], y + 10 * way[1]);
    });
  }
}

function setAttributes(shape, values) {
  for (const [name, value] of Object.entries(values)) shape.setAttribute(name, value);
}

function clamped(value, least, most) {
  return Math.max(least, Math.min(value, most));
}
