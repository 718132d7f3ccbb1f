//! What an editor needs to know: what new things start as, which fields apply, and every way to change a definition.
//!
//! It knows nothing of any one editor.

pub mod env_file;
pub mod gallery;
mod losses;
mod merge;
pub mod one_workload;
mod orphans;
pub mod plain_values;
mod questions;
pub mod relevance;
pub mod scalers;
pub mod services;
mod shelf;
mod stage_values;
pub mod starters;
pub mod suggestions;
pub mod text;
pub mod traffic;

pub use questions::{Question, Topic, noun_of};
pub use shelf::Shelf;

use crate::azure::sizes::Size;
use crate::document::{Edit, Node, Path, Step};
use crate::inputs::{Scope, free_key, input_key};
use crate::reference::Part;
use crate::renames::{is_or_was_key, note_rename};
use crate::schema::{App, At, Kind, MOVED_FROM, Names, Place, Resources, Workload, spell_out};
use crate::words::count;
use crate::{Definition, Options, names};

#[derive(Clone)]
pub enum Change {
    /// An emptied field is removed, unless it `keeps_empty`.
    Type {
        path: Path,
        text: String,
        keeps_empty: bool,
    },
    /// A value from a list, with what follows from it.
    Choose(Path, String),
    /// Another value, in the stage that is shown, for the input that supplies the field.
    SetInStage(Path, String),
    Apply(Vec<Edit>),
    /// The weights of a traffic list, while a slider moves.
    Slide(Path, Vec<i64>),
    Resize(Path, Size),
    /// One more item in a list or map, or the object at the path.
    Add(Path),
    Push(Path, Node),
    AddWorkload(&'static starters::Blueprint),
    /// A service of the type with this name, and the workload that is to use it.
    AddService(&'static str, Option<Path>),
    /// A workload, and the key of the service.
    Use(Path, String),
    Duplicate(Path),
    Rename(Path, String),
    /// The same for an entry that may be deployed under its present key.
    RenameDeployed(Path, String),
    Remove(Path),
    Move(Path, usize),
    Answer(Question, String),
    /// The text of a `.env` file, and the names in it that the user has marked as secret.
    PasteEnv(Path, String, Vec<String>),
    /// A probe's `httpGet` or `tcpSocket`.
    SetCheck(Path, &'static str),
    SetScaler(Path, String),
    SignIn(Path, scalers::ScalerAuth),
    SetTraffic(Path, traffic::Preset),
    Merge(Node),
    FixAll,
}

/// A definition on its way through a change.
#[derive(Default)]
pub struct EditOutcome {
    pub document: Node,
    pub focus: Option<Path>,
    pub message: Option<String>,
    /// Whether the message names something that is gone.
    pub has_losses: bool,
    /// What is new, and so gets the policy's presets. The last is the newest.
    added: Vec<Path>,
}

impl Change {
    /// The field whose changes in a row are one step of undo.
    pub fn run(&self) -> Option<&Path> {
        if let Self::Type { path, .. } | Self::Slide(path, _) = self { Some(path) } else { None }
    }

    pub fn apply(&self, scope: &Scope, options: &Options) -> EditOutcome {
        let mut outcome = EditOutcome { document: scope.document.clone(), ..EditOutcome::default() };
        self.apply_to(&mut outcome, scope, options);
        if let Self::SetScaler(path, _) | Self::SignIn(path, _) | Self::Choose(path, _) = self
            && let Some(place) =
                scope.project().descend(path).filter(|it| it.field.refers.is_none_or(|names| names == Names::Service))
        {
            orphans::drop_secrets(&mut outcome, &place);
        }
        for added in &outcome.added {
            gallery::apply_presets(&mut outcome.document, added, options.policy.as_deref());
        }
        match self {
            Self::Choose(path, _) | Self::Answer(Question { path, .. }, _) => outcome.naming_losses(scope, path),
            Self::Type { .. } | Self::Move(..) | Self::Rename(..) | Self::RenameDeployed(..) => outcome,
            _ => outcome.naming_losses(scope, &Path::root()),
        }
    }

    fn apply_to(&self, outcome: &mut EditOutcome, scope: &Scope, options: &Options) {
        // A change to a field that the definition no longer has does nothing.
        let at = |path: &Path, change: &mut dyn FnMut(&Place)| {
            if let Some(place) = scope.project().descend(path) {
                change(&place);
            }
        };
        match self {
            Self::Type { path, text, keeps_empty } => at(path, &mut |it| outcome.type_in(it, text, *keeps_empty)),
            Self::Choose(path, value) => at(path, &mut |it| outcome.choose(it, value)),
            Self::Apply(edits) => outcome.document.apply(edits),
            Self::SetInStage(path, value) => {
                at(path, &mut |it| stage_values::set_together(outcome, &[(it, value.clone())]));
            }
            Self::Slide(path, weights) => at(path, &mut |it| traffic::weigh(outcome, &it.cast(), weights)),
            Self::Resize(path, size) => at(path, &mut |it| {
                let resources = it.cast::<Resources>();
                let (cpu, memory) = (resources.cpu(), resources.memory());
                stage_values::set_together(outcome, &[(&cpu, size.cpu_text()), (&memory, size.memory_text())]);
            }),
            Self::Add(path) => at(path, &mut |it| starters::add(outcome, it)),
            Self::Push(list, item) => outcome.push(list, item.clone()),
            Self::AddWorkload(blueprint) => blueprint.add(outcome),
            Self::AddService(type_name, user) => {
                if let (Some(key), Some(user)) = (services::add(outcome, type_name), user) {
                    services::start_using(outcome, user, &key);
                }
            }
            Self::Use(workload, key) => services::start_using(outcome, workload, key),
            Self::Duplicate(path) => at(path, &mut |it| outcome.duplicate(it)),
            Self::Rename(path, key) => at(path, &mut |it| outcome.rename(it, key, false)),
            Self::RenameDeployed(path, key) => at(path, &mut |it| outcome.rename(it, key, true)),
            Self::Remove(path) => at(path, &mut |it| outcome.remove(it)),
            Self::Move(item, to) => outcome.edit(Edit::Move(item.clone(), *to)),
            Self::Answer(question, answer) => at(&question.path, &mut |it| question.answer(outcome, it, answer)),
            Self::PasteEnv(path, text, secret_names) => {
                if let Ok(variables) = env_file::parse(text) {
                    at(path, &mut |it| env_file::add(outcome, &it.cast(), &variables, secret_names));
                }
            }
            Self::SetCheck(path, check) => at(path, &mut |it| starters::set_check(outcome, &it.cast(), check)),
            Self::SetScaler(path, kind) => at(path, &mut |it| scalers::set_kind(outcome, it, kind)),
            Self::SignIn(path, way) => at(path, &mut |it| scalers::sign_in(outcome, &it.cast(), *way)),
            Self::SetTraffic(path, preset) => at(path, &mut |it| preset.apply(outcome, &it.cast())),
            Self::Merge(other) => merge::merge(outcome, other.clone()),
            Self::FixAll => {
                let mut definition = Definition { document: scope.document.clone() };
                outcome.message = Some(format!("Mended {}.", count(definition.fix(options), "finding")));
                outcome.document = definition.document;
            }
        }
    }
}

impl EditOutcome {
    /// Adds to the message what has gone since `before`, but for the field that the user has emptied.
    fn naming_losses(mut self, before: &Scope, field: &Path) -> Self {
        if let Some(losses) = losses::in_words(&before.project(), &self.document, field) {
            self.message = Some(self.message.map_or(losses.clone(), |message| format!("{message} {losses}")));
            self.has_losses = true;
        }
        self
    }

    fn edit(&mut self, edit: Edit) {
        self.document.apply(&spell_out(&self.document, &edit));
        self.document.apply(&[edit]);
    }

    fn set(&mut self, path: &Path, node: Node) {
        self.edit(Edit::Set(path.clone(), node));
    }

    fn create(&mut self, path: Path, node: Node) {
        self.set(&path, node);
        self.focus = Some(path.clone());
        self.added.push(path);
    }

    fn push(&mut self, list: &Path, item: Node) {
        self.document.apply(&spell_out(&self.document, &Edit::Push(list.clone(), item.clone())));
        self.create(list.index(self.document.at(list).map_or(0, |list| list.items().len())), item);
    }

    fn free_key(&self, map: &Path, wanted: &str) -> String {
        free_key(wanted, |key| self.document.at(map).is_some_and(|map| is_or_was_key(map, key)))
    }

    fn free_name(&self, list: &Path, wanted: &str) -> String {
        let items = self.document.at(list).map_or(&[][..], Node::items);
        free_key(wanted, |name| items.iter().any(|item| item.get("name").and_then(Node::scalar) == Some(name)))
    }

    /// Declares an input named after `hint`, and gives the reference to it.
    fn add_input(&mut self, hint: &str, input: Node) -> String {
        Part::Input(&self.declare_input(hint, input)).to_string()
    }

    fn declare_input(&mut self, hint: &str, input: Node) -> String {
        let inputs = Path::root().key("inputs");
        let key = self.free_key(&inputs, &input_key(hint));
        self.add_section("inputs");
        self.set(&inputs.key(key.as_str()), input.inline());
        key
    }

    /// Puts a section that is not there yet above the workloads, where a reader looks for it.
    fn add_section(&mut self, key: &str) {
        if self.document.get(key).is_none() {
            let position = self.document.entries().iter().position(|(key, _)| matches!(&**key, "apps" | "jobs"));
            self.set(&Path::root().key(key), Node::empty_map());
            self.edit(Edit::Move(Path::root().key(key), position.unwrap_or(usize::MAX)));
        }
    }

    /// Adds a secret whose value is a new secret input, and gives its name.
    fn add_secret(&mut self, secrets: &Path, wanted: &str) -> String {
        let name = self.free_name(secrets, wanted);
        let owner = secrets.steps().get(1).and_then(|step| step.key()).unwrap_or_default().to_owned();
        let value = self.add_input(&format!("{owner} {name}"), Node::map([("secret", Node::bare(true))]));
        let secret = Node::map([("name", Node::text(&name)), ("value", Node::text(value))]);
        self.edit(Edit::Push(secrets.clone(), secret.inline()));
        name
    }

    fn attach_identity(&mut self, workload: &At<Workload>, identity: &str) {
        let identities = workload.identities();
        if identities.items().iter().all(|held| held.raw() != Some(identity)) {
            self.edit(identities.push(Node::text(identity)));
        }
    }

    /// One of the project's identities that the workload holds, which is created and attached if need be.
    fn identity_for(&mut self, workload: &At<Workload>) -> String {
        let identities = workload.project().identities();
        let key = workload
            .first_project_identity()
            .map_or_else(|| self.free_key(&identities.path, workload.key()), String::from);
        if !identities.contains(&key) {
            self.add_section("identities");
            self.edit(identities.get(&key).replace(Node::empty_map()));
        }
        self.attach_identity(workload, &key);
        key
    }

    fn type_in(&mut self, place: &Place, text: &str, keeps_empty: bool) {
        let is_removed = text.is_empty() && !keeps_empty;
        if matches!(place.key(), "name" | "appId") || crate::services::mentions_of(place).is_some() {
            let name = if is_removed { place.implied_value() } else { Some(text.to_owned()) };
            if let Some(name) = name {
                self.document.apply(&names::follow_value(place, &name));
            }
        }
        if is_removed {
            return self.edit(place.remove());
        }
        // An input takes its type from how its values are written.
        let is_input_value = matches!(place.field.key, "default" | "inputs");
        let is_text = matches!(place.kind, Kind::Text) && !is_input_value;
        self.edit(place.replace(if is_text { Node::text(text) } else { Node::plain(text) }));
    }

    fn choose(&mut self, place: &Place, value: &str) {
        let is_item = place.path.last().and_then(Step::index).is_some();
        self.type_in(place, value, is_item);
        self.focus = Some(place.path.clone());
        let Some(parent) = place.path.parent().filter(|_| !value.is_empty()) else { return };
        match (place.field.key, place.workload()) {
            ("secretRef", _) => self.edit(Edit::Remove(parent.key("value"))),
            ("secret", None) if value == "true" => {
                let input = place.project().inputs().get(parent.last().and_then(Step::key).unwrap_or_default());
                self.document.apply(&crate::secrets::forget_values(&input));
            }
            ("service", Some(workload)) if let Some(named) = place.service_named(value) => {
                for scaler in workload.scalers().iter().filter(|scaler| scaler.path == *parent) {
                    services::drop_own_connection(self, scaler, &named);
                }
            }
            ("triggerType", Some(job)) => starters::set_trigger(self, &job.cast(), value),
            ("identity", Some(workload)) if place.field.refers == Some(Names::Identity) => {
                self.attach_identity(&workload, value);
            }
            _ => {}
        }
    }

    fn rename(&mut self, entry: &Place, key: &str, was_deployed: bool) {
        let edits = names::rename_key(entry.scope.document, &entry.path, key);
        if !edits.is_empty() {
            self.document.apply(note_rename(entry, key, was_deployed).as_slice());
            self.document.apply(&edits);
        }
    }

    fn remove(&mut self, place: &Place) {
        let project = place.project();
        if place.path.parent() == Some(&project.inputs().path) {
            for stage in project.stages().values() {
                self.edit(stage.inputs().get(place.key()).remove());
            }
        }
        if place.path.parent() == Some(&project.services().path) {
            for uses in
                project.workloads().iter().map(|workload| workload.uses()).filter(|uses| uses.contains(place.key()))
            {
                self.remove(&uses.get(place.key()));
            }
        }
        self.edit(place.remove());
        let is_emptied =
            |path: &&Path| self.document.at(path).is_some_and(|it| it.items().is_empty() && it.entries().is_empty());
        let is_item =
            !matches!(place.field.kind, Kind::Object(_)) && !matches!(place.kind, Kind::List(_) | Kind::Map(_));
        if let Some(collection) = place.path.parent().filter(is_emptied).filter(|_| is_item) {
            self.edit(Edit::Remove(collection.clone()));
        }
    }

    fn duplicate(&mut self, place: &Place) {
        let Some(collection) = place.path.parent() else { return };
        let Some(mut copy) = place.node.cloned() else { return };
        let name = copy.get("name").and_then(Node::scalar).map(String::from);
        if place.path.last().and_then(Step::index).is_some() {
            if let Some(name) = name {
                *copy.entry("name") = Node::text(self.free_name(collection, &name));
            }
            self.push(collection, copy);
        } else {
            // Two resources cannot have one name or one past, and the copy's name will follow from its key.
            copy.apply(&["name", MOVED_FROM.key].map(|key| Edit::Remove(Path::root().key(key))));
            let (project, key) = (place.project(), self.free_key(collection, place.key()));
            for stage in project.stages().values().iter().filter(|_| *collection == project.inputs().path) {
                let values = stage.inputs();
                self.document
                    .apply(values.get(place.key()).node.map(|it| values.get(&key).replace(it.clone())).as_slice());
            }
            self.create(collection.key(key.as_str()), copy);
            if let Some(app) = place.workload().filter(|it| it.path == place.path).and_then(|it| it.as_app()) {
                self.follow_copy_in_revisions(&app, &key);
            }
        }
        self.added.clear();
    }

    fn follow_copy_in_revisions(&mut self, original: &At<App>, key: &str) {
        let old = original.base().name().raw().map_or_else(|| original.base().default_name(), String::from);
        let document = self.document.clone();
        let scope = Scope::unresolved(&document);
        let copy = scope.project().apps().get(key);
        self.document.apply(&names::follow_in_revisions(&copy, &old, &copy.base().default_name()));
    }
}

/// A node from a fixed text of this module.
fn yaml(text: &str) -> Node {
    crate::document::read("", text).expect("the text is fixed, and valid")
}
