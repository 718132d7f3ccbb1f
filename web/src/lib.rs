//! The designer. `js/element.js` wraps it as `<stowplan-designer>`.
//!
//! Every event becomes an [`action::Action`]. The state takes it, core checks and renders the result, and plain
//! functions draw that. What Azure allows is core's to say.

mod action;
mod analysis;
mod app;
mod dialogs;
mod dom;
mod findings;
mod form;
mod history;
mod host;
mod importing;
mod kept;
mod pages;
mod panes;
mod pictures;
mod state;
mod storage;
mod text_span;
mod ui;
mod version;
mod web_storage;
mod widgets;

use action::{Action, Command};
use host::Host;
use wasm_bindgen::prelude::*;

/// It is quicker and smaller than the default, and a keystroke is mostly small allocations.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub struct Designer(yew::AppHandle<app::App>);

#[wasm_bindgen]
impl Designer {
    #[wasm_bindgen(constructor)]
    pub fn new(root: web_sys::Element, host: Host) -> Self {
        Self(yew::Renderer::with_root_and_props(root.clone(), app::Props { root, host }).render())
    }

    /// Reads the host's settings again.
    pub fn configure(&self) {
        self.0.send_message(Command::Configure);
    }

    /// Opens a definition as a project of its own.
    pub fn open(&self, text: String) {
        self.0.send_message(Command::OpenText(text));
    }

    pub fn warn(&self, message: String) {
        self.0.send_message(Action::Warn(message));
    }

    pub fn destroy(self) {
        self.0.destroy();
    }
}

/// Has `report` called if the module ever panics, after which it cannot be used.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(report: js_sys::Function) {
    thread_local!(static REPORT: std::cell::OnceCell<js_sys::Function> = const { std::cell::OnceCell::new() });
    REPORT.with(|cell| cell.set(report)).ok();
    yew::set_custom_panic_hook(Box::new(|panic| {
        // The panic's own message might quote a secret.
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        REPORT.with(|cell| cell.get().map(|report| report.call1(&JsValue::NULL, &place.into())));
    }));
}
