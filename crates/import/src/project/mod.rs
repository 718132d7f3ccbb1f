//! From roots to definitions: once for each stage, and then merged for an import or kept apart for a check.

mod adopt;
mod check;
mod choice;
mod conversion;
mod environments;
mod import;
mod repeats;
mod report;
mod switches;

use std::collections::HashMap;

pub use check::{CheckRequest, check};
use conversion::{Conversion, ConvertedStage, Mode};
pub use import::import;
use stowplan_core::{Finding, ReadError};

use crate::paths::{folder_of, name_of};

/// How the error starts that says so.
pub const NOTHING_FOUND: &str = "No container app, job or environment was found here.";

fn nothing_found(paths: &[String], findings: &[Finding]) -> ReadError {
    let unread = findings
        .iter()
        .find_map(|it| Some(format!(" {}:{}: {}", it.file.as_ref()?, it.line?, it.message)))
        .unwrap_or_default();
    let mut place = paths.first().map_or("", String::as_str);
    while paths.len() > 1 && !matches!(place, "" | "/") && !paths.iter().all(|it| it.starts_with(&format!("{place}/")))
    {
        place = folder_of(place);
    }
    let expected = "Stowplan reads its own definitions, Terraform, Bicep, ARM templates, az YAML and Compose.";
    let is_azd_file = matches!(paths, [only] if name_of(only).starts_with("azure.y"));
    let expected = if is_azd_file { "For an azd project, name the folder that holds this file." } else { expected };
    let is_hidden = matches!(paths, [only] if name_of(only).starts_with('.') && only.ends_with(".tf"));
    let expected = if is_hidden { "Terraform passes over a file whose name starts with a dot." } else { expected };
    let message = format!("{NOTHING_FOUND} {expected}{unread}");
    ReadError::in_file(if place.is_empty() { "." } else { place }, message)
}

/// Merges equal findings, and names the stages of those that not all of `stages` have.
fn distinct(findings: Vec<Finding>, stages: &[String]) -> Vec<Finding> {
    let mut merged: Vec<Finding> = Vec::new();
    let mut positions = HashMap::new();
    for finding in findings {
        let position = *positions
            .entry((finding.rule, finding.file.clone(), finding.line, finding.message.clone()))
            .or_insert(merged.len());
        match merged.get_mut(position) {
            Some(earlier) => {
                earlier.stages.extend(finding.stages);
                earlier.occurrences.extend(finding.occurrences);
                for related in finding.related {
                    if !earlier.related.contains(&related) {
                        earlier.related.push(related);
                    }
                }
            }
            None => merged.push(finding),
        }
    }
    merged.iter_mut().for_each(|finding| finding.name_stages(stages.len()));
    merged
}
