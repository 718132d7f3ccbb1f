//! What follows from the declarations alone: types, options and ranges.

use super::keys::unknown_keys;
use crate::document::{Edit, Node, Path};
use crate::inputs::MAX_STAGES;
use crate::rules::*;
use crate::schema::{
    Any, FORMAT_VERSION, Kind, Narrowed, Probe, REST, Range, Read, ScaleRule, Storage, UNLIMITED, parse_decimal,
    parse_flag, parse_integer,
};
use crate::words::{closest, did_you_mean, one_of};

const MAX_WORKLOADS: usize = 1000;
const MAX_ENTRIES: usize = 10_000;

pub const RULES: &[Rule] = &[
    Rule {
        name: "format-version",
        level: Level::TypeError,
        why: "A definition says which version of the format it follows, so that a release never misreads a later one.",
        source: MANUAL,
        check: Check::Project(|project, report| {
            if let Some(version) = project.version().get().filter(|version| *version != FORMAT_VERSION) {
                report.add(
                    &project.version(),
                    format!(
                        "This definition has format {version}, and this Stowplan reads format {FORMAT_VERSION}. Use a \
                         newer Stowplan."
                    ),
                );
            }
        }),
    },
    Rule {
        name: "project-size",
        level: Level::TypeError,
        why: "Stowplan takes at most 1,000 apps and jobs in one project, 1,000 stages, and 10,000 entries in any other \
              list or map.",
        source: MANUAL,
        check: Check::Project(|project, report| {
            let count = project.apps().keys().len() + project.jobs().keys().len();
            if count > MAX_WORKLOADS {
                report.add(
                    &project.apps(),
                    format!("The project has {count} workloads, and the most is {MAX_WORKLOADS}. Split it."),
                );
            }
            let count = project.stages().keys().len();
            if count > MAX_STAGES {
                let message = format!("The project has {count} stages, and the most is {MAX_STAGES}. Split it.");
                report.add(&project.stages(), message);
            }
            for (path, count) in overlong(project.scope.document, &Path::root()) {
                let message = format!("This has {count} entries, and the most is {MAX_ENTRIES}.");
                report.add(&path.ancestors().find_map(|path| project.descend(path)).unwrap_or(project.cast()), message);
            }
        }),
    },
    Rule {
        name: "value-type",
        level: Level::TypeError,
        why: "Each field holds text, a number, true or false, a list or a set of keys. Anything else cannot be \
              rendered.",
        source: MANUAL,
        check: Check::Field(check_type),
    },
    Rule {
        name: "value-required",
        level: Level::TypeError,
        why: "Azure, or the output's language, has no default for this field.",
        source: API,
        check: Check::Field(check_required),
    },
    Rule {
        name: "value-option",
        level: Level::Error,
        why: "The field takes one of a few words. Letter case does not matter, unless an input supplies the word.",
        source: API,
        check: Check::Field(|place, report| {
            // A service's `type` has a rule that cannot be switched off.
            let has_own_rule = place.field.options == crate::services::NAMES;
            if place.field.options.is_empty() || place.field.is_open || !place.kind.is_scalar() || has_own_rule {
                return;
            }
            let Read::Known(text) = place.resolve() else { return };
            let is_from_input = place.raw() != Some(&text);
            let is_of_service = is_from_input && place.path.starts_with(&place.project().services().path);
            match place.field.option(&text) {
                // The output compares a service's options with their usual spelling.
                Some(option) if is_from_input && option != text && (report.is_azurerm || is_of_service) => {
                    let taker = if is_of_service { "a service" } else { "azurerm" };
                    let message =
                        format!("An input gives `{}` as `{text}`, and {taker} takes only `{option}`.", place.field.key);
                    report.add(place, message).safe_fix(format!("Use {option}"), [place.set(option)]);
                }
                None if !text.is_empty() => {
                    let message =
                        format!("`{}` cannot be `{text}`. Use {}.", place.field.key, one_of(place.field.options));
                    // Azure's documentation describes this mode, which its stable API does not list.
                    let is_labels_mode =
                        place.field.key == "activeRevisionsMode" && text.eq_ignore_ascii_case("labels");
                    let is_doubtful = is_labels_mode && !report.is_azurerm;
                    let finding = report.add(place, message).only_warn_if(is_doubtful);
                    if let Some(option) = closest(&text, place.field.options) {
                        finding.fix(format!("Use {option}"), [place.set(option)]);
                    }
                }
                _ => {}
            }
        }),
    },
    Rule {
        name: "value-range",
        level: Level::Error,
        why: "Azure refuses a number outside the field's documented range.",
        source: API,
        check: Check::Field(|place, report| check_range(place, place.field.range, "Azure", report)),
    },
    Rule {
        name: "value-range-unusual",
        level: Level::StricterInAzurerm,
        why: "azurerm refuses a number outside this range, and no source says what Azure makes of one.",
        source: AZURERM,
        check: Check::Field(|place, report| check_narrower_range(place, Narrowed::ProbablyByAzure, report)),
    },
    Rule {
        name: "value-range-azurerm",
        level: Level::AzurermOnly,
        why: "azurerm refuses some numbers that Azure takes, such as more than 300 replicas or a grace period above \
              ten minutes.",
        source: AZURERM,
        check: Check::Field(|place, report| check_narrower_range(place, Narrowed::ByAzurerm, report)),
    },
    Rule {
        name: "exactly-one-kind",
        level: Level::TypeError,
        why: "A probe is either HTTP or TCP, a scale rule is of one kind, and a file share is either SMB or NFS.",
        source: API,
        check: Check::Field(|place, report| {
            let noun = match place.kind {
                kind if kind.is::<Probe>() => "probe",
                kind if kind.is::<ScaleRule>() => "scale rule",
                kind if kind.is::<Storage>() => "file share",
                _ => return,
            };
            let kinds: Vec<_> =
                place.children::<Any>().into_iter().filter(|child| child.kind.shape().is_some()).collect();
            let keys = one_of(&kinds.iter().map(|kind| kind.field.key).collect::<Vec<_>>());
            let set: Vec<_> = kinds.iter().filter(|kind| kind.is_set()).collect();
            if set.is_empty() && place.is_complete() && unknown_keys(place).is_empty() {
                report.add(place, format!("This {noun} does not say which kind it is. Give it {keys}."));
            } else if let [first, others @ ..] = &set[..]
                && !others.is_empty()
            {
                let edits: Vec<_> = others.iter().map(|other| other.remove()).collect();
                report
                    .add(place, format!("This {noun} is of several kinds. Keep one of {keys}."))
                    .fix(format!("Keep {}", first.field.key), edits);
            }
        }),
    },
    Rule {
        name: "import-incomplete",
        level: Level::Warning,
        why: "The key `...` stands for what an import could not evaluate. Rules keep quiet about what it may hold, \
              and no output has it.",
        source: "docs/importing.md",
        check: Check::Field(|place, report| {
            let Some(node) = place.node.filter(|_| !place.kind.is_scalar()) else { return };
            let in_items = node
                .items()
                .iter()
                .enumerate()
                .filter_map(|(index, item)| Some((place.path.index(index), item.get(REST)?)));
            for (path, rest) in in_items.chain(node.get(REST).map(|rest| (place.path.key(REST), rest))) {
                // The expansion leaves one for a field that it cannot make out, and that field has its own finding.
                if rest.cause().is_some() {
                    continue;
                }
                let source = rest.scalar().filter(|text| !text.is_empty()).unwrap_or("the rest");
                let key = place.key();
                if report.is_source {
                    let message = format!("Part of `{key}` has no value before deployment: {source}.");
                    report.add(place, message).severity = Severity::Note;
                } else {
                    let problem = format!("Part of `{key}` could not be imported: {source}.");
                    let message = format!("{problem} Add it by hand, or the output will lack it.");
                    report.add(place, message).fix("Mark it complete", [Edit::Remove(path)]);
                }
            }
        }),
    },
    Rule {
        name: "ignore-invalid",
        level: Level::Warning,
        why: "A rule is switched off by its exact name, with a reason for the next reader. Type errors stay on.",
        source: "docs/rules.md",
        check: Check::Field(|place, report| {
            if place.field.key != "ignore" || place.kind.is_scalar() {
                return;
            }
            for entry in place.children::<crate::schema::Text>() {
                let name = entry.key();
                let message = match Rule::named(name) {
                    None => format!(
                        "There is no rule `{name}`.{}",
                        did_you_mean(closest(name, Rule::all().map(|rule| rule.name)))
                    ),
                    Some(rule) if !rule.can_be_switched_off() => {
                        format!("`{name}` reports type errors, and cannot be switched off.")
                    }
                    Some(_) if entry.raw().is_none_or(|reason| reason.trim().is_empty()) => {
                        format!("`{name}` stays on until you give a reason for switching it off.")
                    }
                    Some(_) => continue,
                };
                report.add(&entry, message);
            }
        }),
    },
];

