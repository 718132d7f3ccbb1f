//! Names that one field declares and others refer to: what may be picked, and what a rename must carry along.

use std::borrow::Cow;

use heck::ToKebabCase;

use crate::azure::sizes::CONSUMPTION;
use crate::document::{Edit, Node, Path};
use crate::inputs::Scope;
use crate::reference::{self, Part};
use crate::resources::Owner;
use crate::schema::{
    Any, App, At, DaprComponent, EnvVar, ITEM_ENABLED, Kind, Names, Place, SYSTEM_IDENTITY, Text, Traffic, Workload,
};

/// The names that a field may refer to.
pub struct Choices<'a> {
    pub names: Vec<Cow<'a, str>>,
    /// Whether it is certain that there are no others.
    pub is_complete: bool,
    /// The list or map that declares them.
    pub home: At<'a, Any>,
}

impl<'a> Place<'a> {
    /// The nearest object of type `T` at or above this place.
    pub fn enclosing<T: crate::schema::Declared>(&self) -> Option<At<'a, T>> {
        let project = self.project();
        self.path
            .ancestors()
            .filter_map(|path| project.descend(path))
            .find(|place| place.kind.is::<T>())
            .map(|it| it.cast())
    }

    /// The app or job to which this place belongs.
    pub fn workload(&self) -> Option<At<'a, Workload>> {
        let steps = self.path.steps();
        let key = steps.get(1)?.key()?;
        match steps[0].key()? {
            "apps" => Some(self.project().apps().get(key).base()),
            "jobs" => Some(self.project().jobs().get(key).base()),
            _ => None,
        }
    }

    /// A quick answer for most references to a secret or an identity. Where it is false, ask [`Self::choices`].
    pub(crate) fn is_plainly_declared(&self) -> bool {
        let home = match (self.field.refers, self.workload()) {
            (Some(Names::Secret), Some(workload)) => workload.configuration().secrets().node,
            (Some(Names::Identity), _) => self.project().identities().node,
            _ => None,
        };
        let Some((home, name)) = home.zip(self.raw()).filter(|(_, name)| reference::is_key(name)) else { return false };
        let names = || {
            let unswitched = home.items().iter().filter(|item| item.get(ITEM_ENABLED.key).is_none());
            let of_items = unswitched.filter_map(|item| item.get("name")?.scalar());
            of_items
                .chain(
                    home.entries().iter().filter(|_| self.field.refers == Some(Names::Identity)).map(|(key, _)| &**key),
                )
                .map(String::from)
                .collect()
        };
        self.scope.declared.borrow_mut().entry(home).or_insert_with(names).contains(name)
    }

    pub fn choices(&self) -> Option<Choices<'a>> {
        let project = self.project();
        let environment = project.environment();
        let is_foreign = environment.base().is_existing();
        let mut choices = match (self.field.refers?, self.workload()) {
            (Names::Secret, Some(workload)) => declared_in(&workload.configuration().secrets(), true),
            (Names::Secret, None) => {
                let component = self.enclosing::<DaprComponent>()?;
                declared_in(&component.secrets(), component.secret_store_component().is_absent())
            }
            (Names::Volume, workload) => declared_in(&workload?.template().volumes(), true),
            (Names::Profile, _) => declared_in(&environment.workload_profiles(), !is_foreign),
            (Names::Storage, _) => declared_in(&environment.storages(), !is_foreign),
            (Names::SharedEnv, _) => declared_in(&project.shared_env(), true),
            (Names::Service, _) => declared_in(&project.services(), true),
            (Names::App, _) => declared_in(&project.apps(), true),
            (Names::Workload, _) => declared_in(&project.apps(), project.jobs().is_complete()),
            (Names::Stage, _) => declared_in(&project.stages(), true),
            (Names::Identity, _) => declared_in(&project.identities(), true),
        };
        match self.field.refers? {
            Names::Workload => choices.names.extend(project.jobs().keys().into_iter().map(Cow::from)),
            Names::Identity => choices.names.push(SYSTEM_IDENTITY.into()),
            Names::Profile if !environment.consumption_only().is_on() && !choices.has(CONSUMPTION) => {
                choices.names.insert(0, CONSUMPTION.into());
            }
            _ => {}
        }
        Some(choices)
    }
}

