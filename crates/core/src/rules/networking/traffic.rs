//! Revisions, labels and traffic.

use crate::document::Node;
use crate::resources::NameFormat;
use crate::rules::*;
use crate::schema::Traffic;
use crate::simulate::traffic::balance;

const SPLITTING: &str = docs!("traffic-splitting");
const MAX_REVISION_NAME: usize = 54;

pub const RULES: &[Rule] = &[
    Rule {
        name: "traffic-sum",
        level: Level::Error,
        why: "Traffic weights must add up to 100. Terraform does not check it. In Single mode, where weights do not \
              apply, it is a warning.",
        source: SPLITTING,
        check: Check::App(|app, report| {
            let (list, entries) = (app.ingress().traffic(), entries(app));
            let Some(weights) = entries.iter().map(|entry| entry.weight().get()).collect::<Option<Vec<_>>>() else {
                return;
            };
            let sum: i64 = weights.iter().sum();
            if sum == 100 || weights.is_empty() || !list.is_complete() {
                return;
            }
            let finding = report.add(&list, format!("The traffic weights add up to {sum}, and Azure needs 100."));
            finding.shown_at(&entries[0].weight()).only_warn_if(app.is_multi_revision() != Some(true));
            // Of two weights, one is usually meant.
            let splits = match weights[..] {
                [first, second] => vec![vec![first, 100 - first], vec![100 - second, second]],
                _ => vec![balance(&weights, 100)],
            };
            for split in splits {
                let words: Vec<_> = split.iter().map(i64::to_string).collect();
                let edits: Vec<_> =
                    entries.iter().zip(&split).map(|(entry, weight)| entry.weight().set(weight)).collect();
                finding.fix(format!("Use {}", crate::words::series(&words, "and")), edits);
            }
        }),
    },
    Rule {
        name: "traffic-target-missing",
        level: Level::StricterInAzurerm,
        why: "Each traffic entry names a revision or follows the latest. azurerm refuses one that does neither, but \
              only at plan.",
        source: SPLITTING,
        check: Check::App(|app, report| {
            for entry in entries(app)
                .iter()
                .filter(|it| it.is_set() && it.latest_revision().is_off() && it.revision_name().is_blank())
            {
                let finding =
                    report.add(entry, "This traffic entry names no revision, and is not marked `latestRevision`.");
                if !entries(app).iter().any(|other| other.latest_revision().is_on()) {
                    finding.fix("Follow the latest revision", [entry.latest_revision().set(true)]);
                }
            }
        }),
    },
    Rule {
        name: "traffic-latest-and-name",
        level: Level::Warning,
        why: "An entry that follows the latest revision cannot also name one. azurerm drops the name, and shows a \
              change on every plan.",
        source: AZURERM,
        check: Check::App(|app, report| {
            for entry in entries(app).iter().filter(|it| it.latest_revision().is_on() && it.revision_name().is_given())
            {
                report
                    .add(entry, "This traffic entry follows the latest revision and also names one.")
                    .fix("Follow the latest", [entry.revision_name().remove()])
                    .fix("Keep the named revision", [entry.latest_revision().remove()]);
            }
        }),
    },
    Rule {
        name: "traffic-entry-twice",
        level: Level::Warning,
        why: "Only one traffic entry can follow the latest revision, and a label routes to exactly one.",
        source: SPLITTING,
        check: Check::App(|app, report| {
            let entries = entries(app);
            for (entry, _) in repeats(&entries, |entry| entry.latest_revision().is_on().then_some(())) {
                report.add(entry, "Two traffic entries follow the latest revision. Name a revision in one.");
            }
            for (entry, _) in repeats(&entries, |entry| entry.label().get().filter(|label| !label.is_empty())) {
                report.add(&entry.label(), "Two traffic entries have this label, which can route to only one.");
            }
        }),
    },
    Rule {
        name: "traffic-revision-name",
        level: Level::Error,
        why: "A traffic entry takes the full name of a revision: the app's name, two hyphens and the suffix.",
        source: report!("1443"),
        check: Check::App(|app, report| {
            let Some(app_name) = app.base().azure_name() else { return };
            for name in entries(app).iter().map(|entry| entry.revision_name()) {
                // Of a name whose suffix is an input without a value, the start is still known.
                let typed = name.raw().filter(|it| it.split("${{").next().is_some_and(|start| start.contains("--")));
                if let Some(text) = name.get().or(typed.map(Into::into)).filter(|text| {
                    !text.is_empty() && !text.to_lowercase().starts_with(&format!("{}--", app_name.to_lowercase()))
                }) {
                    let suffix = text
                        .split_once("--")
                        .map(|(_, it)| it)
                        .or(text.strip_prefix(&format!("{app_name}-")))
                        .unwrap_or(&text);
                    let full = format!("{app_name}--{suffix}");
                    // Azure's documentation also shows names with one hyphen.
                    let is_doubtful = !report.is_azurerm && text.starts_with(&format!("{app_name}-"));
                    let finding = report.add(
                        &name,
                        format!(
                            "The revision name `{text}` does not start with `{app_name}--`, so it is no revision of \
                             this app."
                        ),
                    );
                    let edit = if name.get().is_some() { name.set(&full) } else { name.replace(Node::text(&full)) };
                    finding.only_warn_if(is_doubtful).fix(format!("Use {full}"), [edit]);
                }
            }
        }),
    },
    Rule {
        name: "traffic-split-in-single-mode",
        level: Level::Warning,
        why: "In Single mode one revision runs and takes all traffic, whatever the weights.",
        source: SPLITTING,
        check: Check::App(|app, report| {
            if entries(app).iter().filter(|entry| entry.weight().get() > Some(0)).count() > 1
                && app.is_multi_revision() == Some(false)
            {
                let edit = app.configuration().active_revisions_mode().set("Multiple");
                report
                    .add(
                        &app.ingress().traffic(),
                        "Traffic is split, but in Single revision mode only one revision runs.",
                    )
                    .fix("Use Multiple mode", [edit]);
            }
        }),
    },
    Rule {
        name: "traffic-unknown-revision",
        level: Level::Note,
        why: "Traffic can go only to a revision that exists. That is normal on an update, and impossible when the app \
              is first created.",
        source: "https://github.com/hashicorp/terraform-provider-azurerm/issues/24042",
        check: Check::App(|app, report| {
            let Some(own) = app.template().revision_suffix().get().or(app
                .template()
                .revision_suffix()
                .is_absent()
                .then(|| "".into()))
            else {
                return;
            };
            let is_foreign = |name: &str| name.split_once("--").is_some_and(|(_, suffix)| suffix != own);
            if let Some(name) = entries(app)
                .iter()
                .map(|it| it.revision_name())
                .find(|it| it.comparable().is_some_and(|it| is_foreign(&it)))
            {
                let advice = if report.is_source { "" } else { " `blueGreen` works from the start." };
                report.add(&name, format!("Nothing here creates that revision, so a first deployment fails.{advice}"));
            }
        }),
    },
    Rule {
        name: "traffic-latest-gets-none",
        level: Level::Note,
        why: "With all traffic pinned to named revisions, a new revision starts and receives nothing.",
        source: SPLITTING,
        check: Check::App(|app, report| {
            let entries = entries(app);
            if !entries.is_empty()
                && app.is_multi_revision() == Some(true)
                && app.ingress().traffic().is_complete()
                && entries.iter().all(|it| it.latest_revision().is_off() && it.revision_name().is_given())
                && app.template().revision_suffix().is_absent()
            {
                report.add(
                    &app.ingress().traffic(),
                    "All traffic is pinned to named revisions, so new ones will receive none.",
                );
            }
        }),
    },
    Rule {
        name: "blue-green-conflict",
        level: Level::Warning,
        why: "Blue/green releases need ingress, and set the revision mode, the suffix and the traffic list themselves.",
        source: "docs/targets.md",
        check: Check::App(|app, report| {
            if !app.blue_green().is_on() {
                return;
            }
            if app.ingress().is_absent() {
                report
                    .add(&app.blue_green(), "Blue/green releases move traffic, and this app has no ingress.")
                    .fix("Turn them off", [app.blue_green().remove()]);
                return;
            }
            let mode = app.configuration().active_revisions_mode();
            let overridden: [&Place; 3] = [&app.ingress().traffic(), &app.template().revision_suffix(), &mode];
            for place in
                overridden.into_iter().filter(|it| it.is_set() && !(it.path == mode.path && mode.is("Multiple")))
            {
                report
                    .add(place, format!("Blue/green releases replace this `{}`.", place.field.key))
                    .fix("Remove it", [place.remove()]);
            }
        }),
    },
    Rule {
        name: "label-format",
        level: Level::Error,
        why: "A label has at most 64 lower-case letters, digits and single hyphens, with a letter first. With the \
              app's name it must also fit a DNS label of 63.",
        source: docs!("revisions"),
        check: Check::App(|app, report| {
            let format = NameFormat { noun: "label", length: (1, 64), ..NameFormat::STRICT };
            for label in entries(app).iter().map(|entry| entry.label()) {
                format.check(&label, report);
                if let Some((name, text)) = app
                    .base()
                    .azure_name()
                    .zip(label.get())
                    .filter(|(name, it)| format.is_valid(it) && name.len() + 3 + it.len() > 63)
                {
                    report
                        .add(
                            &label,
                            format!("The host `{name}---{text}` is longer than the 63 characters of a DNS label."),
                        )
                        .only_warn();
                }
            }
        }),
    },
    Rule {
        name: "revision-suffix-format",
        level: Level::Error,
        why: "A revision suffix has lower-case letters, digits and single hyphens, and at most 54 characters together \
              with the app's name. Terraform checks none of it.",
        source: report!("1443"),
        check: Check::App(|app, report| {
            let (suffix, format) = (
                app.template().revision_suffix(),
                NameFormat { noun: "revision suffix", length: (1, 64), allows_digit_first: true, ..NameFormat::STRICT },
            );
            format.check(&suffix, report);
            if let Some((name, text)) =
                app.base().azure_name().zip(suffix.get()).filter(|(_, text)| format.is_valid(text))
                && name.len() + 2 + text.len() > MAX_REVISION_NAME
            {
                let message = format!(
                    "The revision name `{name}--{text}` is too long: Azure takes {MAX_REVISION_NAME} characters. \
                     Shorten the suffix."
                );
                // Whether the two hyphens count is not known.
                report.add(&suffix, message).only_warn_if(name.len() + text.len() <= MAX_REVISION_NAME);
            }
        }),
    },
    Rule {
        name: "revision-suffix-reused",
        level: Level::Warning,
        why: "A suffix is spent for the life of the app. ARM, Bicep and azapi send a fixed one again with the next \
              change, which is refused.",
        source: "https://github.com/Azure/terraform-azurerm-avm-res-app-containerapp/issues/115",
        check: Check::App(|app, report| {
            let suffix = app.template().revision_suffix();
            let is_fixed = suffix.raw().is_some_and(|text| !text.is_empty() && !crate::reference::has_reference(text));
            let is_routed_to = entries(app).iter().any(|entry| entry.revision_name().is_given());
            let is_reported = report.findings.last().is_some_and(|finding| finding.path == suffix.path);
            if is_fixed && !report.is_azurerm && !is_routed_to && !is_reported {
                report
                    .add(
                        &suffix,
                        "A fixed revision suffix works once: the next change to the template is refused unless the \
                         suffix changes too. Take it from an input, or leave it out.",
                    )
                    .fix("Let Azure name revisions", [suffix.remove()]);
            }
        }),
    },
];

fn entries<'a>(app: &At<'a, App>) -> Vec<At<'a, Traffic>> {
    if app.blue_green().is_on() { Vec::new() } else { app.ingress().traffic().items() }
}
