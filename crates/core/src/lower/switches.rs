//! The `enabled` of an item of a list, which becomes the condition of all that the item brings.

use super::Lowering;
use crate::document::Path;
use crate::plan::{Expr, Term};
use crate::resources::ResourceKind;
use crate::schema::{Any, At, Grant, RoleAssignment};

/// This comes last, so that no other step has to look through a condition.
pub(super) fn apply(lowering: &mut Lowering) {
    let mut conditions: Vec<Option<Term>> = Vec::new();
    for id in 0..lowering.plan.resources.len() {
        let mut body = std::mem::take(&mut lowering.resource(id).body);
        guard_items(lowering, &mut body);
        lowering.resource(id).body = body;

        let resource = &lowering.plan.resources[id];
        let inherited = resource.parent().and_then(|parent| conditions.get(parent)?.clone());
        let field = resource.field.clone().filter(|field| is_own_item(lowering, resource.kind, field));
        let condition = Term::all([inherited, field.and_then(|field| condition_at(lowering, &field))]);
        let earlier = lowering.resource(id).when.take();
        lowering.resource(id).when = Term::all([earlier, condition.clone()]);
        conditions.push(condition);
    }
}

/// A role that an item only implies may serve other items too.
fn is_own_item(lowering: &Lowering, kind: ResourceKind, field: &Path) -> bool {
    let names_role =
        || lowering.project.descend(field).is_some_and(|it| it.kind.is::<Grant>() || it.kind.is::<RoleAssignment>());
    kind != ResourceKind::Role || names_role()
}

/// True while every item of a list is switched off. None if one is always there.
pub(super) fn when_all_are_off(lowering: &mut Lowering, list: &At<Any>) -> Option<Term> {
    let mut all = None;
    for item in list.children::<Any>() {
        all = Term::all([all, Some(condition_at(lowering, &item.path)?.negated())]);
    }
    all
}

fn condition_at(lowering: &mut Lowering, item: &Path) -> Option<Term> {
    item.last()?.index()?;
    let switch = lowering.project.descend(item)?.item_switch()?;
    lowering.value(&switch)?.into_condition()
}

fn guard_items(lowering: &mut Lowering, term: &mut Term) {
    match &mut term.expr {
        Expr::Object(entries) => entries.iter_mut().for_each(|(_, value)| guard_items(lowering, value)),
        Expr::When(pair) => guard_items(lowering, &mut pair[1]),
        Expr::List(items) => {
            for item in items.iter_mut().filter(|item| matches!(item.expr, Expr::Object(_) | Expr::When(_))) {
                guard_items(lowering, item);
                let (earlier, value) = item.guarded();
                if let Some(own) = value.field.as_ref().and_then(|field| condition_at(lowering, field))
                    && let Some(condition) = Term::all([earlier.cloned(), Some(own)])
                {
                    *item = value.clone().only_when(condition);
                }
            }
            items.retain(|item| item.guarded().0.is_none_or(|when| when.known_flag() != Some(false)));
        }
        _ => {}
    }
}
