//! The shared checks, and the smallest app in each language.

use stowplan_core::document::{self, Node};
use stowplan_core::{Definition, Finding, Options, Target};
use stowplan_import::{ImportOptions, Imported, Sources};

/// Pairs of path and text.
pub type Files<'f> = &'f [(&'f str, &'f str)];

pub fn sources(files: Files) -> Sources {
    Sources::in_memory(files.iter().map(|(path, text)| (path.to_string(), text.to_string())))
}

#[track_caller]
pub fn import(files: Files) -> Imported {
    sources(files).import(None).unwrap()
}

#[track_caller]
pub fn import_with(files: Files, choose: impl FnOnce(&mut ImportOptions)) -> Imported {
    let mut options = ImportOptions::default();
    choose(&mut options);
    sources(files).import_with(&options).unwrap()
}

#[track_caller]
pub fn check(files: Files) -> Vec<Finding> {
    sources(files).check(&Options::default()).unwrap().findings
}

/// Asserts that the files and their definition have no error, and that the definition holds `expected`.
///
/// A map may have more keys than are expected, and a null stands for a key that must be absent.
#[track_caller]
pub fn imports_as(files: Files, expected: &str) -> Imported {
    is_sound(import(files), files, expected)
}

/// The same, for files that a definition cannot say exactly. Its changes are accepted, and join the report.
#[track_caller]
pub fn changes_into(files: Files, expected: &str) -> Imported {
    let mut imported = import(files);
    let changes = imported.definition.accept_import_changes();
    assert!(!changes.is_empty(), "nothing would change");
    imported.report.extend(changes);
    is_sound(imported, files, expected)
}

#[track_caller]
fn is_sound(imported: Imported, files: Files, expected: &str) -> Imported {
    let yaml = imported.definition.to_yaml();
    let definition = Definition::parse("stowplan.yaml", &yaml).unwrap();
    let findings = [check(files), definition.render(Target::Bicep, None).findings].concat();
    let errors: Vec<_> = findings.iter().filter(|it| it.is_error()).map(line_of).collect();
    assert!(errors.is_empty(), "{errors:#?} in\n{yaml}");
    has(&definition, expected);
    imported
}

#[track_caller]
pub fn has(definition: &Definition, expected: &str) {
    let (expected, yaml) = (document::read("expected", expected).unwrap(), definition.to_yaml());
    assert!(holds(&definition.document, &expected), "expected\n{}\nin\n{yaml}", document::write(&expected));
}

/// Asserts that the definition is refused for a change whose message has all these parts.
#[track_caller]
pub fn would_change(files: Files, parts: &[&str]) -> Imported {
    let imported = import(files);
    let rendered = imported.definition.render(Target::Bicep, None);
    reports(&rendered.findings, &[&["error[import-changes-deployment]"], parts].concat());
    assert!(rendered.files.is_empty());
    imported
}

fn holds(actual: &Node, expected: &Node) -> bool {
    let absent = Node::default();
    if expected.is_map() {
        actual.is_map() && expected.entries().iter().all(|(key, it)| holds(actual.get(key).unwrap_or(&absent), it))
    } else if expected.is_list() {
        actual.items().len() == expected.items().len()
            && actual.items().iter().zip(expected.items()).all(|(actual, expected)| holds(actual, expected))
    } else {
        actual.scalar() == expected.scalar() && actual.is_null() == expected.is_null()
    }
}

/// Asserts what the app `api` has for its variable `X`.
#[track_caller]
pub fn x_is(files: Files, expected: &str) -> Imported {
    let value = document::quote_json(expected);
    imports_as(
        files,
        &format!("apps: {{ api: {{ template: {{ containers: [{{ env: [{{ name: X, value: {value} }}] }}] }} }} }}"),
    )
}

pub fn line_of(finding: &Finding) -> String {
    let (file, line) = (finding.file.as_deref().unwrap_or_default(), finding.line.unwrap_or_default());
    format!("{file}:{line}: {}[{}] {}", finding.severity.name(), finding.rule, finding.message)
}

