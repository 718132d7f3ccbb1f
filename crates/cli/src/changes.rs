//! A diff for a terminal, and for a pull request.

use stowplan_core::words::{code, count, markdown_text, series};
use stowplan_core::{Change, Diff, Effect, Target};

use crate::report::printable;

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_MARKDOWN: usize = 60_000;
/// In Markdown, further details and causes of one change are only counted.
const MAX_LISTED: usize = 10;

fn no_changes(diff: &Diff) -> &'static str {
    if diff.is_complete { "No changes." } else { "Not all could be compared, so changes may be missing." }
}

pub fn text(diff: &Diff, target: Target) -> String {
    let mut lines = Vec::new();
    if diff.changes.is_empty() || !diff.is_complete {
        lines.push(no_changes(diff).to_owned());
    }
    for group in diff.across_stages().chunk_by(|(a, _), (b, _)| a.effect == b.effect) {
        lines.push(format!("{}:", group[0].0.effect.in_words(target)));
        for (change, stages) in group {
            let from = change.from.as_ref().map_or(String::new(), |from| format!(", from {from}"));
            lines.push(format!("  {}{from}{}", change.address, in_stages(stages)));
            lines.extend(change.details.iter().map(|detail| format!("    {detail}")));
            if !change.causes.is_empty() {
                let causes: Vec<_> = change.causes.iter().map(ToString::to_string).collect();
                lines.push(format!("    Because of {}.", series(&causes, "and")));
            }
            lines.extend(change.advice.iter().map(|advice| format!("    {advice}")));
        }
    }
    if !diff.cost.is_empty() {
        lines.push("Cost, at list prices:".to_owned());
        lines.extend(diff.cost.iter().map(|change| format!("  {}", change.in_words())));
    }
    if !diff.not_compared.is_empty() {
        lines.push("Not compared:".to_owned());
        lines.extend(diff.not_compared.iter().map(|sentence| format!("  {sentence}")));
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn in_stages(stages: &[&str]) -> String {
    if stages.is_empty() { String::new() } else { format!(" (in {})", series(stages, "and")) }
}

pub fn markdown(diff: &Diff, target: Target) -> String {
    let merged = diff.across_stages();
    let groups: Vec<_> = merged.chunk_by(|(a, _), (b, _)| a.effect == b.effect).collect();
    let mut out = format!("## What this deploys with {}\n\n", target.title());
    if groups.is_empty() || !diff.is_complete {
        out += &format!("{}\n", no_changes(diff));
    } else {
        out += &format!("{}\n", verdict(diff));
    }
    for group in groups {
        out += &format!("\n### {} ({})\n\n", group[0].0.effect.in_words(target), group.len());
        for (position, (change, stages)) in group.iter().enumerate() {
            if out.len() > MAX_MARKDOWN {
                out += &format!("- And {} more, which `stowplan diff` lists.\n", group.len() - position);
                break;
            }
            out += &item(change, stages);
        }
    }
    if !diff.cost.is_empty() {
        out += "\n### Cost, at list prices\n\n";
        out.extend(diff.cost.iter().map(|change| format!("- {}\n", prose(&change.in_words()))));
    }
    if !diff.not_compared.is_empty() {
        out += "\n### Not compared\n\n";
        out.extend(diff.not_compared.iter().map(|sentence| format!("- {}\n", prose(sentence))));
    }
    out
}

fn verdict(diff: &Diff) -> String {
    let mut lost: Vec<_> =
        diff.changes.iter().filter(|it| it.effect <= Effect::Replace).map(|it| &it.address).collect();
    lost.sort_unstable();
    lost.dedup();
    if lost.is_empty() {
        "Nothing is destroyed or replaced.".to_owned()
    } else {
        format!("**This destroys or replaces {}.**", count(lost.len(), "resource"))
    }
}

fn item(change: &Change, stages: &[&str]) -> String {
    let from = change.from.as_ref().map_or(String::new(), |from| format!(", from {}", code(from)));
    let mut out = format!("- {}{from}{}", code(&change.address), markdown_text(&in_stages(stages)));
    if !change.causes.is_empty() {
        let causes = listed(change.causes.iter().map(ToString::to_string).collect());
        out += &format!(", because of {}", series(&causes, "and"));
    }
    out += "\n";
    let lines = listed(change.details.clone()).into_iter().chain(change.advice.iter().map(|advice| prose(advice)));
    out.extend(lines.map(|line| format!("  - {line}\n")));
    out
}

fn listed(texts: Vec<String>) -> Vec<String> {
    let mut items: Vec<String> = texts.iter().take(MAX_LISTED).map(|text| code(text)).collect();
    if texts.len() > MAX_LISTED {
        items.push(format!("{} more", texts.len() - MAX_LISTED));
    }
    items
}

/// A sentence in which backticks enclose code. A stray one of the user's can only turn prose into code.
fn prose(sentence: &str) -> String {
    let pieces = sentence.split('`').enumerate();
    pieces.map(|(position, piece)| if position % 2 == 0 { markdown_text(piece) } else { code(piece) }).collect()
}
