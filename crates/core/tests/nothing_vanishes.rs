//! Every declared field reaches the files of each target, or a finding says that it does not.

use std::collections::{BTreeMap, BTreeSet};

use stowplan_core::document::{Edit, Node, Path};
use stowplan_core::inputs::Scope;
use stowplan_core::reference::Part;
use stowplan_core::resources::Owner;
use stowplan_core::schema::{BackingService, Declared, Kind, Place, Project, Shape};
use stowplan_core::{Definition, Options, Target, render};

/// Fields that steer Stowplan itself.
const NOT_DEPLOYED: [&str; 11] = [
    "Project.stowplan",
    "Container.startupSeconds",
    "Environment.provider",
    "ProjectRegistry.provider",
    "Project.upgradeMoves",
    "Project.ignore",
    "App.ignore",
    "Job.ignore",
    "App.provider",
    "Job.provider",
    "DaprComponent.provider",
];
/// Fields about Terraform's state, which a template does not have.
const OF_THE_STATE: [&str; 4] = ["BackingService.movedFrom", "App.movedFrom", "Job.movedFrom", "Identity.movedFrom"];

fn fixtures() -> Vec<Definition> {
    let folders = ["../../tests/fixtures", "../../tests/fixtures/services"];
    let entries = folders.iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let mut paths: Vec<_> = entries.map(|it| it.unwrap().path()).filter(|path| path.is_file()).collect();
    paths.sort();
    paths.iter().map(|path| Definition::parse("", &std::fs::read_to_string(path).unwrap()).unwrap()).collect()
}

fn declared(kind: Kind, names: &mut BTreeSet<String>) {
    let Some(shape) = kind.item().item().shape() else { return };
    for field in shape.fields() {
        if field.kind.item().is_scalar() {
            names.insert(name_of(shape, field.key));
        }
        declared(field.kind, names);
    }
    shape.variants().into_iter().for_each(|(_, variant)| declared(variant, names));
}

/// What all services have counts once.
fn name_of(shape: &Shape, key: &str) -> String {
    let base = BackingService::KIND.shape().unwrap();
    let is_service = base.variants().iter().any(|(_, variant)| variant.shape().unwrap().name == shape.name);
    format!("{}.{key}", if is_service && base.field(key).is_some() { base.name } else { shape.name })
}

/// Each value of a definition: the name of its declaration, and an edit that gives it another.
fn variations(definition: &Definition) -> Vec<(String, Path, Node)> {
    let scope = Scope::unresolved(&definition.document);
    let mut found = Vec::new();
    scope.project().walk(&mut |place| {
        let mut above = place.path.ancestors().skip(1).filter_map(|path| scope.project().descend(path)?.kind.shape());
        if let Some(shape) = above.next().filter(|_| place.kind.is_scalar()) {
            found.push((name_of(shape, place.field.key), place.path.clone(), another_value(place)));
        }
    });
    found
}

fn another_value(place: &Place) -> Node {
    let raw = place.raw().unwrap();
    match (place.kind, place.field.options.iter().find(|option| **option != raw)) {
        (_, Some(option)) => Node::text(option),
        (Kind::Flag, _) => Node::bare(raw != "true"),
        (Kind::Integer | Kind::Decimal, _) => Node::bare(if raw == "2" { 3 } else { 2 }),
        _ if raw.parse::<f64>().is_ok() => Node::plain(&format!("{raw}1")),
        _ => Node::text(format!("{raw}x")),
    }
}

#[test]
fn the_fixtures_set_every_field() {
    let mut missing = BTreeSet::new();
    declared(Project::KIND, &mut missing);
    for (name, ..) in fixtures().iter().flat_map(variations) {
        missing.remove(&name);
    }
    assert_eq!(missing, BTreeSet::new());
}

#[test]
fn each_field_is_rendered_or_reported() {
    let mut lost: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for target in Target::ALL {
        let mut has_effect = BTreeMap::new();
        for definition in fixtures() {
            let texts = |document: &Node| -> Vec<_> {
                render::preview(document, *target).into_iter().map(|it| it.text).collect()
            };
            let (files, findings) = (texts(&definition.document), definition.check(&Options::for_target(*target)));
            let common = definition.check(&Options::default());
            for (name, path, value) in variations(&definition) {
                let is_reported = findings.iter().any(|it| path.starts_with(&it.path) && !common.contains(it));
                let changes_files = || {
                    let mut varied = definition.document.clone();
                    varied.apply(&[Edit::Set(path.clone(), value)]);
                    texts(&varied) != files
                };
                let known = has_effect.entry(name).or_insert(false);
                *known = *known || is_reported || changes_files();
            }
        }
        let is_excused =
            |name: &str| NOT_DEPLOYED.contains(&name) || !target.is_terraform() && OF_THE_STATE.contains(&name);
        for (name, _) in has_effect.into_iter().filter(|(name, has)| !has && !is_excused(name)) {
            lost.entry(name).or_default().push(target.name());
        }
    }
    assert!(lost.is_empty(), "{}", lost.iter().map(|it| format!("{it:?}\n")).collect::<String>());
}

/// The page previews whatever is typed, so a value that refers to itself must end somewhere.
#[test]
fn any_field_may_refer_to_everything() {
    let mut seen = BTreeSet::new();
    for definition in fixtures() {
        let scope = Scope::unresolved(&definition.document);
        let project = scope.project();
        let owners = project.owners();
        let references = |owner: &Owner| {
            project.attributes_of(*owner).iter().map(|it| Part::Attribute(*owner, *it).to_string()).collect::<String>()
        };
        let everything = Node::text(owners.iter().map(references).collect::<String>());
        for (_, path, _) in variations(&definition).into_iter().filter(|(name, ..)| seen.insert(name.clone())) {
            let mut document = definition.document.clone();
            document.apply(&[Edit::Set(path.clone(), everything.clone())]);
            for target in [Target::Arm, Target::AzdBicep] {
                assert!(!render::preview(&document, target).is_empty(), "{path}");
            }
        }
    }
}