/// Each list or map with too many entries, and their number.
fn overlong(node: &Node, path: &Path) -> Vec<(Path, usize)> {
    let count = node.items().len() + node.entries().len();
    if count > MAX_ENTRIES {
        return vec![(path.clone(), count)];
    }
    let mut found = Vec::new();
    for (index, item) in node.items().iter().enumerate().filter(|(_, item)| item.scalar().is_none()) {
        found.extend(overlong(item, &path.index(index)));
    }
    for (key, child) in node.entries().iter().filter(|(_, child)| child.scalar().is_none()) {
        found.extend(overlong(child, &path.key(key.clone())));
    }
    found
}

fn check_type(place: &Place, report: &mut Report) {
    let Some(node) = place.node else { return };
    let key = place.key();
    let expected = match place.kind {
        _ if place.is_short() => return,
        Kind::List(_) if node.is_list() => return check_items(place, report),
        Kind::List(_) => "a list",
        Kind::Object(_) | Kind::Map(_) if node.is_map() => return,
        Kind::Object(_) | Kind::Map(_) => "a set of keys and values",
        Kind::Text if node.scalar().is_some() => return,
        Kind::Text => "text",
        Kind::Integer => "a whole number",
        Kind::Decimal => "a number",
        Kind::Flag => "true or false",
    };
    if !place.kind.is_scalar() || node.scalar().is_none() {
        let finding = report.add(place, format!("`{key}` must be {expected}."));
        if matches!(place.kind, Kind::List(item) if item.is_scalar() != node.is_map())
            && !place.field.is_secret
            && key != "secrets"
        {
            finding.fix("Make it a list of one", [place.replace(Node::list([node.clone()]))]);
        }
        return;
    }
    let Read::Known(text) = place.resolve() else { return };
    let is_valid = match place.kind {
        Kind::Integer => parse_integer(&text).is_some(),
        Kind::Decimal => parse_decimal(&text).is_some(),
        _ => parse_flag(&text).is_some(),
    };
    if is_valid {
        return;
    }
    if place.field.key == "secret" {
        let message = "`secret` must be true or false. The value of a secret input is given at deployment.";
        report.add(place, message).fix("Make it true", [place.set(true)]);
        return;
    }
    let finding = report.add(place, format!("`{key}` is `{text}`, but must be {expected}."));
    // Kubernetes writes half a core as 500m.
    if let Some(millis) = text.strip_suffix('m').and_then(parse_integer).filter(|_| key == "cpu") {
        let cores = millis as f64 / 1000.0;
        finding.safe_fix(format!("Use {cores}"), [place.set(cores)]);
    }
}

