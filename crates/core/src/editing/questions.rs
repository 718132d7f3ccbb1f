//! Changes that need one answer from the user first.

use std::ops::Range;

use super::{EditOutcome, yaml};
use crate::document::{Edit, Node, Path};
use crate::inputs::input_key;
use crate::reference::{self, Part};
use crate::schema::{Kind, Names, Place, Volume};

#[derive(Clone, PartialEq)]
pub struct Question {
    pub topic: Topic,
    pub path: Path,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// The name of an input that takes the field's value.
    Input,
    /// The same for the part of the value between two byte offsets.
    InputForPart(usize, usize),
    /// The name of something new for the field to refer to.
    Referent,
    Secret,
    VaultSecret,
    /// Why a rule does not apply.
    Reason,
}

pub struct Wording {
    pub title: String,
    pub label: &'static str,
    pub help: &'static str,
    pub suggestion: String,
}

const SECRET_HELP: &str = "Its value becomes a secret input: it is asked for at deployment and written to no file.";

impl Question {
    pub fn wording(&self, place: &Place) -> Wording {
        let sibling = place.name_beside();
        let named =
            |title: &str, help, suggestion| Wording { title: title.to_owned(), label: "Name", help, suggestion };
        match (self.topic, place.field.refers) {
            (Topic::InputForPart(..), _) => {
                let owner = place.workload().map(|workload| workload.key().to_owned()).unwrap_or_default();
                let hint = format!("{owner} {}", if place.key() == "image" { "tag" } else { "part" });
                named("Turn into an input", "What is selected becomes its default.", input_key(&hint))
            }
            (Topic::Input, _) => {
                let owner = place.workload().map(|workload| workload.key().to_owned()).unwrap_or_default();
                let hint = format!("{owner} {}", sibling.filter(|_| place.key() == "value").unwrap_or(place.key()));
                named(
                    "Turn into an input",
                    "The value becomes its default, and each stage can give another.",
                    input_key(&hint),
                )
            }
            (Topic::Referent, Some(Names::Secret)) => {
                named("New secret", SECRET_HELP, heck::ToKebabCase::to_kebab_case(sibling.unwrap_or_default()))
            }
            (Topic::Secret, _) => named("New secret", SECRET_HELP, String::new()),
            (Topic::VaultSecret, _) => named(
                "New Key Vault secret",
                "The name of the secret in the project's vault. An identity gets the right to read it.",
                String::new(),
            ),
            (Topic::Referent, Some(Names::Identity)) => {
                named("New identity", "A name for a new identity, or the full id of one that exists.", String::new())
            }
            (Topic::Referent, _) => {
                named(&format!("New {}", noun_of(place)), "It is added to the project, and chosen here.", String::new())
            }
            (Topic::Reason, _) => Wording {
                title: format!("Switch off {}", place.key()),
                label: "Reason",
                help: "It is kept in the definition, for whoever reviews it.",
                suggestion: String::new(),
            },
        }
    }

    /// Why `answer` will not do.
    pub fn objection(&self, document: &Node, answer: &str) -> Option<String> {
        let name = answer.trim();
        match self.topic {
            _ if name.is_empty() => Some("This cannot be left empty.".to_owned()),
            Topic::Input | Topic::InputForPart(..) if !reference::is_key(name) => {
                Some("Start with a letter, and use only letters, digits, `-` and `_`.".to_owned())
            }
            Topic::Input | Topic::InputForPart(..)
                if document.get("inputs").is_some_and(|inputs| inputs.get(name).is_some()) =>
            {
                Some(format!("There is an input `{name}` already."))
            }
            _ => None,
        }
    }

    pub(super) fn answer(&self, outcome: &mut EditOutcome, place: &Place, answer: &str) {
        let name = answer.trim();
        match self.topic {
            Topic::Input => to_input(outcome, place, name),
            Topic::InputForPart(start, end) => part_to_input(outcome, place, start..end, name),
            Topic::Referent => refer_to_new(outcome, place, name),
            Topic::Secret => {
                outcome.add_secret(&place.path, name);
            }
            Topic::Reason => outcome.set(&place.path, Node::text(reference::escape(name))),
            Topic::VaultSecret => add_vault_secret(outcome, place, name),
        }
    }
}

