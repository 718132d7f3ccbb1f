// The standalone page: the element, with what an embedded one leaves to its host.
import { StowplanDesigner } from "./element.js";
import { definitionIn } from "./link.js";

const designer = new StowplanDesigner();
designer.setAttribute("storage-key", "stowplan");
designer.setAttribute("share-base", location.href);
// The shortcuts need the focus, but on a slow machine the user may be in a field by now.
designer.addEventListener("stowplan-change", () => document.activeElement === designer || designer.focus(), {
  once: true,
});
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
  const workers = navigator.serviceWorker;
  if (workers.controller) {
    workers.addEventListener("controllerchange", () =>
      designer.warn("A new release of Stowplan is ready. Reload to use it."),
    );
  }
  await workers.register("service-worker.js");
} catch {}