fn check_items(list: &Place, report: &mut Report) {
    // An argument may be empty text, and a name may not.
    let is_empty = |item: &&At<Any>| !item.is_set() || list.field.refers.is_some() && item.raw() == Some("");
    for item in list.children::<Any>().iter().filter(is_empty).rev() {
        report.add(item, format!("An item of `{}` is empty.", list.field.key)).fix("Remove it", [item.remove()]);
    }
}

fn check_required(place: &Place, report: &mut Report) {
    if !place.is_set() || !place.is_complete() {
        return;
    }
    let Kind::Object(shape) = place.kind else {
        let workloads = place.children::<Any>().into_iter().filter(|_| matches!(place.field.key, "apps" | "jobs"));
        for workload in workloads.filter(|workload| !workload.is_set()) {
            report.add(&workload, format!("`{}` is empty. Give it a `template` with a container.", workload.key()));
        }
        return;
    };
    for field in shape.fields().filter(|field| field.is_required) {
        let child = place.child::<Any>(field);
        let is_empty_list =
            field.key == "containers" && child.node.is_some_and(|node| node.is_list() && node.items().is_empty());
        let is_missing = !child.is_set() || is_empty_list;
        if !is_missing || !unknown_keys(place).is_empty() {
            continue;
        }
        let finding = report.add(&child, format!("`{}` is required. {}", field.key, field.help));
        if field.key == "stowplan" {
            finding.safe_fix("Add it", [child.set(FORMAT_VERSION), Edit::Move(child.path.clone(), 0)]);
        }
    }
}

fn check_narrower_range(place: &Place, by: Narrowed, report: &mut Report) {
    if let Some((range, _)) = place.field.narrower_range.filter(|(_, it)| *it == by)
        && place.cast::<crate::schema::Integer>().get().is_some()
    {
        check_range(place, Some(range), "azurerm", report);
    }
}

fn check_range(place: &Place, range: Option<Range>, who: &str, report: &mut Report) {
    let Some((min, max)) = range else { return };
    let Some(number) = place.resolve().known().and_then(|text| parse_integer(&text)) else { return };
    if (min.into()..=max.into()).contains(&number) {
        return;
    }
    // The fix must not run into the next limit.
    let narrower = place.field.narrower_range.map(|(range, _)| range).filter(|_| report.is_azurerm);
    let (least, most) = narrower.unwrap_or((min, max));
    let nearest =
        number.clamp(least.into(), crate::rules::workloads::probes::most_for_type(place).unwrap_or(most.into()));
    let allowed = if max == UNLIMITED { format!("at least {min}") } else { format!("{min} to {max}") };
    let finding = report.add(place, format!("`{}` is {number}, but {who} takes {allowed}.", place.field.key));
    finding.fix(format!("Use {nearest}"), [place.set(nearest)]);
    if place.field.narrower_range == Some(((min, max), Narrowed::ByAzurerm)) {
        crate::rules::deployment::targets::offer_azapi(place, finding);
    }
}
