//! The starter templates.

use std::rc::Rc;

use crate::document::{self, Node, Path};
use crate::inputs::Scope;
use crate::policy::Starter;
use crate::rules::sources::POLICY;
use crate::{Definition, Options, Policy};

/// The name and text of each file in `examples`.
const EXAMPLES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));
const EMPTY: &str =
    "# Empty project\n# Add apps and jobs one by one.\nstowplan: 1\nname: project\nlocation: westeurope\n";

pub struct StarterTemplate {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub definition: &'static str,
}

/// The usual first choice comes first.
pub fn templates() -> Vec<StarterTemplate> {
    EXAMPLES.iter().chain(&[("empty", EMPTY)]).filter_map(|(name, text)| template(name, text)).collect()
}

/// An example's first two comments are its title and description.
fn template(name: &'static str, text: &'static str) -> Option<StarterTemplate> {
    let mut parts = text.splitn(3, '\n');
    let mut comment = || Some(parts.next()?.trim_start_matches('#').trim());
    Some(StarterTemplate { name, title: comment()?, description: comment()?, definition: parts.next()? })
}

/// The policy's own templates, then the examples that it allows, with its presets. The empty one is always there.
pub fn starters(policy: Option<&Rc<Policy>>) -> Vec<Starter> {
    let mut starters: Vec<_> = policy.iter().flat_map(|policy| policy.templates.iter().cloned()).collect();
    for template in templates() {
        let Some(starter) = starter(&template, policy.map(Rc::as_ref)) else { continue };
        if template.name == "empty" || !policy.is_some_and(|policy| holds_forbidden_value(&starter.document, policy)) {
            starters.push(starter);
        }
    }
    starters
}

/// A value that the policy only demands is for the user to give, and does not count.
fn holds_forbidden_value(document: &Node, policy: &Rc<Policy>) -> bool {
    let options = Options { policy: Some(policy.clone()), ..Options::default() };
    let findings = Definition { document: document.clone() }.check(&options);
    let has_value = |path| document.at(path).is_some_and(|node| node.scalar().is_some());
    findings.iter().any(|it| it.rule == POLICY.name && it.is_error() && has_value(&it.path))
}

fn starter(template: &StarterTemplate, policy: Option<&Policy>) -> Option<Starter> {
    let mut document = document::read("stowplan.yaml", template.definition).ok()?;
    apply_presets(&mut document, &Path::root(), policy);
    Some(Starter { title: template.title.to_owned(), description: template.description.to_owned(), document })
}

pub(super) fn apply_presets(document: &mut Node, added: &Path, policy: Option<&Policy>) {
    if let Some(policy) = policy {
        let edits = policy.presets(&Scope::unresolved(document).project(), added);
        document.apply(&edits);
    }
}
