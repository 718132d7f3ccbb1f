//! Edits travel in reports, so one that would repeat any part of a secret is left out of them.

use std::collections::HashSet;

use stowplan_core::document::{Node, Path};
use stowplan_core::reference::{self, Part};
use stowplan_core::secrets::{is_credential, is_credential_name, sensitive_paths};

use super::trial;
use crate::checked::Checked;

const MIN_WORD_LENGTH: usize = 3;

pub fn withhold_edits(checked: &mut Checked) {
    for finding in &mut checked.findings {
        let as_checked = finding.clone();
        for (fix, own) in finding.fixes.iter_mut().zip(&as_checked.fixes).filter(|(it, _)| !it.text_edits.is_empty()) {
            let Some((part, own)) = trial::holders(&as_checked, own, &checked.parts).next() else { continue };
            // A slip may be known as a secret only once it is mended.
            let mut mended = part.document.clone();
            mended.apply(&own.edits);
            let mut secret_words = HashSet::new();
            for document in [&part.document, &mended] {
                secret_words.extend(secret_values(document).iter().flat_map(|it| words(it)).map(String::from));
            }
            if fix.text_edits.iter().flat_map(|edit| words(&edit.text)).any(|word| secret_words.contains(word)) {
                fix.text_edits.clear();
            }
        }
    }
}

/// The text of each, without its references.
fn secret_values(document: &Node) -> Vec<String> {
    let mut texts: Vec<&str> = sensitive_paths(document).iter().filter_map(|it| document.at(it)?.scalar()).collect();
    document.walk(&Path::root(), &mut |path, node| {
        let key = path.last().and_then(|step| step.key()).unwrap_or_default();
        texts.extend(node.scalar().filter(|text| is_credential(key, text)));
        let settings =
            node.scalar().unwrap_or_default().split(['?', '&', ';', ' ']).filter_map(|it| it.split_once('='));
        texts.extend(settings.filter(|(name, _)| is_credential_name(name)).map(|(_, value)| value));
        if node.get("name").and_then(Node::scalar).is_some_and(is_credential_name) {
            texts.extend(node.get("value").and_then(Node::scalar));
        }
    });
    let mut values = Vec::new();
    for text in texts {
        for part in reference::parse(text).unwrap_or(vec![Part::Literal(text)]) {
            if let Part::Literal(literal) = part {
                values.push(literal.to_owned());
            }
        }
    }
    values
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() >= MIN_WORD_LENGTH)
}
