//! Setting a value that differs from stage to stage changes the stage that is shown, and no other.

use super::EditOutcome;
use crate::document::Node;
use crate::inputs::Scope;
use crate::reference::{escape, has_reference};
use crate::schema::{Kind, Place, Read};

/// Sets values that belong together, such as CPU and memory. If one varies by stage, all then do.
pub(super) fn set_together(outcome: &mut EditOutcome, values: &[(&Place, String)]) {
    let Some((first, _)) = values.first() else { return };
    let varies = values.iter().any(|(place, _)| place.raw().is_some_and(has_reference));
    let has_other_stages = first.project().stages().keys().len() > 1;
    let Some(stage) = first.scope.stage().filter(|_| varies && has_other_stages) else {
        return values.iter().for_each(|(place, value)| outcome.edit(place.set(value)));
    };
    let own_values = first.project().stages().get(stage).inputs();
    for (place, value) in values {
        if matches!(place.resolve(), Read::Known(own) if own == *value) {
            continue;
        }
        let key = match place.sole_input().filter(|key| place.project().inputs().contains(key)) {
            Some(key) => key.to_owned(),
            None => give_own_input(outcome, place),
        };
        outcome.edit(own_values.get(&key).replace(scalar(place, value)));
    }
    outcome.message = Some(format!("Changed in {stage} alone. To change another stage, choose it at the top."));
}

/// Puts an input in the place of a value, with the value that each stage has now, and gives its key.
fn give_own_input(outcome: &mut EditOutcome, place: &Place) -> String {
    let literal = place.raw().map(String::from).or_else(|| place.implied_value()).filter(|it| !has_reference(it));
    let input = Node::map(literal.as_ref().map(|value| ("default", scalar(place, value))));
    let owner = place.workload().map(|workload| workload.key().to_owned()).unwrap_or_default();
    let key = outcome.declare_input(&format!("{owner} {}", place.key()), input);
    for stage in place.project().stages().values().iter().filter(|_| literal.is_none()) {
        let scope = Scope::new(place.scope.document, Some(stage.key()));
        if let Some(Read::Known(value)) = scope.project().descend(&place.path).map(|own| own.resolve()) {
            outcome.edit(stage.inputs().get(&key).replace(scalar(place, &value)));
        }
    }
    outcome.edit(place.replace(Node::text(crate::reference::Part::Input(&key).to_string())));
    key
}

fn scalar(place: &Place, value: &str) -> Node {
    if matches!(place.kind, Kind::Text) { Node::text(escape(value)) } else { Node::plain(value) }
}
