// Draw the explorable figures that figures/explorable describes. Every value comes with the page.
(() => {
  function add(parent, tag, attributes = {}, text = "") {
    const space = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
    const element = parent.appendChild(document.createElementNS(space, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return element;
  }

  function scale({ limits, log }, from, to) {
    const warp = log ? Math.log : Number;
    const [low, high] = limits.map((limit) => warp(limit));
    return (value) => from + ((warp(value) - low) / (high - low)) * (to - from);
  }

  // Pair up arrays, repeating any single value.
  function zip(...columns) {
    const length = columns.find(Array.isArray)?.length ?? 1;
    return Array.from({ length }, (_, i) => columns.map((column) => column[i] ?? column));
  }

  const painters = {
    Lines(group, { x, y, width, opacity, dashed, first }, X, Y) {
      for (const row of (Array.isArray(y[0]) ? y : [y]).slice(0, first ?? undefined)) {
        const points = zip(x, row).map(([a, b]) => `${X(a)},${Y(b)}`).join(" ");
        add(group, "polyline", { points, opacity, "stroke-width": width, "stroke-dasharray": dashed ? "5 4" : "none" });
      }
    },
    Points(group, { x, y, radius, opacity, hollow, first }, X, Y) {
      for (const [a, b, r] of zip(x, y, radius).slice(0, first ?? undefined)) {
        if (r) add(group, "circle", { cx: X(a), cy: Y(b), r, opacity, class: hollow ? "hollow" : "" });
      }
    },
    Bars(group, { x, y, width }, X, Y) {
      for (const [a, b] of zip(x, y)) {
        const left = X(a - width / 2);
        add(group, "rect", { x: left, width: X(a + width / 2) - left, y: Y(Math.max(b, 0)), height: Math.abs(Y(b) - Y(0)) });
      }
    },
    Label(group, { x, y, text, offset: [right, up] }, X, Y) {
      const anchor = ["end", "middle", "start"][Math.sign(right) + 1];
      const dy = ["0.8em", "0.35em", "-0.2em"][Math.sign(up) + 1];
      add(group, "text", { x: X(x) + right, y: Y(y) - up, dy, "text-anchor": anchor }, text);
    },
  };

  // Draw the axes, and return the scales and an empty layer for the marks.
  function frame(svg, { title, x, y, square }, width, tallest) {
    const margin = { left: (y.label ? 22 : 6) + (y.ticks.length ? 34 : 0), right: 16, top: 30, bottom: x.label ? 42 : 26 };
    let [across, down] = [width - margin.left - margin.right, tallest - margin.top - margin.bottom];
    if (square) across = down = Math.min(across, down);
    const left = (width - across + margin.left - margin.right) / 2;
    const [right, top, bottom] = [left + across, margin.top, margin.top + down];
    const height = bottom + margin.bottom;
    const [X, Y] = [scale(x, left, right), scale(y, bottom, top)];
    svg.replaceChildren();
    svg.setAttribute("height", height);
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    const heading = add(svg, "text", { y: 16, class: "title" }, title);
    heading.setAttribute("x", Math.max(0, Math.min(left, width - heading.getComputedTextLength())));
    const axes = add(svg, "g", { class: "axes" });
    add(axes, "path", { d: `M${left},${top}V${bottom}H${right}` });
    for (const [tick, label] of zip(x.ticks, x.labels)) {
      add(axes, "path", { d: `M${X(tick)},${bottom}v4` });
      add(axes, "text", { x: X(tick), y: bottom + 18, "text-anchor": "middle" }, label);
    }
    for (const [tick, label] of zip(y.ticks, y.labels)) {
      add(axes, "path", { d: `M${left},${Y(tick)}h-4` });
      add(axes, "text", { x: left - 7, y: Y(tick) + 4, "text-anchor": "end" }, label);
    }
    add(axes, "text", { x: (left + right) / 2, y: height - 5, class: "name" }, x.label);
    add(axes, "text", { transform: `translate(${left - margin.left + 13} ${(top + bottom) / 2}) rotate(-90)`, class: "name" }, y.label);
    return { X, Y, layer: add(svg, "g", { class: "marks" }) };
  }

  function start(root) {
    const figure = JSON.parse(root.querySelector("script").textContent);
    const stage = add(root, "div", { class: "stage" });
    add(stage, "p", { class: "prompt" }, figure.prompt);
    const sheet = add(stage, "div", { class: "panels", role: "img", "aria-label": root.querySelector("img").alt });
    const controls = add(stage, "div", { class: "controls" });
    const desk = add(controls, "div", { class: "sliders" });
    const board = add(controls, "dl", { class: "readouts", "aria-live": "polite" });

    const sliders = Object.fromEntries(figure.sliders.map((slider) => [slider.name, addSlider(slider)]));
    const panels = figure.panels.map(addPanel);
    const readouts = figure.readouts.map(({ label, value, colour }) => {
      const entry = add(board, "div", { style: `border-color: ${colour}` });
      add(entry, "dt", {}, label);
      return { value, cell: add(entry, "dd") };
    });

    function addSlider(slider) {
      const row = add(desk, "div");
      const label = add(row, "label");
      add(label, "span", {}, slider.label);
      const shown = add(label, "b", { "aria-hidden": true });
      const input = add(label, "input", { type: "range", name: slider.name, min: 0, max: slider.steps.length - 1, value: slider.start, autocomplete: "off" });
      input.addEventListener("input", update);
      const stepper = slider.button ? add(row, "button", { type: "button" }) : null;
      stepper?.addEventListener("click", () => {
        input.value = (input.valueAsNumber + 1) % slider.steps.length;
        update();
      });
      return { ...slider, input, shown, stepper };
    }

    function addPanel(description) {
      const panel = { ...description, svg: add(sheet, "svg") };
      if (panel.x.steers) {
        panel.svg.classList.add(panel.y.steers ? "steers-both" : "steers");
        listen(panel);
      }
      return panel;
    }

    // A finger steers by a tap, by a sideways drag, or by dragging the point itself. Otherwise it scrolls.
    function listen(panel) {
      const { svg, y } = panel;
      let origin, isDragging;
      svg.addEventListener("pointerdown", (event) => {
        origin = event;
        isDragging = event.pointerType !== "touch" || (y.steers && isOnPoint(panel, event));
        if (event.pointerType !== "touch") steer(panel, event);
      });
      svg.addEventListener("touchstart", (event) => isDragging && event.preventDefault(), { passive: false });
      svg.addEventListener("pointermove", (event) => {
        if (!event.buttons || !origin) return;
        const [across, down] = [event.clientX - origin.clientX, event.clientY - origin.clientY].map(Math.abs);
        isDragging ||= across > 10 && across > 2 * down;
        if (isDragging) steer(panel, event);
      });
      svg.addEventListener("click", (event) => steer(panel, event));
    }

    function isOnPoint({ svg, x, y, X, Y }, { clientX, clientY }) {
      const box = svg.getBoundingClientRect();
      const [a, b] = [x, y].map(({ steers }) => sliders[steers].values[sliders[steers].input.value]);
      return Math.hypot(box.left + X(a) - clientX, box.top + Y(b) - clientY) < 36;
    }

    function steer({ svg, x, y, X, Y }, { clientX, clientY }) {
      const box = svg.getBoundingClientRect();
      for (const [axis, place, pixel] of [[x, X, clientX - box.left], [y, Y, clientY - box.top]]) {
        if (!axis.steers) continue;
        const { values, input } = sliders[axis.steers];
        const distances = values.map((value) => Math.abs(place(value) - pixel));
        input.value = distances.indexOf(Math.min(...distances));
      }
      update();
    }

    function current(value) {
      if (value?.kind !== "By") return value;
      return value.controls.reduce((values, name) => values[sliders[name].input.value], value.values);
    }

    function update() {
      for (const { input, shown, steps, button, stepper } of Object.values(sliders)) {
        shown.textContent = input.ariaValueText = steps[input.value];
        if (stepper) stepper.textContent = input.value === input.max ? "Start again" : button;
      }
      for (const { marks, layer, X, Y } of panels.filter(({ layer }) => layer)) {
        layer.replaceChildren();
        for (const mark of marks) {
          const values = Object.fromEntries(Object.entries(mark).map(([name, value]) => [name, current(value)]));
          painters[mark.kind](add(layer, "g", { style: `color: ${mark.colour}` }), values, X, Y);
        }
      }
      for (const { value, cell } of readouts) cell.textContent = current(value);
    }

    function layOut() {
      if (panels.some(({ svg }) => svg.clientWidth < 100)) return; // hidden, or not yet styled
      for (const panel of panels) Object.assign(panel, frame(panel.svg, panel, panel.svg.clientWidth, figure.height));
      update();
    }
    root.classList.add("live");
    layOut();
    new ResizeObserver(() => requestAnimationFrame(layOut)).observe(sheet);
  }

  document.querySelectorAll(".explorable").forEach(start);
})();
