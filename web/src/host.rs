//! What the custom element gives the designer, and does for it.

use std::rc::Rc;

use js_sys::Promise;
use stowplan_core::{Policy, Target};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Host;

    #[wasm_bindgen(method)]
    fn setting(this: &Host, name: &str) -> Option<String>;

    #[wasm_bindgen(method)]
    pub fn changed(this: &Host, definition: &str, findings: JsValue, target: &str);

    /// Like `changed`, with a `Draft` that gives the definition and the findings when it is asked.
    #[wasm_bindgen(method)]
    pub fn typed(this: &Host, draft: JsValue, target: &str);

    /// Whether the host leaves the download to the designer.
    #[wasm_bindgen(method)]
    pub fn exported(this: &Host, files: JsValue, target: &str) -> bool;

    #[wasm_bindgen(method)]
    pub fn failed(this: &Host, message: &str);

    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, bytes: &[u8]);

    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str) -> Promise;

    #[wasm_bindgen(method, js_name = linkTo)]
    pub fn link_to(this: &Host, definition: &str) -> Promise;

    /// Reads pasted text, picked files or a drop.
    #[wasm_bindgen(method, js_name = readFiles)]
    pub fn read_files(this: &Host, source: &JsValue) -> Promise;

    /// Gives an [`Imported`].
    #[wasm_bindgen(method, js_name = importFiles)]
    pub fn import_files(this: &Host, files: &Promise, choices: JsValue) -> Promise;

    pub type Imported;

    #[wasm_bindgen(method, getter)]
    pub fn definition(this: &Imported) -> String;

    #[wasm_bindgen(method, getter)]
    pub fn summary(this: &Imported) -> String;

    #[wasm_bindgen(method, getter)]
    pub fn findings(this: &Imported) -> Vec<Entry>;

    #[wasm_bindgen(method, getter)]
    pub fn roots(this: &Imported) -> Vec<Entry>;

    #[wasm_bindgen(method, getter)]
    pub fn environments(this: &Imported) -> Vec<Entry>;

    #[wasm_bindgen(method, getter)]
    pub fn manageable(this: &Imported) -> Vec<String>;

    #[wasm_bindgen(method, getter, js_name = canAdopt)]
    pub fn can_adopt(this: &Imported) -> bool;

    #[wasm_bindgen(method, getter, js_name = hasWorkspaces)]
    pub fn has_workspaces(this: &Imported) -> bool;

    /// What a check of the files themselves finds.
    #[wasm_bindgen(method, getter)]
    pub fn review(this: &Imported) -> Option<Review>;

    pub type Review;

    #[wasm_bindgen(method, getter)]
    pub fn findings(this: &Review) -> Vec<Entry>;

    /// The line of each finding, or nothing.
    #[wasm_bindgen(method, getter)]
    pub fn excerpts(this: &Review) -> Vec<String>;

    #[wasm_bindgen(method, getter, js_name = notChecked)]
    pub fn not_checked(this: &Review) -> Vec<Entry>;

    #[wasm_bindgen(method, getter)]
    pub fn coverage(this: &Review) -> String;

    /// SVG, in which all text is escaped.
    #[wasm_bindgen(method, getter)]
    pub fn map(this: &Review) -> Option<String>;

    #[wasm_bindgen(method, getter)]
    pub fn arrows(this: &Review) -> Vec<String>;

    /// A finding, a root, an environment, or something that was not checked.
    pub type Entry;

    #[wasm_bindgen(method, indexing_getter)]
    pub fn text(this: &Entry, key: &str) -> Option<String>;

    #[wasm_bindgen(method, getter)]
    pub fn line(this: &Entry) -> Option<u32>;
}

/// The message of a rejected promise.
pub fn message_of(error: JsValue) -> String {
    error.unchecked_into::<js_sys::Error>().message().into()
}

#[derive(Default)]
pub struct Settings {
    pub policy: Option<Rc<Policy>>,
    pub targets: Vec<Target>,
    pub theme: Option<String>,
    pub storage_key: Option<String>,
    pub export_label: Option<String>,
    pub is_read_only: bool,
    pub can_share: bool,
    /// Why the settings cannot be used. The designer then shows nothing else, so that no policy is ever ignored.
    pub fault: Option<String>,
}

impl Host {
    pub fn definition(&self) -> Option<String> {
        self.setting("definition")
    }

    pub fn settings(&self) -> Settings {
        let policy = self.setting("policy").map(|text| Policy::parse("policy", &text).map(Rc::new)).transpose();
        let targets: Result<Vec<Target>, _> =
            self.setting("targets").unwrap_or_default().split_whitespace().map(str::parse).collect();
        Settings {
            fault: policy.as_ref().err().map(ToString::to_string).or(targets.clone().err()),
            policy: policy.unwrap_or_default(),
            targets: targets.ok().filter(|targets| !targets.is_empty()).unwrap_or_else(|| Target::ALL.to_vec()),
            theme: self.setting("theme"),
            storage_key: self.setting("storageKey"),
            export_label: self.setting("exportLabel"),
            is_read_only: self.setting("readOnly").is_some(),
            can_share: self.setting("shareBase").is_some(),
        }
    }
}
