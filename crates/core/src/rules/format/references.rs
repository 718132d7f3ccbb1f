//! References, inputs and the keys that they use.

use std::collections::HashSet;

use crate::document::{Edit, Node};
use crate::inputs::{InputType, free_key, input_key, inputs_in};
use crate::names::rename_key;
use crate::reference::{self, Part, SHORT_STAGE, STAGE, UNIQUE};
use crate::resources::{Attribute, Owner, ResourceKind, workload};
use crate::rules::*;
use crate::schema::{Accepts, parse_decimal, parse_flag};
use crate::words::{closest, did_you_mean};

pub const RULES: &[Rule] = &[
    Rule {
        name: "key-format",
        level: Level::TypeError,
        why: "The keys of inputs, outputs, stages, identities, services and workloads become identifiers and file \
              names.",
        source: MANUAL,
        check: Check::Project(|project, report| {
            let sections: [&Place; 7] = [
                &project.inputs(),
                &project.outputs(),
                &project.stages(),
                &project.identities(),
                &project.services(),
                &project.apps(),
                &project.jobs(),
            ];
            for section in sections {
                let entries = section.children::<crate::schema::Any>();
                let mut problems: Vec<_> =
                    entries.iter().filter_map(|entry| Some((entry, key_problem(entry)?))).collect();
                if section.field.key == "stages" {
                    let twins = repeats(&entries, |stage| Some(stage.key().to_lowercase()));
                    problems.extend(
                        twins.into_iter().map(|(stage, _)| {
                            (stage, "differs from another only in case, so their files would collide")
                        }),
                    );
                }
                for (entry, problem) in problems {
                    let is_taken = |key: &str| {
                        key == STAGE || key == "system" || entries.iter().any(|it| it.key().eq_ignore_ascii_case(key))
                    };
                    let key = free_key(&input_key(entry.key()), is_taken);
                    let edits = rename_key(project.scope.document, &entry.path, &key);
                    report
                        .add(entry, format!("The key `{}` {problem}.", entry.key()))
                        .fix(format!("Rename to {key}"), edits);
                }
            }
        }),
    },
    Rule {
        name: "reference-invalid",
        level: Level::TypeError,
        why: "A reference must be well formed and name something that the project has. Names and ids may use only \
              inputs, because every language needs them before it creates anything.",
        source: MANUAL,
        check: Check::Field(|place, report| {
            let Some(text) = place.raw().filter(|text| place.kind.is_scalar() && reference::has_reference(text)) else {
                return;
            };
            match reference::parse(text) {
                Ok(parts) => parts.iter().for_each(|part| check_part(place, part, report)),
                Err(message) => {
                    report
                        .add(place, message)
                        .fix("Take it as plain text", [place.replace(Node::text(reference::escape(text)))]);
                }
            }
        }),
    },
    Rule {
        name: "input-value-type",
        level: Level::TypeError,
        why: "The default of an input, and each stage's value, must be of the input's type.",
        source: MANUAL,
        check: Check::Project(|project, report| {
            for input in project.inputs().values().iter().filter(|input| !input.secret().is_on()) {
                let (expected, is_valid): (_, fn(&str) -> bool) = match input.value_type() {
                    InputType::String => continue,
                    InputType::Boolean => ("true or false", |text| parse_flag(text).is_some()),
                    InputType::Integer => {
                        ("a number of at most nine digits", |text| crate::schema::parse_integer(text).is_some())
                    }
                    InputType::Decimal => ("a number", |text| parse_decimal(text).is_some()),
                };
                for value in input.given_values() {
                    if let Some(text) = value.get().filter(|text| !is_valid(text)) {
                        report.add(&value, format!("`{}` is `{text}` here, but must be {expected}.", input.key()));
                    }
                }
            }
        }),
    },
    Rule {
        name: "stage-input-undefined",
        level: Level::TypeError,
        why: "A stage can give values only to declared inputs. Any other value would be dropped.",
        source: MANUAL,
        check: Check::Project(|project, report| {
            let inputs = project.inputs();
            let values = project.stages().values().into_iter().flat_map(|stage| stage.inputs().values());
            for value in values.filter(|value| !inputs.contains(value.key())) {
                let meant = closest(value.key(), inputs.keys());
                let finding =
                    report.add(&value, format!("There is no input `{}`.{}", value.key(), did_you_mean(meant)));
                match meant {
                    Some(meant) => finding
                        .fix(format!("Rename to {meant}"), [Edit::RenameKey(value.path.clone(), meant.to_owned())]),
                    None => finding.fix("Declare it", [inputs.get(value.key()).replace(Node::empty_map())]),
                };
            }
        }),
    },
    Rule {
        name: "input-unused",
        level: Level::Note,
        why: "An input that nothing refers to is left out of the output.",
        source: MANUAL,
        check: Check::Project(|project, report| {
            let mut used = HashSet::from([UNIQUE]);
            collect_inputs(project.scope.document, &mut used);
            for input in project.inputs().values().iter().filter(|input| !used.contains(input.key())) {
                let edits = [crate::secrets::forget_values(input), vec![input.remove()]].concat();
                report
                    .add(input, format!("Nothing uses the input `{}`, so no output has it.", input.key()))
                    .fix("Remove it", edits);
            }
        }),
    },
];

