//! What an import leaves to its user: the root, the environment, values, and whether to keep what is running.

use stowplan_core::words::{code, series};
use yew::prelude::*;

use crate::action::Choices;
use crate::dom;
use crate::importing::Offers;
use crate::widgets::{Choice, checkbox, div, labelled, prose, select, tag, text};

pub fn view(choices: &Choices, offers: &Offers, onchoose: &Callback<Choices>) -> Html {
    let change = |set: fn(&mut Choices, String)| {
        let choices = choices.clone();
        onchoose.reform(move |value| {
            let mut changed = choices.clone();
            set(&mut changed, value);
            changed
        })
    };
    let on_event = |set| change(set).reform(|event: Event| dom::value_of(&event));
    let mut rows = Vec::new();
    if offers.roots.len() > 1 {
        // The other choices may not suit another root.
        let onchoose = change(|choices, root| *choices = Choices { root: given(&root), ..Choices::default() });
        rows.push(one_of("Take", "All that fits together", &offers.roots, choices.root.as_deref(), onchoose));
    }
    if !offers.environments.is_empty() {
        let onchoose = change(|choices, name| choices.environment = given(&name));
        let chosen = choices.environment.as_deref();
        rows.push(one_of("Environment", "The one with most workloads", &offers.environments, chosen, onchoose));
    }
    if !offers.manageable.is_empty() {
        let names: Vec<_> = offers.manageable.iter().map(|name| code(name)).collect();
        let label = prose("", &format!("Use managed services for {}", series(&names, "and")));
        let onchange = on_event(|choices, _| choices.managed_services = !choices.managed_services);
        rows.push(checkbox(label, choices.managed_services, onchange));
    }
    if offers.can_adopt {
        let label = text("Keep what is running: reuse its names and its Terraform state, and destroy nothing");
        rows.push(checkbox(label, choices.adopt, on_event(|choices, _| choices.adopt = !choices.adopt)));
        let lines: String = choices.variables.iter().map(|(name, value)| format!("{name}={value}\n")).collect();
        let onchange = on_event(|choices, lines| choices.variables = variables_in(&lines));
        let mut fields = vec![labelled(
            "Values of variables, as NAME=VALUE on each line",
            html! { <textarea spellcheck="false" value={lines} {onchange} /> },
        )];
        if offers.has_workspaces {
            let (value, onchange) =
                (choices.workspace.clone(), on_event(|choices, name| choices.workspace = given(&name)));
            fields.push(labelled(
                "Terraform workspace",
                html! { <input type="text" placeholder="default" {value} {onchange} /> },
            ));
        }
        rows.push(tag("details", "", [tag("summary", "", [text("Other values")]), div("stack", fields)]));
    }
    Html::from_iter(rows)
}

fn one_of(label: &str, default: &str, all: &[String], chosen: Option<&str>, onchoose: Callback<String>) -> Html {
    let choices = std::iter::once(Choice::new("", default)).chain(all.iter().map(|name| Choice::plain(name)));
    labelled(label, select(chosen.unwrap_or(""), choices.collect(), onchoose).view())
}

fn given(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// A line without `=` gives an empty value. If it names no variable, the importers say so.
fn variables_in(lines: &str) -> Vec<(String, String)> {
    let pairs =
        lines.lines().filter(|line| !line.trim().is_empty()).map(|line| line.split_once('=').unwrap_or((line, "")));
    pairs.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())).collect()
}
