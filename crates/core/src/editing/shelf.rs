//! Keeps what a switch of kind takes away, so that switching back restores it.

use super::scalers::{self, ScalerAuth};
use super::traffic::Preset;
use super::{Change, EditOutcome, orphans};
use crate::Options;
use crate::document::{Edit, Node, Path};
use crate::inputs::Scope;
use crate::schema::{Place, Probe, Scaler};

const MAX_SHELVED: usize = 50;

/// A change from one kind of something to another.
struct Switch {
    place: Path,
    from: String,
    to: String,
    /// All that belongs to a kind.
    parts: Vec<Path>,
}

struct Shelved {
    label: String,
    /// The definition on each side of the switch that left this kind.
    before: Node,
    after: Node,
}

#[derive(Default)]
pub struct Shelf(Vec<Shelved>);

impl Shelf {
    /// Like [`Change::apply`], but a switch to a kind that was there earlier brings back its settings.
    pub fn apply(&mut self, change: &Change, scope: &Scope, options: &Options) -> EditOutcome {
        let Some(switch) = Switch::of(change, &scope.project()).filter(|it| it.from != it.to) else {
            return change.apply(scope, options);
        };
        let [from, to] = [&switch.from, &switch.to].map(|kind| label(scope.document, &switch.place, kind));
        let outcome = match self.0.iter().find(|shelved| shelved.label == to) {
            Some(shelved) => switch.restore(shelved, scope),
            None => change.apply(scope, options),
        };
        self.0.retain(|shelved| shelved.label != from);
        self.0.insert(0, Shelved { label: from, before: scope.document.clone(), after: outcome.document.clone() });
        self.0.truncate(MAX_SHELVED);
        outcome
    }
}

/// A path alone would mean another item once its list has changed, so the label has each item's name too.
fn label(document: &Node, place: &Path, kind: &str) -> String {
    let items = place.ancestors().filter(|path| path.last().is_some_and(|step| step.index().is_some()));
    let name_of = |item: &Node| Some(item.get("name").or(item.get("type"))?.scalar()?.to_owned());
    let names: Vec<_> = items.map(|path| document.at(path).and_then(name_of)).collect();
    format!("{place} {names:?} {kind}")
}

impl Switch {
    fn of(change: &Change, project: &Place) -> Option<Self> {
        let switch = |place: &Path, from: &str, to: &str, parts| {
            Some(Self { place: place.clone(), from: from.to_owned(), to: to.to_owned(), parts })
        };
        let keys = |object: &Path, keys: &[&str]| keys.iter().map(|key| object.key(*key)).collect::<Vec<_>>();
        match change {
            Change::SetScaler(path, kind) => {
                let own = scalers::spec_of(&*project.descend(path)?).map_or("", |spec| spec.kind);
                switch(path, own, kind, vec![path.clone()])
            }
            Change::SignIn(path, way) => {
                let scaler = project.descend(path)?.cast::<Scaler>();
                let label = |way: ScalerAuth| format!("{} by {}", scaler.kind().raw().unwrap_or_default(), way.name());
                switch(path, &label(ScalerAuth::of(&scaler)?), &label(*way), keys(path, &["auth", "identity"]))
            }
            Change::SetCheck(path, check) => {
                let own = project.descend(path)?.cast::<Probe>().check_key();
                switch(path, own, check, keys(path, &["httpGet", "tcpSocket"]))
            }
            Change::SetTraffic(path, preset) => {
                let app = project.descend(path)?.cast();
                switch(path, Preset::of(&app)?.title(), preset.title(), Preset::fields(&app))
            }
            Change::Choose(path, value) => {
                let place = project.descend(path)?;
                let parts: &[&str] = match place.field.key {
                    "triggerType" => {
                        &["triggerType", "manualTriggerConfig", "scheduleTriggerConfig", "eventTriggerConfig"]
                    }
                    "secretRef" => &["secretRef", "value"],
                    _ => return None,
                };
                switch(path, place.raw().unwrap_or_default(), value, keys(path.parent()?, parts))
            }
            _ => None,
        }
    }

    fn restore(&self, shelved: &Shelved, scope: &Scope) -> EditOutcome {
        if shelved.after == *scope.document {
            return EditOutcome { document: shelved.before.clone(), ..EditOutcome::default() }
                .naming_losses(scope, &self.place);
        }
        let mut outcome = EditOutcome { document: scope.document.clone(), ..EditOutcome::default() };
        for part in &self.parts {
            outcome.edit(match shelved.before.at(part) {
                Some(node) => Edit::Set(part.clone(), node.clone()),
                None => Edit::Remove(part.clone()),
            });
        }
        if let Some(place) = scope.project().descend(&self.place) {
            orphans::restore_secrets(&mut outcome, &place, &shelved.before);
            orphans::drop_secrets(&mut outcome, &place);
        }
        outcome.naming_losses(scope, &self.place)
    }
}
