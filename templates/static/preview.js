// Added to each page by `reportgen serve`: shows input problems, and reloads when the page changes.
(async ({ news, page, version, problems }) => {
  if (problems) {
    const panel = Object.assign(document.createElement("pre"), { textContent: problems, role: "alert" });
    panel.style.cssText = `position: fixed; z-index: 9; inset: auto 0 0; max-height: 50vh; margin: 0; padding: 1em;
      overflow: auto; border-top: 4px solid #a4243b; background: #fff4f5; color: #1d2430; font: 15px/1.4 monospace`;
    document.body.append(panel);
  }
  const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
  for (;;) {
    // A browser allows few connections to one server, so tabs in the background do not hold one.
    while (document.hidden) await pause(200);
    const changed = await fetch(`${news}?${new URLSearchParams({ page, version })}`).then(
      (answer) => answer.json(),
      () => pause(2000),
    );
    if (changed) return location.reload();
  }
})(document.currentScript.dataset);
