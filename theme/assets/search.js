// The search box. Its index and its library are fetched when it is first opened.
(() => {
  const assets = new URL(".", document.currentScript.src);
  const dialog = Object.assign(document.createElement("dialog"), { id: "search", ariaLabel: "Search" });
  dialog.innerHTML = `<form><input type="search" aria-label="Search the book" placeholder="Search, or ask a question"
    autocomplete="off"><button type="button">Close</button></form><p role="status"></p><div></div>`;
  document.body.append(dialog);
  const [input, status, list] = ["input", "p", "div"].map((tag) => dialog.querySelector(tag));
  let loading;

  async function load() {
    const [terms, reply] = await Promise.all([
      import(new URL("search-terms.js", assets)),
      fetch(new URL("../search.json", assets)),
    ]);
    return { termOf: terms.termOf, search: terms.searcher(await reply.json()) };
  }

  function add(parent, tag, textContent = "") {
    return parent.appendChild(Object.assign(document.createElement(tag), { textContent }));
  }

  // The stretch of a passage that holds the most of the terms, with those marked.
  function addExcerpt(link, { text, terms }, termOf) {
    const pieces = text.split(/([\p{L}\p{N}]+)/u);
    const found = pieces.map((piece, i) => (i % 2 ? termOf(piece.toLowerCase()) : null)).map((term) => terms.has(term) && term);
    const variety = (at) => (found[at] ? new Set(found.slice(at, at + 36).filter(Boolean)).size : 0);
    const best = found.reduce((most, _, at) => (variety(at) > variety(most) ? at : most), 0);
    const start = Math.max(0, best - 12);
    link.append(start ? "… " : "");
    pieces.slice(start, start + 52).forEach((piece, i) => (found[start + i] ? add(link, "mark", piece) : link.append(piece)));
    link.append(start + 52 < pieces.length ? " …" : "");
  }

  async function answer() {
    let engine;
    try {
      engine = await (loading ??= load());
    } catch {
      status.textContent = "Search needs the site to be served, as by: python -m http.server -d _book";
      return;
    }
    const hits = engine.search(input.value).slice(0, 12);
    status.textContent = input.value.trim() && !hits.length ? "Nothing found." : "";
    list.replaceChildren();
    for (const hit of hits) {
      const link = Object.assign(add(list, "a"), { href: new URL(`../${hit.href}`, assets) });
      add(link, "b", hit.title);
      if (hit.title !== hit.chapter) add(link, "small", hit.chapter);
      addExcerpt(link, hit, engine.termOf);
    }
  }

  function open() {
    dialog.showModal();
    input.select();
    answer();
  }

  // The question is left in the history, so that Back returns to its results.
  function leaveFor(event) {
    if (!event.target.closest("a") || event.ctrlKey || event.metaKey) return;
    history.replaceState({ question: input.value }, "");
    dialog.close();
  }

  function comeBack() {
    if (!history.state?.question) return;
    input.value = history.state.question;
    history.replaceState(null, "");
    open();
  }

  input.addEventListener("input", answer);
  list.addEventListener("click", leaveFor);
  dialog.querySelector("button").addEventListener("click", () => dialog.close());
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  dialog.addEventListener("submit", async (event) => {
    event.preventDefault();
    await answer();
    list.firstChild?.click();
  });
  dialog.addEventListener("keydown", (event) => {
    const stops = [input, ...list.children];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(event.target) + step]?.focus();
    if (event.key === "Escape") dialog.close();
    if (step || event.key === "Escape") event.preventDefault();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || dialog.open) return;
    event.preventDefault();
    open();
  });
  addEventListener("pageshow", comeBack);
  addEventListener("popstate", comeBack);
  for (const place of document.querySelectorAll("#quarto-sidebar .sidebar-header, .quarto-secondary-nav > div")) {
    Object.assign(add(place, "button", "Search"), { type: "button", className: "search-button", onclick: open });
  }
})();
