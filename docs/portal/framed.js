// Where the designer is hosted. It may be another origin.
const site = new URL("stowplan/", location.href);

const policy = await (await fetch("policy.yaml")).text();
const frame = document.createElement("iframe");
frame.title = "Container app designer";
frame.allow = "clipboard-write";
frame.src = new URL(`frame.html?parent=${encodeURIComponent(location.origin)}`, site).href;

addEventListener("message", ({ origin, source, data }) => {
  if (origin !== site.origin || source !== frame.contentWindow) return;
  if (data.type === "ready") {
    const settings = { policy, targets: ["terraform", "bicep"], exportLabel: "Open pull request" };
    frame.contentWindow?.postMessage({ stowplan: 1, type: "configure", ...settings }, site.origin);
  } else if (data.type === "export") {
    /** @type {{ path: string, text: string }[]} */
    const files = data.files;
    document.querySelector("output")?.replaceChildren(`Received ${files.map(({ path }) => path).join(", ")}`);
  }
});
document.querySelector("main")?.append(frame);

export {};
