// Nothing may be out of sight unannounced, on a narrow screen or on paper.

const overflowWatcher = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const box = target.closest(".scroll");
    const overflows = box.scrollWidth > box.clientWidth + 1;
    box.tabIndex = overflows ? 0 : -1;
    // Not at once, since a change of size inside this callback is reported as an error.
    requestAnimationFrame(() => { box.previousElementSibling.hidden = !overflows; });
  }
});
for (const box of document.querySelectorAll(".scroll")) {
  box.before(Object.assign(element("p", "note sideways", "Scroll sideways for more columns →"), { hidden: true }));
  overflowWatcher.observe(box);
  overflowWatcher.observe(box.firstElementChild);
}

addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("#more details:not([open])");
  for (const details of closed) details.open = true;
  showMore(waiting.length);
  addEventListener("afterprint", () => closed.forEach((details) => { details.open = false; }), { once: true });
});
