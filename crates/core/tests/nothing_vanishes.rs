//! Every declared field reaches the files of each target, or a finding says that it does not.

use std::collections::{BTreeMap, BTreeSet};

use stowplan_core::document::{Edit, Node, Path};
use stowplan_core::inputs::Scope;
use stowplan_core::reference::Part;
use stowplan_core::resources::Owner;
use stowplan_core::schema::{BackingService, Declared, Field, ITEM_ENABLED, Kind, Place, Project, Shape};
use stowplan_core::{Definition, Effect, Options, Target, render};

/// Fields that steer Stowplan itself.
const NOT_DEPLOYED: [&str; 13] = [
    // Any other name is an error, and the pipeline's tests judge the order.
    "Job.runBefore",
    "Project.stowplan",
    "Job.runSeconds",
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
/// A template is deployed into a group, which only the README's command names.
const OF_THE_COMMAND: [&str; 2] = ["ResourceGroup.existing", "ResourceGroup.name"];

fn fixtures() -> Vec<Definition> {
    let folders = ["../../tests/fixtures", "../../tests/fixtures/services"];
    let entries = folders.iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let mut paths: Vec<_> = entries.map(|it| it.unwrap().path()).filter(|path| path.is_file()).collect();
    paths.sort();
    paths.iter().map(|path| Definition::parse("", &std::fs::read_to_string(path).unwrap()).unwrap()).collect()
}

fn declared(kind: Kind, names: &mut BTreeSet<String>) {
    let Some(shape) = kind.item().item().shape() else { return };
    // Each of these has a test of its own.
    let is_tried_elsewhere = |field: &Field| ["adopt", "importChanges"].contains(&field.key) || is_item_switch(field);
    for field in shape.fields().filter(|field| !is_tried_elsewhere(field)) {
        if field.kind.item().is_scalar() {
            names.insert(name_of(shape, field.key));
        }
        declared(field.kind, names);
    }
    shape.variants().into_iter().for_each(|(_, variant)| declared(variant, names));
}

fn is_item_switch(field: &Field) -> bool {
    (field.key, field.help) == (ITEM_ENABLED.key, ITEM_ENABLED.help)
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
                // A README deploys nothing.
                let deployed = render::preview(document, *target).into_iter().filter(|it| it.path != "README.md");
                deployed.map(|it| it.text).collect()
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
        let is_excused = |name: &str| {
            NOT_DEPLOYED.contains(&name)
                || !target.is_terraform() && OF_THE_STATE.contains(&name)
                || matches!(target, Target::Bicep | Target::Arm) && OF_THE_COMMAND.contains(&name)
        };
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

/// The first item of each shape in each fixture, apart from a first container.
fn switchable_items(definition: &Definition) -> BTreeMap<&'static str, Path> {
    let mut items = BTreeMap::new();
    Scope::unresolved(&definition.document).project().walk(&mut |place| {
        let Some(shape) = place.kind.shape().filter(|shape| shape.fields().any(is_item_switch)) else { return };
        if place.path.last().is_some_and(|step| step.index().is_some())
            && !place.path.to_string().ends_with(".containers[0]")
        {
            items.entry(shape.name).or_insert(place.path.clone());
        }
    });
    items
}

#[test]
fn an_item_that_is_switched_on_is_there_and_one_that_is_off_is_not() {
    let mut wrong = Vec::new();
    let mut tried = BTreeSet::new();
    for definition in fixtures() {
        for (shape, item) in switchable_items(&definition).into_iter().filter(|(shape, _)| tried.insert(*shape)) {
            let edited = |edits: &[Edit]| {
                let mut copy = definition.clone();
                copy.document.apply(edits);
                copy
            };
            let node = definition.document.at(&item).unwrap();
            let mut long = if node.is_map() { node.clone() } else { Node::map([("name", node.clone())]) };
            *long.entry("enabled") = Node::text("${{ inputs.trial }}");
            for (is_on, expected) in [(true, edited(&[])), (false, edited(&[Edit::Remove(item.clone())]))] {
                let input = Node::map([("default", Node::bare(is_on))]);
                let switched = edited(&[
                    Edit::Set(item.clone(), long.clone()),
                    Edit::Set(Path::root().key("inputs").key("trial"), input),
                ]);
                let is_refused = |it: &Definition| it.check(&Options::default()).iter().any(|it| it.is_error());
                let is_of_service = item.starts_with(&Path::root().key("services"));
                if is_of_service && is_refused(&switched) {
                    continue;
                }
                for target in [Target::Terraform, Target::Bicep] {
                    let mut changes = expected.diff(&switched, target, None).unwrap().changes;
                    changes.retain(|change| change.effect != Effect::Move);
                    wrong.extend(
                        changes.first().map(|change| format!("{shape} at {item}, {is_on}, {target}: {change:?}")),
                    );
                }
            }
        }
    }
    assert!(tried.len() >= 30, "{tried:?}");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