/// Asserts that one finding has all these parts in its `file:line: severity[rule] message`.
#[track_caller]
pub fn reports(findings: &[Finding], parts: &[&str]) {
    let lines: Vec<_> = findings.iter().map(line_of).collect();
    assert!(lines.iter().any(|line| parts.iter().all(|part| line.contains(part))), "no {parts:?} in {lines:#?}");
}

#[track_caller]
pub fn never_reports(findings: &[Finding], part: &str) {
    let lines: Vec<_> = findings.iter().map(line_of).collect();
    assert!(lines.iter().all(|line| !line.contains(part)), "{part} in {lines:#?}");
}

/// Asserts that an import and a check both stop with an error that has all these parts.
#[track_caller]
pub fn refuses(files: Files, parts: &[&str]) {
    let sources = sources(files);
    for error in [sources.import(None).err(), sources.check(&Options::default()).err()] {
        let error = error.expect("the files should be refused").to_string();
        assert!(parts.iter().all(|part| error.contains(part)), "no {parts:?} in: {error}");
    }
}

pub const ENVIRONMENT_ID: &str = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg/providers/Microsoft.App/managedEnvironments/cae";

/// An azurerm app with more in its container, and more in the resource itself.
pub fn terraform_app(label: &str, name: &str, container: &str, more: &str) -> String {
    format!(
        r#"resource "azurerm_container_app" "{label}" {{
  name = {name}
  resource_group_name = "rg"
  container_app_environment_id = "{ENVIRONMENT_ID}"
  revision_mode = "Single"
  template {{
    container {{
      name = "main"
      image = "nginx:1.29"
      cpu = 0.25
      memory = "0.5Gi"
      {container}
    }}
  }}
  {more}
}}
"#
    )
}

/// The app `api`, whose variable `X` has this value.
pub fn terraform_x(before: &str, value: &str) -> String {
    format!("{before}\n{}", terraform_app("api", "\"api\"", &format!("env {{\nname = \"X\"\nvalue = {value}\n}}"), ""))
}

/// The body of a Bicep app with more in its container and in its configuration.
pub fn bicep_body(name: &str, container: &str, configuration: &str) -> String {
    format!(
        "{{
  name: {name}
  properties: {{
    environmentId: '{ENVIRONMENT_ID}'
    configuration: {{ {configuration} }}
    template: {{ containers: [{{ name: 'main', image: 'nginx:1.29', {container} }}] }}
  }}
}}"
    )
}

pub fn bicep_app(label: &str, name: &str, container: &str, configuration: &str) -> String {
    format!(
        "resource {label} 'Microsoft.App/containerApps@2025-01-01' = {}\n",
        bicep_body(name, container, configuration)
    )
}

pub fn bicep_x(before: &str, value: &str) -> String {
    format!("{before}\n{}", bicep_app("api", "'api'", &format!("env: [{{ name: 'X', value: {value} }}]"), ""))
}

/// An ARM app. `container` and `more` are members, each with a comma after it.
pub fn arm_app(name: &str, container: &str, more: &str) -> String {
    format!(
        r#"{{ "type": "Microsoft.App/containerApps", "apiVersion": "2025-01-01", "name": "{name}", {more}
  "properties": {{
    "environmentId": "{ENVIRONMENT_ID}",
    "template": {{ "containers": [{{ {container} "name": "main", "image": "nginx:1.29" }}] }} }} }}"#
    )
}

pub fn arm_template(sections: &str, resources: &str) -> String {
    format!(r#"{{ "contentVersion": "1.0.0.0", {sections} "resources": [{resources}] }}"#)
}

pub fn arm_x(sections: &str, value: &str) -> String {
    arm_template(sections, &arm_app("api", &format!(r#""env": [{{ "name": "X", "value": "{value}" }}],"#), ""))
}

/// An az document of the app `api` with this container, which is written in flow style or as one line.
pub fn az_app(container: &str, configuration: &str) -> String {
    format!(
        "name: api\nproperties:\n  environmentId: {ENVIRONMENT_ID}\n  configuration: {{ {configuration} }}\n  \
         template:\n    containers:\n      - name: main\n        {container}\n"
    )
}
