// The designer joins the page only once it has the policy.
const designer = document.createElement("stowplan-designer");
designer.policy = await (await fetch("policy.yaml")).text();
designer.targets = ["terraform", "bicep"];
designer.exportLabel = "Open pull request";
designer.addEventListener("stowplan-export", ({ detail }) => {
  // A real portal would send `detail.files` and `detail.definition` to its own backend.
  document.querySelector("output")?.replaceChildren(`Received ${detail.files.map(({ path }) => path).join(", ")}`);
});
document.querySelector("main")?.append(designer);

export {};
