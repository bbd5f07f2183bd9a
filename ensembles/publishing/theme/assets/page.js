// Small courtesies: unfold what a link points into, fetch figures for print, and let the keyboard scroll what overflows.
(() => {
  function unfoldTarget() {
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    const fold = target?.closest("details");
    if (!fold) return;
    fold.open = true;
    target.scrollIntoView({ block: target === fold ? "start" : "center" });
  }
  addEventListener("hashchange", unfoldTarget);
  addEventListener("load", unfoldTarget);

  addEventListener("beforeprint", () => {
    document.querySelectorAll(".light-content img").forEach((image) => (image.loading = "eager"));
  });

  function markOverflow(box) {
    const hidden = box.scrollWidth - box.clientWidth;
    box.classList.toggle("overflows", hidden > 4);
    if (hidden > 0) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
  const boxes = document.querySelectorAll("main :is(.scrolls, .tex.display, pre)");
  const sizes = new ResizeObserver((changes) => changes.forEach(({ target }) => markOverflow(target)));
  boxes.forEach((box) => sizes.observe(box));
  const markAll = () => boxes.forEach(markOverflow);
  document.fonts.addEventListener("loadingdone", markAll);
  document.addEventListener("toggle", markAll, { capture: true });
})();
