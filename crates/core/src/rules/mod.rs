//! The rules, in a folder for each area and a module for each topic. `run` and `visit` call them.
//!
//! A rule stays quiet about whatever it cannot know, and about values that a type or range finding already covers.
//! An error needs a documented refusal; a mere report of one makes a warning.

macro_rules! docs {
    ($page:literal) => {
        concat!("https://learn.microsoft.com/azure/container-apps/", $page)
    };
}

/// A public report about Azure Container Apps.
macro_rules! report {
    ($number:literal) => {
        concat!("https://github.com/microsoft/azure-container-apps/issues/", $number)
    };
}

mod access;
mod deployment;
mod format;
mod networking;
mod platform;
mod run;
pub mod sources;
mod visit;
pub mod wiring;
mod workloads;

pub use deployment::adoption::IMPORT_CHANGES;
pub use deployment::outputs::AZD_VARIABLES;
pub(crate) use format::keys::UNKNOWN_KEY;
pub(crate) use networking::calls::called_apps;
pub use run::unknown_keys;
pub(crate) use run::{is_switched_off, run, run_on_workload, type_errors};
pub(crate) use workloads::dapr::app_id;

use crate::finding::{Finding, Severity};
use crate::plan::Plan;
use crate::reference::Part;
use crate::resources::ResourceKind;
use crate::schema::{App, At, BaseContainer, EnvVar, Job, Place, Project, Text, Workload};
use crate::{Options, Target};

const API: &str = "https://learn.microsoft.com/azure/templates/microsoft.app/containerapps";
const AZURERM: &str =
    "https://github.com/hashicorp/terraform-provider-azurerm/tree/v4.74.0/internal/services/containerapps";
const NAME_RULES: &str = "https://learn.microsoft.com/azure/azure-resource-manager/management/resource-name-rules";
const NETWORKING: &str = "docs/networking.md";
const SERVICES: &str = "docs/services.md";
/// For rules about Stowplan's own format.
const MANUAL: &str = "docs/definition.md";

#[derive(Debug)]
pub struct Rule {
    /// Stable: definitions and policies refer to it.
    pub name: &'static str,
    /// What is checked, and why it hurts.
    pub why: &'static str,
    /// Where that is documented.
    pub source: &'static str,
    pub(crate) level: Level,
    check: Check,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    /// The definition cannot be understood, so the rule cannot be switched off.
    TypeError,
    Error,
    /// Only azurerm is known to refuse it: an error there, and a warning for other targets.
    StricterInAzurerm,
    /// An error for azurerm, and nothing for other targets.
    AzurermOnly,
    Warning,
    Note,
}

/// What a rule is called with.
#[derive(Debug)]
enum Check {
    Project(fn(&At<Project>, &mut Report)),
    /// Every place that holds a value.
    Field(fn(&Place, &mut Report)),
    Workload(fn(&At<Workload>, &mut Report)),
    App(fn(&At<App>, &mut Report)),
    Job(fn(&At<Job>, &mut Report)),
    /// Main and init containers.
    Container(fn(&At<Workload>, &At<BaseContainer>, &mut Report)),
    /// Every variable that a workload's containers see, shared ones included.
    Variable(fn(&At<Workload>, &At<EnvVar>, &mut Report)),
    /// What is lowered for a template or an azd project. It is the same in every stage.
    Plan(fn(&At<Project>, &Plan, &mut Report)),
    /// All that one stage deploys.
    Wiring(wiring::WiringCheck),
    /// An importer or a policy reports it, or a check that only users' own files get.
    Elsewhere,
}

const TOPICS: &[&[Rule]] = &[
    format::structure::RULES,
    format::keys::RULES,
    format::references::RULES,
    format::limits::RULES,
    format::switches::RULES,
    deployment::outputs::RULES,
    deployment::adoption::RULES,
    deployment::addresses::RULES,
    format::naming::RULES,
    format::stages::RULES,
    workloads::containers::RULES,
    workloads::sizes::RULES,
    workloads::env::RULES,
    workloads::listening::RULES,
    networking::calls::RULES,
    access::secrets::RULES,
    access::vaults::RULES,
    access::identities::RULES,
    access::registries::RULES,
    workloads::probes::RULES,
    networking::ingress::RULES,
    networking::ports::RULES,
    networking::domains::RULES,
    networking::traffic::RULES,
    workloads::scale::RULES,
    workloads::scalers::RULES,
    workloads::scaler_metadata::RULES,
    workloads::volumes::RULES,
    workloads::dapr::RULES,
    workloads::jobs::RULES,
    platform::environment::RULES,
    networking::network::RULES,
    platform::services::RULES,
    platform::uses::RULES,
    access::service_access::RULES,
    networking::private::RULES,
    access::sign_in::RULES,
    networking::routes::RULES,
    access::governance::RULES,
    deployment::delivery::RULES,
    deployment::pipeline::RULES,
    deployment::targets::RULES,
    deployment::providers::RULES,
    deployment::templates::RULES,
    sources::REFUSALS,
    sources::WITHOUT_EFFECT,
    sources::RULES,
];

