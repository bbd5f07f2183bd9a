// Show where a computed number comes from, on hover, focus or tap.
//
// Tab stops at one number in each section, and the arrow keys go on from there.
(() => {
  const index = document.querySelector("link[rel=index]").href;
  const numbers = [...document.querySelectorAll("main :is(.num, .traced, .claim)[data-kind]")];
  if (!numbers.length) return;

  const kinds = {
    exact: "Exact: a setting, or the same for every seed",
    estimate: "A Monte Carlo estimate",
    draw: "One particular draw",
    claim: "A finding, tested each time the site is built",
  };
  const card = Object.assign(document.createElement("div"), { id: "provenance", hidden: true });
  card.role = "tooltip";
  document.body.append(card);
  let shown, leaving;

  function add(parent, tag, textContent, properties = {}) {
    return parent.appendChild(Object.assign(document.createElement(tag), { textContent, ...properties }));
  }

  function show(number) {
    hide();
    shown = number;
    const { key, kind, value, error, seed, part, scope } = number.dataset;
    card.replaceChildren();
    add(card, "p", part === "error" ? "The standard error of the value below" : kinds[kind], { className: "kind" });
    if (scope) add(card, "p", scope, { className: "scope" });
    const facts = add(card, "dl", "");
    const rows = { Value: value, "Standard error": error, Seed: kind === "exact" ? "" : seed, Experiment: key.split(".")[0] };
    for (const [name, fact] of Object.entries(rows).filter(([, fact]) => fact)) {
      add(facts, "dt", name);
      add(facts, "dd", fact);
    }
    add(card, "a", "See it in the index", { href: `${index}#${key}`, tabIndex: -1 });
    if (number.matches(":focus-visible")) {
      add(card, "p", "Enter opens the index; ← and → move between numbers.", { className: "keys" });
    }
    number.setAttribute("aria-describedby", card.id);
    card.hidden = false;

    const box = [...number.getClientRects()].at(-1);
    const right = document.documentElement.clientWidth - card.offsetWidth - 8;
    const fitsBelow = box.bottom + card.offsetHeight + 12 < innerHeight;
    card.style.left = `${scrollX + Math.max(8, Math.min(box.left - 12, right))}px`;
    card.style.top = `${scrollY + (fitsBelow ? box.bottom + 6 : box.top - card.offsetHeight - 6)}px`;
  }

  function hide() {
    clearTimeout(leaving);
    shown?.removeAttribute("aria-describedby");
    shown = null;
    card.hidden = true;
  }

  function afterPause(action) {
    return ({ pointerType }) => {
      if (pointerType !== "mouse") return;
      clearTimeout(leaving);
      leaving = setTimeout(action, 220);
    };
  }

  function onKey(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (step) {
      const visible = numbers.filter((number) => !number.closest("details:not([open])"));
      visible[visible.indexOf(event.currentTarget) + step]?.focus();
      event.preventDefault();
    } else if (event.key === "Enter") {
      location.href = `${index}#${event.currentTarget.dataset.key}`;
    }
  }

  const sections = new Set();
  for (const number of numbers) {
    const section = number.closest("section.level2, main");
    const isStop = !sections.has(section) && !number.closest("details, .katex");
    if (isStop) sections.add(section);
    number.tabIndex = isStop ? 0 : -1;
    number.addEventListener("focus", () => show(number));
    number.addEventListener("click", () => show(number));
    number.addEventListener("keydown", onKey);
    number.addEventListener("pointerenter", afterPause(() => show(number)));
    number.addEventListener("pointerleave", afterPause(hide));
  }
  card.addEventListener("pointerenter", () => clearTimeout(leaving));
  card.addEventListener("pointerleave", afterPause(hide));
  addEventListener("keydown", ({ key }) => (key === "Escape" || key === "Tab") && hide());
  addEventListener("pointerdown", ({ target }) => card.contains(target) || shown?.contains(target) || hide());
})();
