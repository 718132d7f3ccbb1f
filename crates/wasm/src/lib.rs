//! The functions of the npm package. They convert and delegate; `package/index.js` has checked their arguments' types.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use stowplan_core::words::no_such_stage;
use stowplan_core::{Definition, Finding, Options, Policy};
use stowplan_import::{ImportOptions, NotChecked, Sources, changes_first};
use wasm_bindgen::prelude::*;

const DEFINITION_FILE: &str = "stowplan.yaml";

#[derive(Serialize)]
struct FixedFile<'f> {
    path: &'f str,
    text: &'f str,
    fixes: usize,
}

#[derive(Serialize)]
struct Checked {
    findings: Vec<Finding>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CheckedFiles<'c> {
    findings: &'c [Finding],
    not_checked: &'c [NotChecked],
    coverage: String,
}

/// What the designer shows of a dropped folder.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Review<'c> {
    findings: &'c [Finding],
    /// The line of each finding, or nothing where it may hold a secret.
    excerpts: Vec<&'c str>,
    not_checked: &'c [NotChecked],
    coverage: String,
    /// SVG.
    map: Option<String>,
    /// The map's arrows in words.
    arrows: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ImportChoices {
    root: Option<String>,
    variables: Vec<(String, String)>,
    workspace: Option<String>,
    environment: Option<String>,
    adopt: bool,
    managed_services: bool,
    accept_changes: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Imported {
    definition: String,
    findings: Vec<Finding>,
    summary: String,
    roots: Vec<Root>,
    environments: Vec<Environment>,
    manageable: Vec<String>,
    can_adopt: bool,
    has_workspaces: bool,
}

#[derive(Serialize)]
struct Environment {
    name: String,
    taken: bool,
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
    let (text, definition) = (definition, read(definition)?);
    if let Some(stage) = stage.as_deref().filter(|stage| !definition.stages().contains(stage)) {
        return Err(JsError::new(&no_such_stage(stage, &definition.stages())));
    }
    let options = read_options(target, stage, policy)?;
    to_js(&Checked { findings: stowplan_import::check_definition(DEFINITION_FILE, text, &options, &|_, _| true)? })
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

#[wasm_bindgen]
pub fn cost(definition: &str, stage: Option<String>) -> Result<JsValue, JsError> {
    to_js(&read(definition)?.cost(stage.as_deref()).map_err(|message| JsError::new(&message))?)
}

#[wasm_bindgen(js_name = importFiles)]
pub fn import_files(
    paths: Vec<String>,
    texts: Vec<String>,
    choices: JsValue,
    policy: Option<String>,
) -> Result<JsValue, JsError> {
    let choices: ImportChoices = serde_wasm_bindgen::from_value(choices)?;
    let mut options = ImportOptions::default();
    options.root = choices.root;
    options.variables = choices.variables;
    options.workspace = choices.workspace;
    options.environment = choices.environment;
    options.adopt = choices.adopt;
    options.managed_services = choices.managed_services;
    let mut imported = Sources::in_memory(paths.into_iter().zip(texts)).import_with(&options)?;
    if choices.accept_changes {
        imported.report.splice(..0, imported.definition.accept_import_changes());
    }
    to_js(&Imported {
        summary: imported.summary(),
        definition: imported.definition.to_yaml(),
        findings: changes_first(imported.definition.check_with(imported.report, &read_options(None, None, policy)?)),
        roots: imported.roots.into_iter().map(|(path, taken)| Root { path, taken }).collect(),
        environments: imported.environments.into_iter().map(|(name, taken)| Environment { name, taken }).collect(),
        manageable: imported.manageable,
        can_adopt: imported.can_adopt,
        has_workspaces: imported.has_workspaces,
    })
}

#[wasm_bindgen(js_name = checkFiles)]
pub fn check_files(
    paths: Vec<String>,
    texts: Vec<String>,
    target: Option<String>,
    stage: Option<String>,
    policy: Option<String>,
) -> Result<JsValue, JsError> {
    let options = read_options(target, stage, policy)?;
    let checked = Sources::in_memory(paths.into_iter().zip(texts)).check_with_fixes(&options, &|_, _| true)?;
    to_js(&CheckedFiles {
        findings: &checked.findings,
        not_checked: &checked.not_checked,
        coverage: checked.coverage(),
    })
}

#[wasm_bindgen(js_name = fixFiles)]
pub fn fix_files(
    paths: Vec<String>,
    texts: Vec<String>,
    target: Option<String>,
    stage: Option<String>,
    policy: Option<String>,
) -> Result<JsValue, JsError> {
    let fixed = Sources::in_memory(paths.into_iter().zip(texts)).fix(&read_options(target, stage, policy)?)?;
    let files = fixed.texts.iter().map(|(path, text)| FixedFile { path, text, fixes: fixed.counts[path] });
    to_js(&files.collect::<Vec<_>>())
}

/// For the designer alone. A definition needs no review, since the designer will show its findings itself.
#[wasm_bindgen(js_name = reviewFiles)]
pub fn review_files(
    paths: Vec<String>,
    texts: Vec<String>,
    root: Option<String>,
    policy: Option<String>,
) -> Result<JsValue, JsError> {
    let files = paths.iter().cloned().zip(texts.iter().cloned());
    let checked = Sources::in_memory(files).check(&read_options(None, None, policy)?)?;
    if !checked.definitions.is_empty() {
        return Ok(JsValue::UNDEFINED);
    }
    let excerpt = |finding: &Finding| {
        let text = &texts[paths.iter().position(|path| Some(path) == finding.file.as_ref())?];
        let line = text.lines().nth((finding.line? as usize).checked_sub(1)?)?;
        checked.can_quote(finding, line).then(|| line.trim())
    };
    let map = checked.map(root.as_deref());
    to_js(&Review {
        findings: &checked.findings,
        excerpts: checked.findings.iter().map(|finding| excerpt(finding).unwrap_or("")).collect(),
        not_checked: &checked.not_checked,
        coverage: checked.coverage(),
        map: map.as_ref().map(|map| map.draw().to_svg()),
        arrows: map.iter().flat_map(|map| map.sentences()).collect(),
    })
}

/// Lets the designer pass over what an import would not read, in a folder that may be huge.
#[wasm_bindgen(js_name = isWorthReading)]
pub fn is_worth_reading(name: &str, is_folder: bool) -> bool {
    if is_folder {
        !stowplan_import::is_skipped_folder(name)
    } else {
        stowplan_import::is_relevant(name) || stowplan_import::is_dockerfile(name)
    }
}

fn read(definition: &str) -> Result<Definition, JsError> {
    Ok(Definition::parse(DEFINITION_FILE, definition)?)
}

fn read_options(target: Option<String>, stage: Option<String>, policy: Option<String>) -> Result<Options, JsError> {
    let mut options = Options::default();
    options.target = target.as_deref().map(read_target).transpose()?;
    options.stage = stage;
    options.policy = read_policy(policy)?;
    Ok(options)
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
