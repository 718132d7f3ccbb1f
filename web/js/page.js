// The standalone page: the element, with what an embedded one leaves to its host.
import { load, loadFirstScreenFirst } from "./code.js";
import { StowplanDesigner } from "./element.js";
import { definitionIn } from "./link.js";

/** On a usual connection the rest of the code comes sooner than this, and sooner than the first edit. */
const PATIENCE_MILLISECONDS = 1000;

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
const firstScreen = new Promise((resolve) => {
  designer.addEventListener("stowplan-change", resolve, { once: true });
  designer.addEventListener("stowplan-error", resolve, { once: true });
});

// A link or a saved project is likely to need more code than the starter template does.
const isFirstVisit = !location.hash && !hasSavedProject();
const loaded = isFirstVisit ? loadFirstScreenFirst(firstScreen) : load();
document.querySelector("main")?.append(designer);

/** An edit would freeze the page until the rest of the code has come, so the page takes none while that is late. */
async function waitForRest() {
  const notice = document.querySelector(".waiting");
  const timer = setTimeout(() => {
    designer.inert = true;
    notice?.removeAttribute("hidden");
  }, PATIENCE_MILLISECONDS);
  // If it fails, the designer says why.
  await Promise.allSettled([loaded]);
  clearTimeout(timer);
  notice?.remove();
  designer.inert = false;
}

function takeFocus() {
  // The shortcuts need the focus, but on a slow machine the user may be in a field by now.
  if (document.activeElement !== designer) designer.focus();
}

async function start() {
  await firstScreen;
  document.querySelector(".loading")?.remove();
  takeFocus();
  await waitForRest();
  takeFocus();
}

async function openLink() {
  try {
    // If the code fails to load, the link stays in the address, for the reload.
    await loaded;
    const definition = await definitionIn(location.hash);
    if (definition === undefined) return;
    await designer.open(definition);
    // A reload would open it once more.
    history.replaceState(null, "", location.pathname + location.search);
  } catch (error) {
    await designer.warn(/** @type {Error} */ (error).message);
  }
}

start();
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
  // It downloads every file of the site, which would slow down those that the user waits for.
  await loaded;
  await workers.register("service-worker.js");
} catch {}
