//! The `enabled` of an item of a list, which becomes the condition of all that the item brings.

use super::Lowering;
use crate::document::Path;
use crate::plan::{Expr, Term};
use crate::resources::ResourceKind;
use crate::schema::{Any, At, Grant, RoleAssignment};

impl Lowering<'_> {
    /// This comes last, so that no other step has to look through a condition.
    pub(super) fn apply_item_switches(&mut self) {
        let mut conditions: Vec<Option<Term>> = Vec::new();
        for id in 0..self.plan.resources.len() {
            let mut body = std::mem::take(&mut self.resource(id).body);
            self.guard_items(&mut body);
            self.resource(id).body = body;

            let resource = &self.plan.resources[id];
            let inherited = resource.parent().and_then(|parent| conditions.get(parent)?.clone());
            let field = resource.field.clone().filter(|field| self.is_own_item(resource.kind, field));
            let condition = Term::all([inherited, field.and_then(|field| self.condition_at(&field))]);
            let earlier = self.resource(id).when.take();
            self.resource(id).when = Term::all([earlier, condition.clone()]);
            conditions.push(condition);
        }
    }

    /// A role that an item only implies may serve other items too.
    fn is_own_item(&self, kind: ResourceKind, field: &Path) -> bool {
        let names_role =
            || self.project.descend(field).is_some_and(|it| it.kind.is::<Grant>() || it.kind.is::<RoleAssignment>());
        kind != ResourceKind::Role || names_role()
    }

    /// True while every item of a list is switched off. None if one is always there.
    pub(super) fn when_all_are_off(&mut self, list: &At<Any>) -> Option<Term> {
        let mut all = None;
        for item in list.children::<Any>() {
            all = Term::all([all, Some(self.condition_at(&item.path)?.negated())]);
        }
        all
    }

    fn condition_at(&mut self, item: &Path) -> Option<Term> {
        item.last()?.index()?;
        let switch = self.project.descend(item)?.item_switch()?;
        self.value(&switch)?.into_condition()
    }

    fn guard_items(&mut self, term: &mut Term) {
        match &mut term.expr {
            Expr::Object(entries) => entries.iter_mut().for_each(|(_, value)| self.guard_items(value)),
            Expr::When(pair) => self.guard_items(&mut pair[1]),
            Expr::List(items) => {
                for item in items.iter_mut().filter(|item| matches!(item.expr, Expr::Object(_) | Expr::When(_))) {
                    self.guard_items(item);
                    let (earlier, value) = item.guarded();
                    if let Some(own) = value.field.as_ref().and_then(|field| self.condition_at(field))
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
}