impl Rule {
    pub fn all() -> impl Iterator<Item = &'static Rule> {
        TOPICS.iter().chain(wiring::TOPICS).copied().flatten()
    }

    pub fn named(name: &str) -> Option<&'static Rule> {
        Self::all().find(|rule| rule.name == name)
    }

    pub fn can_be_switched_off(&self) -> bool {
        self.level != Level::TypeError
    }

    /// Whether a definition alone can give it. The others need a policy, an import or a user's own files.
    #[doc(hidden)]
    pub fn judges_definitions(&self) -> bool {
        !matches!(self.check, Check::Elsewhere)
    }

    /// Whether it is called with a workload or a part of one, so that it can check one and leave the others alone.
    #[doc(hidden)]
    pub fn judges_one_workload(&self) -> bool {
        !matches!(self.check, Check::Project(_) | Check::Plan(_) | Check::Wiring(_) | Check::Elsewhere)
    }

    /// The rule's usual level, in words.
    pub fn level_in_words(&self) -> &'static str {
        match self.level {
            Level::TypeError => "error that cannot be switched off",
            Level::Error => "error",
            Level::StricterInAzurerm => "error with azurerm, else warning",
            Level::AzurermOnly => "error with azurerm alone",
            Level::Warning => "warning",
            Level::Note => "note",
        }
    }

    pub fn severity(&self, is_azurerm: bool) -> Severity {
        match self.level {
            Level::StricterInAzurerm if !is_azurerm => Severity::Warning,
            Level::TypeError | Level::Error | Level::AzurermOnly | Level::StricterInAzurerm => Severity::Error,
            Level::Warning => Severity::Warning,
            Level::Note => Severity::Note,
        }
    }
}

/// Whether a finding says that part of the definition cannot be understood.
pub(crate) fn is_type_error(finding: &Finding) -> bool {
    finding.is_error() && Rule::named(finding.rule).is_some_and(|rule| rule.level == Level::TypeError)
}

/// Collects the findings of one stage.
struct Report {
    rule: &'static Rule,
    target: Option<Target>,
    /// Whether azurerm will deploy what is being checked.
    is_azurerm: bool,
    /// Whether the findings are for the author of Terraform or Bicep, who knows no field of a definition.
    is_source: bool,
    findings: Vec<Finding>,
}

impl Report {
    fn new(options: &Options) -> Self {
        let Options { target, is_source, .. } = *options;
        let is_azurerm = target.is_some_and(|target| target.uses_azurerm());
        Self { rule: &TOPICS[0][0], target, is_azurerm, is_source, findings: Vec::new() }
    }

    fn add(&mut self, place: &Place, message: impl Into<String>) -> &mut Finding {
        let severity = self.rule.severity(self.is_azurerm);
        let mut message = message.into();
        if self.is_source && self.is_azurerm {
            message = in_words_of_azurerm(&message, place);
        }
        self.findings.push_mut(Finding::new(self.rule.name, severity, place.path.clone(), message))
    }
}

/// Spells each field that a message names as azurerm does, if it stands at `place`, below it or beside it.
fn in_words_of_azurerm(message: &str, place: &Place) -> String {
    let project = place.project();
    let around = place.path.ancestors().take(3).filter_map(|path| project.descend(path)?.kind.shape());
    let mut message = message.to_owned();
    for field in around.flat_map(|shape| shape.fields()).filter(|field| field.key.contains(char::is_uppercase)) {
        if let Some(name) = field.azurerm_name() {
            message = message.replace(&format!("`{}`", field.key), &format!("`{name}`"));
        }
    }
    message
}

/// The items whose `key` an earlier item has too, each with that earlier item.
fn repeats<T, K: Eq + std::hash::Hash>(items: &[T], key: impl Fn(&T) -> Option<K>) -> Vec<(&T, &T)> {
    let mut first = std::collections::HashMap::new();
    let pairs = items.iter().filter_map(|item| Some((item, *first.entry(key(item)?).or_insert(item))));
    pairs.filter(|(item, first)| !std::ptr::eq(*item, *first)).collect()
}

impl<'a> At<'a, Project> {
    /// Whether `adopt` takes over a running resource of this kind, of which a project has one at most.
    fn adopts(&self, kind: ResourceKind) -> bool {
        let declaration = kind.declaration();
        let is_of_kind = |address: &&str| match address.split_once('.') {
            Some(("azapi_resource", label)) => label == declaration.symbol,
            Some((azurerm_type, _)) => Some(azurerm_type) == declaration.azurerm_type,
            None => false,
        };
        self.adopt().resources().keys().iter().any(is_of_kind)
    }

    /// The apps that are known to be deployed in this stage.
    fn deployed_apps(&self) -> Vec<At<'a, App>> {
        self.apps().values().into_iter().filter(|app| app.base().enabled().is_on()).collect()
    }
}

impl At<'_, Text> {
    /// The text as its author wrote it. In a source, a reference is spelt as Terraform and Bicep would.
    fn shown(&self, is_source: bool) -> String {
        let part = |part: &Part| match part {
            Part::Input(key) if is_source => {
                let expression = self.project().inputs().get(key).imported_from().raw();
                self.scope.value(key).map_or_else(|| format!("${{{}}}", expression.unwrap_or(key)), String::from)
            }
            Part::Attribute(_, attribute) if is_source => format!("${{{}}}", attribute.key),
            part => part.to_string(),
        };
        self.parts().iter().map(part).collect()
    }

    /// Whether the value cannot turn out empty. An input without a value can, and modules often mean it to.
    fn is_surely_given(&self) -> bool {
        self.is_given() && (self.get().is_some() || self.sole_input().is_none())
    }

    /// Whether an input with an empty value is part of it. Such a default is meant to be overridden.
    fn has_empty_input(&self) -> bool {
        self.raw()
            .map(crate::inputs::inputs_in)
            .unwrap_or_default()
            .iter()
            .any(|name| self.scope.value(name) == Some(""))
    }
}
