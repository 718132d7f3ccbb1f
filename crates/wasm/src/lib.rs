//! The functions of the npm package. They convert and delegate; `package/index.js` has checked their arguments' types.

use std::rc::Rc;

use serde::Serialize;
use stowplan_core::words::one_of;
use stowplan_core::{Definition, Finding, Options, Policy};
use stowplan_import::Sources;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Checked {
    findings: Vec<Finding>,
}

#[derive(Serialize)]
struct Imported {
    definition: String,
    findings: Vec<Finding>,
    summary: String,
    roots: Vec<Root>,
}

#[derive(Serialize)]
struct Root {
    path: String,
    taken: bool,
}

#[wasm_bindgen]
pub fn check(
    definition: &str,
    target: Option<String>,
    stage: Option<String>,
    policy: Option<String>,
) -> Result<JsValue, JsError> {
    let definition = read(definition)?;
    if let Some(stage) = stage.as_deref().filter(|stage| !definition.stages().contains(stage)) {
        let known = match &definition.stages()[..] {
            [] => "There are no stages.".to_owned(),
            stages => format!("Choose {}.", one_of(stages)),
        };
        return Err(JsError::new(&format!("There is no stage `{stage}`. {known}")));
    }
    let mut options = Options::default();
    options.target = target.as_deref().map(read_target).transpose()?;
    options.stage = stage;
    options.policy = read_policy(policy)?;
    to_js(&Checked { findings: definition.check(&options) })
}

#[wasm_bindgen]
pub fn render(definition: &str, target: &str, policy: Option<String>) -> Result<JsValue, JsError> {
    to_js(&read(definition)?.render(read_target(target)?, read_policy(policy)?))
}

#[wasm_bindgen]
pub fn diff(old: &str, new: &str, target: &str, stage: Option<String>) -> Result<JsValue, JsError> {
    let (old, new) = (Definition::parse("the old definition", old)?, Definition::parse("the new definition", new)?);
    to_js(&old.diff(&new, read_target(target)?, stage.as_deref()).map_err(|message| JsError::new(&message))?)
}

#[wasm_bindgen(js_name = importFiles)]
pub fn import_files(
    paths: Vec<String>,
    texts: Vec<String>,
    root: Option<String>,
    policy: Option<String>,
) -> Result<JsValue, JsError> {
    let mut options = Options::default();
    options.policy = read_policy(policy)?;
    let imported = Sources::in_memory(paths.into_iter().zip(texts)).import(root.as_deref())?;
    to_js(&Imported {
        summary: imported.summary(),
        definition: imported.definition.to_yaml(),
        findings: imported.definition.check_with(imported.report, &options),
        roots: imported.roots.into_iter().map(|(path, taken)| Root { path, taken }).collect(),
    })
}

/// Lets the designer pass over what an import would not read, in a folder that may be huge.
#[wasm_bindgen(js_name = isWorthReading)]
pub fn is_worth_reading(name: &str, is_folder: bool) -> bool {
    if is_folder { !stowplan_import::is_skipped_folder(name) } else { stowplan_import::is_relevant(name) }
}

fn read(definition: &str) -> Result<Definition, JsError> {
    Ok(Definition::parse("stowplan.yaml", definition)?)
}

fn read_target(name: &str) -> Result<stowplan_core::Target, JsError> {
    name.parse().map_err(|message: String| JsError::new(&message))
}

fn read_policy(text: Option<String>) -> Result<Option<Rc<Policy>>, JsError> {
    Ok(text.map(|text| Policy::parse("policy", &text)).transpose()?.map(Rc::new))
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}
