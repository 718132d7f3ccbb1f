//! Adding a service, and making a workload use one.

use super::{EditOutcome, yaml};
use crate::document::{Edit, Node, Path};
use crate::expand::offered_variables;
use crate::schema::{At, BlobPlace, Place, Scaler, ServiceUse, Volume, Workload};
use crate::services::{self, Named, Usage, storage};

/// Adds a service of the type with this name, and gives its key.
pub(super) fn add(outcome: &mut EditOutcome, type_name: &str) -> Option<String> {
    let (_, declared) = services::all().find(|(name, _)| *name == type_name)?;
    let section = Path::root().key("services");
    let (wanted, settings) = declared.starter;
    let mut service = Node::map([("type", Node::text(type_name))]);
    for (key, value) in yaml(settings).entries() {
        *service.entry(key) = value.clone();
    }
    let key = outcome.free_key(&section, wanted);
    outcome.add_section("services");
    outcome.create(section.key(key.as_str()), service);
    Some(key)
}

/// Gives a workload the service's first level of access. A second service of one type gets a prefix.
pub(super) fn start_using(outcome: &mut EditOutcome, workload: &Path, key: &str) {
    let document = outcome.document.clone();
    let scope = crate::inputs::Scope::unresolved(&document);
    let Some(workload) = scope.project().descend(workload).map(|place| place.cast::<Workload>()) else { return };
    let Some(declared) = scope.project().services().get(key).declared() else { return };
    let Some(level) = declared.levels.first() else { return };
    let mut usage = Node::text(level.name);
    if workload.service_uses().iter().any(|(other, _)| other.declared.kind() == declared.kind()) {
        let prefix = Node::text(heck::ToShoutySnakeCase::to_shouty_snake_case(key));
        usage = Node::map([("access", usage), ("prefix", prefix)]).inline();
    }
    put_use(outcome, &workload.path, key, usage);
}

/// Puts `uses` above the workload's long sections, where a reader looks for it.
fn put_use(outcome: &mut EditOutcome, workload: &Path, key: &str, usage: Node) {
    let uses = workload.key("uses");
    let is_first = outcome.document.at(&uses).is_none();
    outcome.set(&uses.key(key), usage);
    if is_first {
        outcome.edit(Edit::Move(uses.clone(), 0));
    }
    outcome.focus = Some(uses.key(key));
}

/// Makes a new workload work off the first Service Bus queue, which is added if the project has none.
pub(super) fn scale_on_queue(outcome: &mut EditOutcome, workload: &Path) {
    let first_queue = |document: &Node| {
        let scope = crate::inputs::Scope::unresolved(document);
        let mut buses = scope.project().services().values().into_iter().filter(|it| it.kind().is("serviceBus"));
        buses.find_map(|bus| Some((bus.key().to_owned(), (*bus.names_in("queues").first()?).to_owned())))
    };
    if first_queue(&outcome.document).is_none() {
        add(outcome, "serviceBus");
    }
    let Some((key, queue)) = first_queue(&outcome.document) else { return };
    put_use(
        outcome,
        workload,
        &key,
        Node::map([("access", Node::text("receive")), ("scaleOn", Node::text(queue))]).inline(),
    );
}

/// A rule that names a service no longer needs the address and the sign-in that were typed for it.
pub(super) fn drop_own_connection(outcome: &mut EditOutcome, scaler: &At<Scaler>, named: &Named) {
    let Some(watch) = scaler.watch(named) else { return };
    outcome.edit(scaler.auth().remove());
    for setting in (watch.scaling.connect)(&Usage::of(named.service.clone(), None)) {
        outcome.edit(scaler.metadata().get(setting.key).remove());
    }
}

/// The edit that gives a use one more level of access, or takes one away. None if that is its last.
pub fn toggle_level(usage: &At<ServiceUse>, named: &Named, level: &str) -> Option<Edit> {
    let mut levels: Vec<&str> = usage.levels(named).iter().map(|own| own.name).collect();
    match levels.iter().position(|own| *own == level) {
        Some(position) => drop(levels.remove(position)),
        None => levels.push(level),
    }
    let access = match levels[..] {
        [] => return None,
        [only] => Node::text(only),
        _ => Node::list(levels.into_iter().map(Node::text)).inline(),
    };
    Some(if usage.is_set() { usage.access().replace(access) } else { usage.replace(access) })
}

/// What a field can choose from among a service's parts and values, if it is such a field.
pub fn choices_of_service(place: &Place) -> Option<Vec<String>> {
    let owned = |names: Vec<&str>| names.into_iter().map(String::from).collect();
    match place.field.key {
        "share" => Some(owned(place.enclosing::<Volume>()?.named_service()?.service.names_in(storage::SHARES))),
        "container" => {
            Some(owned(place.enclosing::<BlobPlace>()?.named_service()?.service.names_in(storage::CONTAINERS)))
        }
        "scaleOn" | "database" | "only" | "containers" | "env" if place.kind.is_scalar() => {
            let (workload, usage) = (place.workload()?, place.enclosing::<ServiceUse>()?);
            let (named, _) = workload.service_uses().into_iter().find(|(_, own)| own.path == usage.path)?;
            let scopes = usage.levels(&named).into_iter().flat_map(|level| level.scopes);
            Some(match place.field.key {
                "scaleOn" => named.watchable(),
                "database" => owned(named.service.names_in("databases")),
                "only" => owned(scopes.flat_map(|list| named.service.names_in(list)).collect()),
                "containers" => owned(workload.all_containers().iter().filter_map(|it| it.name().raw()).collect()),
                _ => owned(offered_variables(&workload, &named, &usage).iter().map(|it| it.key).collect()),
            })
        }
        _ => None,
    }
}
