//! What the host hears of a keystroke in a large project.

use stowplan_core::{Finding, Options};
use wasm_bindgen::prelude::*;

use crate::analysis::findings_of;
use crate::state::State;
use crate::version::Version;

/// A version that is written out and checked only if the host asks. So the host never gets a stale result, and one
/// that does not listen slows nothing.
#[wasm_bindgen]
pub struct Draft {
    version: Version,
    options: Options,
}

impl Draft {
    pub fn of(state: &State) -> Self {
        Self { version: state.now().clone(), options: state.options() }
    }
}

#[wasm_bindgen]
impl Draft {
    pub fn definition(&self) -> String {
        self.version.to_saved().yaml
    }

    pub fn findings(&self) -> JsValue {
        for_host(findings_of(&self.version, &self.options))
    }
}

pub fn for_host(mut findings: Vec<Finding>) -> JsValue {
    // Lines are those of the text as it was opened, which edits have moved.
    findings.iter_mut().for_each(|finding| finding.locate(None));
    serde_wasm_bindgen::to_value(&findings).unwrap_or_default()
}
