//! Findings at the lines of a user's own files, and the map of what those deploy.

use yew::prelude::*;

use crate::findings;
use crate::host::{Entry, Review};
use crate::widgets::{Fold, div, prose, tag, text};

const MAX_LISTED: usize = 200;

pub fn review(review: &Review) -> Html {
    let all = review.findings();
    let verdict = if all.is_empty() { "No findings." } else { "" };
    let mut parts = vec![
        tag("h3", "", [text("The files as they are")]),
        prose("help", &format!("{verdict} {}", review.coverage())),
        list("file-findings", &all, &review.excerpts()),
    ];
    let gaps: Vec<Html> = review.not_checked().iter().take(MAX_LISTED).map(|it| tag("li", "", lines(it, ""))).collect();
    if !gaps.is_empty() {
        parts
            .push(html! { <Fold title="What was not checked" is_needed=false>{ tag("ul", "sentences", gaps) }</Fold> });
    }
    if let Some(svg) = review.map() {
        let label = format!("Map. {}", review.arrows().join(". "));
        parts.push(html! {
            <div class="source-map" role="img" tabindex="0" aria-label={label}>
                { Html::from_html_unchecked(svg.into()) }
            </div>
        });
    }
    div("stack", parts)
}

/// The gravest first. `excerpts` has the line of each finding, or is empty.
pub fn list(class: &'static str, all: &[Entry], excerpts: &[String]) -> Html {
    let mut entries = Vec::new();
    for severity in ["error", "warning", "note"] {
        for (position, finding) in all.iter().enumerate() {
            if finding.text("severity").as_deref() == Some(severity) && entries.len() < MAX_LISTED {
                entries
                    .push(findings::entry(severity, lines(finding, excerpts.get(position).map_or("", String::as_str))));
            }
        }
    }
    if all.len() > MAX_LISTED {
        entries.push(tag("li", "help", [text(&format!("And {} more.", all.len() - MAX_LISTED))]));
    }
    tag("ul", class, entries)
}

fn lines(entry: &Entry, excerpt: &str) -> Vec<Html> {
    let field = |key| entry.text(key).unwrap_or_default();
    let mut lines = vec![prose("", &field("message"))];
    lines.extend(entry.line().map(|line| prose("address", &format!("{}:{line}", field("file")))));
    if !excerpt.is_empty() {
        lines.push(tag("code", "excerpt", [text(excerpt)]));
    }
    lines
}