impl Choices<'_> {
    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }

    /// The edit that declares one more.
    pub fn declare(&self, name: &str) -> Edit {
        match self.home.kind {
            Kind::Map(Kind::List(_)) => Edit::Set(self.home.path.key(name), Node::list([])),
            Kind::Map(_) => Edit::Set(self.home.path.key(name), Node::empty_map()),
            _ => self.home.push(Node::map([("name", Node::text(name))]).inline()),
        }
    }
}

pub(crate) fn declared_in<'a>(home: &Place<'a>, can_be_complete: bool) -> Choices<'a> {
    let items = home.children::<Any>();
    let names: Vec<_> = match home.kind {
        Kind::Map(_) => items.iter().map(|item| Cow::from(item.key().to_owned())).collect(),
        _ => items.iter().filter_map(|item| name_of(item)?.get()).collect(),
    };
    Choices {
        is_complete: can_be_complete && home.is_complete() && names.len() == items.len(),
        names,
        home: home.cast(),
    }
}

/// The `name` field of an object that has one.
pub fn name_of<'a>(object: &Place<'a>) -> Option<At<'a, Text>> {
    Some(object.field_at("name")?.cast())
}

/// The edits that give the name at `declaration` another value, wherever it is used.
pub fn rename_value(declaration: &Place, name: &str) -> Vec<Edit> {
    [vec![declaration.set(name)], follow_value(declaration, name)].concat()
}

/// The same, but for the declaration itself.
pub fn follow_value(declaration: &Place, name: &str) -> Vec<Edit> {
    let mut edits = spelt_out_uses(declaration, name);
    let (Some(names), Some(old)) = (declaration.field.declares, declaration.raw()) else { return edits };
    let home = declaration.path.parent().and_then(Path::parent);
    // While two items share a name, nobody can say which of them a reference means.
    let siblings = home.and_then(|home| declaration.scope.document.at(home)).map_or(&[][..], Node::items);
    let is_shared =
        |name: &str| siblings.iter().filter(|it| it.get("name").and_then(Node::scalar) == Some(name)).count();
    if is_shared(old) > 1 || is_shared(name) > 0 || reference::has_reference(old) {
        return edits;
    }
    declaration.project().walk(&mut |place| {
        let is_in_reach = || place.choices().is_some_and(|choices| Some(&choices.home.path) == home);
        if place.field.refers == Some(names) && place.raw() == Some(old) && is_in_reach() {
            edits.push(place.set(name));
        }
    });
    if let Some(workload) = declaration.workload().filter(|_| names == Names::Secret) {
        edits.extend(rename_in_shared_vars(&workload, old, name));
    }
    edits
}

/// A shared variable follows a workload's secret, unless other workloads use it too. Then this one overrides it.
fn rename_in_shared_vars(workload: &At<Workload>, old: &str, new: &str) -> Vec<Edit> {
    let others: Vec<_> = workload.project().workloads().into_iter().filter(|it| it.path != workload.path).collect();
    let mut edits = Vec::new();
    for var in workload.shared_vars().iter().filter(|var| var.secret_ref().raw() == Some(old)) {
        let holds_var = |vars: Vec<At<EnvVar>>| vars.iter().any(|it| it.path == var.path);
        if !others.iter().any(|other| holds_var(other.all_vars())) {
            edits.push(var.secret_ref().set(new));
            continue;
        }
        let own =
            Node::map([("name", Node::text(var.name().raw().unwrap_or_default())), ("secretRef", Node::text(new))]);
        for container in workload.all_containers().iter().filter(|it| holds_var(workload.env_of(it))) {
            edits.push(container.env().push(own.clone().inline()));
        }
    }
    edits
}