fn collect_inputs<'a>(node: &'a Node, used: &mut HashSet<&'a str>) {
    used.extend(node.scalar().map(inputs_in).unwrap_or_default());
    node.items()
        .iter()
        .chain(node.entries().iter().map(|(_, node)| node))
        .for_each(|child| collect_inputs(child, used));
}

fn key_problem(entry: &Place) -> Option<&'static str> {
    match (entry.field.key, entry.key()) {
        (_, key) if !reference::is_key(key) => {
            Some("must start with a letter, and have at most 64 letters, digits, hyphens and underscores")
        }
        ("inputs", STAGE) => Some("is taken: `${{ stage }}` is the name of the stage"),
        ("identities", key) if crate::schema::is_system(key) => Some("is taken: it means the system-assigned identity"),
        _ => None,
    }
}

fn check_part(place: &Place, part: &Part, report: &mut Report) {
    let project = place.project();
    let key = place.key();
    match (part, place.field.accepts) {
        (Part::Literal(_), _) => {}
        _ if matches!(key, "type" | "componentType") && place.parent.is_some_and(|it| it.get("service").is_some()) => {
            report.add(place, format!("`{key}` decides what `service` adds, so it cannot hold a reference."));
        }
        (_, Accepts::LiteralOnly) if key == "name" && place.path.starts_with(&project.services().path) => {
            let reason = "Each stage has its own service, so one name serves all.";
            report.add(place, format!("The name of a queue or other part cannot hold a reference. {reason}"));
        }
        (_, Accepts::LiteralOnly) => {
            report.add(place, format!("`{key}` cannot hold a reference. Write its value out."));
        }
        (Part::Input(SHORT_STAGE), _) if project.stages().keys().is_empty() => {
            report.add(place, format!("`{part}` is made from the name of a stage, and the project has no `stages`."));
        }
        (Part::Input(name), _) if reference::is_built_in(name) => {}
        (Part::Input(name), _) if !project.inputs().contains(name) => {
            let meant = closest(name, project.inputs().keys());
            let finding = report.add(place, format!("There is no input `{name}`.{}", did_you_mean(meant)));
            if let Some(meant) = meant {
                let text: String = place
                    .parts()
                    .iter()
                    .map(|it| if it == part { Part::Input(meant) } else { it.clone() }.to_string())
                    .collect();
                finding.fix(format!("Use {meant}"), [place.replace(Node::text(text))]);
            }
            let declaration = Node::map(place.field.is_secret.then(|| ("secret", Node::bare(true)))).inline();
            finding.fix("Declare it", [project.inputs().get(name).replace(declaration)]);
        }
        (Part::Input(name), Accepts::InputsOnly) if project.inputs().get(name).secret().is_on() => {
            report.add(
                place,
                format!(
                    "`{key}` is shown to anyone who can list resources, so it cannot hold the secret input `{name}`."
                ),
            );
        }
        (Part::Input(_), _) => {}
        (Part::Attribute(owner, _), _) if !project.holds(*owner) => {
            report.add(place, format!("The project has no `{owner}`."));
        }
        (Part::Attribute(owner, attribute), _) if let Some(message) = lacks(&project, *owner, *attribute) => {
            report.add(place, message);
        }
        (Part::Attribute(..), _) if place.can_hold(part) => {}
        (Part::Attribute(owner, _), Accepts::InputsOnly) => {
            report.add(
                place,
                format!("`{key}` may refer to inputs, but not to `{owner}`: it is needed before anything is created."),
            );
        }
        (Part::Attribute(..), Accepts::AnyReference) => {
            report.add(place, format!("`{part}` is text, which `{key}` cannot take. Write a value, or use an input."));
        }
    }
}

/// What a service has depends on its type and its sign-in, and a workload need not have an identity.
fn lacks(project: &At<Project>, owner: Owner, attribute: Attribute) -> Option<String> {
    if workload::OF_IDENTITY.iter().any(|(own, _)| *own == attribute) {
        let workload = project.place_of(owner).cast::<Workload>();
        let has_none = workload.first_project_identity().is_none() && workload.added_identity().is_none();
        let message = format!(
            "`{owner}` holds none of the project's identities, and needs none, so it has no `{}`.",
            attribute.key
        );
        return (has_none && workload.identities().is_complete()).then_some(message);
    }
    let keys: Vec<&str> = project.attributes_of(owner).iter().map(|own| own.key).collect();
    let is_understood = project.kind_of(owner) != ResourceKind::Service;
    let hint = if attribute.is_secret { " A password or key needs `auth: password`." } else { "" };
    (is_understood && !keys.contains(&attribute.key))
        .then(|| format!("`{owner}` has no `{}`. Use {}.{hint}", attribute.key, crate::words::one_of(&keys)))
}