/// What a field refers to, in a word or two.
pub fn noun_of(place: &Place) -> &'static str {
    match place.field.refers {
        Some(Names::Secret) => "secret",
        Some(Names::Volume) => "volume",
        Some(Names::Identity) => "identity",
        Some(Names::Profile) => "profile",
        Some(Names::Storage) => "file share",
        Some(Names::Service) => "service",
        Some(Names::App) => "app",
        Some(Names::Workload) => "app or job",
        Some(Names::Stage) => "stage",
        Some(Names::SharedEnv) | None => "set",
    }
}

fn to_input(outcome: &mut EditOutcome, place: &Place, key: &str) {
    let mut input = Node::empty_map().inline();
    match place.kind {
        _ if place.field.is_secret => *input.entry("secret") = Node::bare(true),
        Kind::Integer | Kind::Decimal => *input.entry("type") = Node::text("number"),
        Kind::Flag => *input.entry("type") = Node::text("boolean"),
        _ => {}
    }
    if let Some(value) = place.node.cloned().or(place.field.default.map(Node::plain)).filter(|_| !place.field.is_secret)
    {
        *input.entry("default") = value.value.into();
    }
    outcome.add_section("inputs");
    outcome.set(&place.project().inputs().get(key).path, input);
    outcome.set(&place.path, Node::text(Part::Input(key).to_string()));
    outcome.focus = Some(place.path.clone());
}

fn part_to_input(outcome: &mut EditOutcome, place: &Place, part: Range<usize>, key: &str) {
    let Some(mut text) = place.raw().map(String::from) else { return };
    let Some(value) = text.get(part.clone()) else { return };
    let setting = if place.field.is_secret { ("secret", Node::bare(true)) } else { ("default", Node::text(value)) };
    text.replace_range(part, &Part::Input(key).to_string());
    outcome.add_section("inputs");
    outcome.set(&place.project().inputs().get(key).path, Node::map([setting]).inline());
    outcome.set(&place.path, Node::text(text));
    outcome.focus = Some(place.path.clone());
}

fn refer_to_new(outcome: &mut EditOutcome, place: &Place, name: &str) {
    let Some(choices) = place.choices() else { return };
    let is_in_existing_environment = place.project().environment().base().is_existing();
    let Some(names) = place.field.refers else { return };
    match names {
        _ if choices.has(name) || name.starts_with('/') => {}
        Names::Profile | Names::Storage if is_in_existing_environment => {}
        Names::Secret => {
            outcome.add_secret(&choices.home.path, name);
        }
        Names::Storage => {
            let is_nfs = place.enclosing::<Volume>().is_some_and(|volume| volume.storage_type().is("NfsAzureFile"));
            let share = choices.home.path.key(name).key(if is_nfs { "nfsAzureFile" } else { "azureFile" });
            outcome.add_section("environment");
            outcome.set(&share, Node::empty_map());
            outcome.choose(place, name);
            outcome.focus = Some(share);
            return;
        }
        Names::Profile => {
            let mut profile = yaml("{ name: '', workloadProfileType: D4, minimumCount: 0, maximumCount: 3 }");
            *profile.entry("name") = Node::text(name);
            outcome.edit(choices.home.push(profile));
        }
        _ => {
            let Some(section) = choices.home.path.steps().first().and_then(|step| step.key()) else { return };
            outcome.add_section(section);
            outcome.edit(choices.declare(name));
        }
    }
    outcome.choose(place, name);
}

fn add_vault_secret(outcome: &mut EditOutcome, secrets: &Place, name: &str) {
    let vault = secrets.project().key_vault();
    let Some(workload) = secrets.workload() else { return };
    outcome.identity_for(&workload);
    let url = format!("${{{{ keyVault.uri }}}}secrets/{name}");
    let own_name = outcome.free_name(&secrets.path, &name.to_lowercase());
    let secret = Node::map([("name", Node::text(own_name)), ("keyVaultUrl", Node::text(url))]);
    outcome.edit(Edit::Push(secrets.path.clone(), secret.inline()));
    if !vault.is_set() {
        outcome.add_section("keyVault");
        outcome.set(&vault.path, yaml("{ existing: true }"));
        outcome.focus = Some(vault.base().name().path.clone());
        outcome.message = Some("Name the vault that holds the secret.".to_owned());
    }
}