/// The edits that follow the name of an app, of its Dapr id or of a container into the text that spells it out.
fn spelt_out_uses(declaration: &Place, name: &str) -> Vec<Edit> {
    if let Some(uses) = crate::services::mentions_of(declaration) {
        return uses.iter().map(|mention| mention.renamed(name)).collect();
    }
    let (Some(workload), Some(object)) = (declaration.workload(), declaration.path.parent()) else { return Vec::new() };
    let receivers = || workload.uses().values().iter().flat_map(|usage| usage.containers().items()).collect::<Vec<_>>();
    match (declaration.field.key, workload.as_app()) {
        ("name", Some(app)) if *object == workload.path => follow_app_name(&app, name),
        ("appId", Some(app)) => follow_dapr_id(&app, name),
        ("name", _) if object.parent() == Some(&workload.template().containers().path) => {
            follow([workload.measured_containers(), receivers()].concat(), declaration, name)
        }
        ("name", _) if object.parent() == Some(&workload.template().init_containers().path) => {
            follow(receivers(), declaration, name)
        }
        _ => Vec::new(),
    }
}

fn follow(mentions: Vec<At<Text>>, declaration: &Place, name: &str) -> Vec<Edit> {
    let mentions = mentions.into_iter().filter(|mention| mention.raw() == declaration.raw());
    mentions.map(|mention| mention.replace(Node::text(name))).collect()
}

/// The edits that go with another name in Azure for an app: its addresses, its revisions and its Dapr scopes.
pub fn follow_app_name(app: &At<App>, new: &str) -> Vec<Edit> {
    let old = app.base().name().raw().map_or_else(|| app.base().default_name(), String::from);
    let is_namesake = |other: &At<App>| other.path != app.path && other.base().azure_name().is_some_and(|it| it == old);
    if old == new || app.project().apps().values().iter().any(is_namesake) {
        return Vec::new();
    }
    let mut edits = follow_in_revisions(app, &old, new);
    app.project().walk(&mut |place| {
        let Some(text) = place.raw() else { return };
        let mut followed = text.to_owned();
        for (start, host) in bare_hosts(place).into_iter().rev().filter(|(_, host)| *host == old) {
            followed.replace_range(start..start + host.len(), new);
        }
        if followed != text {
            edits.push(place.replace(Node::text(followed)));
        }
    });
    if app.configuration().dapr().app_id().is_absent() {
        edits.extend(follow_dapr_id(app, new));
    }
    edits
}

pub fn follow_in_revisions(app: &At<App>, old: &str, new: &str) -> Vec<Edit> {
    let renamed = |entry: &At<Traffic>| {
        let suffix = entry.revision_name().raw()?.strip_prefix(old)?.strip_prefix("--")?;
        Some(entry.revision_name().replace(Node::text(format!("{new}--{suffix}"))))
    };
    app.ingress().traffic().items().iter().filter_map(renamed).collect()
}

fn follow_dapr_id(app: &At<App>, new: &str) -> Vec<Edit> {
    let Some(old) = crate::rules::app_id(app) else { return Vec::new() };
    let scopes = app.project().environment().dapr_components().values().into_iter().flat_map(|it| it.scopes().items());
    scopes.filter(|scope| scope.raw() == Some(&old)).map(|scope| scope.replace(Node::text(new))).collect()
}

/// Whether a place holds text that a container reads: a variable, an argument, or an input's value for one of those.
fn may_hold_address(place: &Place) -> bool {
    place.kind.is_scalar()
        && !place.field.is_secret
        && matches!(place.field.key, "value" | "args" | "command" | "default" | "inputs")
}

/// Each host in a value that can only mean an app of the same environment, and where it starts.
pub fn bare_hosts<'a>(place: &Place<'a>) -> Vec<(usize, &'a str)> {
    let Some(text) = place.raw().filter(|_| may_hold_address(place)) else { return Vec::new() };
    let mut hosts = hosts_in_urls(text);
    if hosts.is_empty() {
        hosts.extend(host_without_scheme(place.name_beside().unwrap_or_default(), text));
    }
    hosts.retain(|(_, host)| {
        let is_label = host.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
        is_label && host.starts_with(|c: char| c.is_ascii_lowercase()) && *host != "localhost"
    });
    hosts
}

/// As in `REDIS_HOST=cache`, `BROKER=cache:6379` or `Host=cache;Port=6379`.
fn host_without_scheme<'t>(variable: &str, text: &'t str) -> Option<(usize, &'t str)> {
    let ends_in = |word: &str| {
        variable.get(variable.len().saturating_sub(word.len())..).is_some_and(|end| end.eq_ignore_ascii_case(word))
    };
    if let Some(rest) = text.strip_prefix("Host=") {
        return Some(("Host=".len(), rest.split([';', ':']).next()?));
    }
    match text.split_once(':') {
        Some((host, port)) if port.parse::<u16>().is_ok() => {
            ["host", "addr", "address", "broker", "brokers", "endpoint", "server", "servers"]
                .into_iter()
                .any(ends_in)
                .then_some((0, host))
        }
        Some(_) => None,
        None => ends_in("_host").then_some((0, text)),
    }
}

