// The standalone page: the element, with what an embedded one leaves to its host.
import { load, loadFirstScreenFirst } from "./code.js";
import { StowplanDesigner } from "./element.js";
import { definitionIn } from "./link.js";

// A link or a saved project is likely to need more code than the starter template does.
const isFirstVisit = !location.hash && !hasSavedProject();
const loaded = isFirstVisit ? loadFirstScreenFirst() : load();

function hasSavedProject() {
  try {
    return Object.keys(localStorage).some((key) => key.startsWith("stowplan:"));
  } catch {
    // The browser denies storage.
    return false;
  }
}

const designer = new StowplanDesigner();
designer.setAttribute("storage-key", "stowplan");
designer.setAttribute("share-base", location.href);
// The shortcuts need the focus, but on a slow machine the user may be in a field by now.
designer.addEventListener("stowplan-change", () => document.activeElement === designer || designer.focus(), {
  once: true,
});
for (const type of ["stowplan-change", "stowplan-error"]) {
  designer.addEventListener(type, () => document.querySelector(".loading")?.remove(), { once: true });
}
document.querySelector("main")?.append(designer);

async function openLink() {
  try {
    const definition = await definitionIn(location.hash);
    if (definition === undefined) return;
    await designer.open(definition);
    // A reload would open it once more.
    history.replaceState(null, "", location.pathname + location.search);
  } catch (error) {
    await designer.warn(/** @type {Error} */ (error).message);
  }
}

addEventListener("hashchange", openLink);
openLink();

// Without a service worker, as in a private window, the page just needs the network.
try {
  // It downloads every file of the site, which would slow down those that the user waits for.
  await loaded;
  const workers = navigator.serviceWorker;
  if (workers.controller) {
    workers.addEventListener("controllerchange", () =>
      designer.warn("A new release of Stowplan is ready. Reload to use it."),
    );
  }
  await workers.register("service-worker.js");
} catch {}
