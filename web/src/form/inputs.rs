//! An input, with its value in every stage beside its default.

use stowplan_core::document::Node;
use stowplan_core::editing::relevance;
use stowplan_core::inputs::inputs_in;
use stowplan_core::schema::{At, Input};
use stowplan_core::{Finding, Severity};
use yew::prelude::*;

use super::{Control, Form, fold, own_fields};
use crate::widgets::div;

pub fn input(form: &Form, input: &At<Input>) -> Html {
    let is_secret = input.secret().is_on();
    let default = input.default();
    let mut values = vec![if is_secret && !default.is_set() { Html::default() } else { form.field(&default) }];
    for stage in input.project().stages().values() {
        let value = stage.inputs().get(input.key());
        let mut control = Control::new(form, &value);
        control.label = format!("In {}", stage.key());
        control.placeholder = default.raw().unwrap_or_default().to_owned();
        (control.help, control.keeps_empty) = ("Left out, it is the default.", false);
        control.caused = caused_by(form, input, stage.key());
        values.push(if is_secret && !value.is_set() { Html::default() } else { control.view() });
    }
    values.extend([form.field(&input.secret()), form.field(&input.description())]);
    Html::from_iter([div("grid", values), more(form, input)])
}

fn more(form: &Form, input: &At<Input>) -> Html {
    let kind = input.kind();
    let advanced: Vec<_> = own_fields(input).into_iter().filter(|place| relevance::is_advanced(place)).collect();
    let is_needed =
        form.needs_attention(&kind) || advanced.iter().any(|place| place.is_set() || form.needs_attention(place));
    let mut controls = vec![form.field(&kind)];
    controls.extend(advanced.iter().map(|place| form.field(place)));
    fold("More: Type, Allowed values, Minimum, …".to_owned(), is_needed, div("grid", controls))
}

/// The findings that hold in this stage but not in all, at a field that uses the input.
fn caused_by<'a>(form: &Form<'a>, input: &At<Input>, stage: &str) -> Vec<&'a Finding> {
    let uses_input = |node: &Node| node.scalar().is_some_and(|text| inputs_in(text).contains(&input.key()));
    let is_caused = |finding: &&Finding| {
        let Some(node) = input.scope.document.at(&finding.path) else { return false };
        let is_used = uses_input(node) || node.entries().iter().any(|(_, field)| uses_input(field));
        is_used && finding.severity > Severity::Note && finding.stages.iter().any(|own| own == stage)
    };
    form.ui.analysis.findings.iter().filter(is_caused).collect()
}