fn hosts_in_urls(text: &str) -> Vec<(usize, &str)> {
    /// After other schemes comes a bucket, a folder, or a name that only the app knows.
    const SCHEMES: &[&str] = &[
        "amqp",
        "grpc",
        "http",
        "https",
        "mongodb",
        "mqtt",
        "mysql",
        "nats",
        "postgres",
        "postgresql",
        "redis",
        "tcp",
        "ws",
    ];
    if !text.contains("://") {
        return Vec::new();
    }
    let masked = crate::secrets::masked(text);
    let mut hosts = Vec::new();
    for (at, _) in masked.match_indices("://") {
        let scheme = masked[..at].rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        let authority = masked[at + 3..].split(['/', '?', ',', ';', ' ', '"', '\'']).next().unwrap_or_default();
        let start = authority.rfind('@').map_or(0, |at| at + 1);
        let host = authority[start..].split(':').next().unwrap_or_default();
        if SCHEMES.contains(&scheme) {
            let start = at + 3 + start;
            hosts.push((start, &text[start..start + host.len()]));
        }
    }
    hosts
}

/// The edits that give the map entry at `path` another key, wherever it is used.
pub fn rename_key(document: &Node, path: &Path, new: &str) -> Vec<Edit> {
    let scope = Scope::unresolved(document);
    let project = scope.project();
    let (Some(map), Some(old)) =
        (path.parent().and_then(|it| project.descend(it)), path.last().and_then(|it| it.key()))
    else {
        return Vec::new();
    };
    if map.node.is_none_or(|node| node.get(new).is_some()) {
        return Vec::new();
    }
    let section = if path.steps().len() == 2 { map.field.key } else { "" };
    let mut edits = Vec::new();
    project.walk(&mut |place| {
        let Some(text) = place.raw() else { return };
        let is_declared_here = match place.field.refers {
            Some(Names::Workload) => matches!(section, "apps" | "jobs"),
            refers => refers.is_some() && refers == map.field.declares,
        };
        if is_declared_here && text == old {
            edits.push(place.replace(Node::text(new)));
        }
        let parts = place.parts();
        let renamed: Vec<_> = parts.iter().map(|part| renamed(part, section, old, new)).collect();
        if renamed != parts {
            edits.push(place.replace(Node::text(renamed.iter().map(Part::to_string).collect::<String>())));
        }
    });
    if section == "apps" && project.apps().get(old).base().name().is_absent() {
        // These may touch a text that a reference in it has just changed, so they are made on the result.
        let mut followed = document.clone();
        followed.apply(&edits);
        let scope = Scope::unresolved(&followed);
        edits.extend(follow_app_name(&scope.project().apps().get(old), &new.to_kebab_case()));
    }
    if section == "services" {
        let uses = project.workloads().into_iter().map(|workload| workload.uses()).filter(|uses| uses.contains(old));
        edits.extend(uses.map(|uses| Edit::RenameKey(uses.path.key(old), new.to_owned())));
    }
    if section == "inputs" {
        edits.extend(
            project
                .stages()
                .values()
                .iter()
                .map(|stage| Edit::RenameKey(stage.inputs().get(old).path.clone(), new.to_owned())),
        );
    }
    edits.push(Edit::RenameKey(path.clone(), new.to_owned()));
    edits
}

fn renamed<'t>(part: &Part<'t>, section: &str, old: &str, new: &'t str) -> Part<'t> {
    match (section, part.clone()) {
        ("inputs", Part::Input(key)) if key == old => Part::Input(new),
        (_, Part::Attribute(Owner::Keyed(kind, key), attribute))
            if key == old && kind.declaration().section.is_some_and(|own| own.key() == section) =>
        {
            Part::Attribute(Owner::Keyed(kind, new), attribute)
        }
        (_, part) => part,
    }
}
