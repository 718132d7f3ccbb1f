//! Clears away the secrets that a change leaves unused, so that nobody is asked for them at deployment.

use super::{EditOutcome, scalers};
use crate::document::{Edit, Node};
use crate::inputs::{Scope, inputs_in};
use crate::schema::{At, Names, Place, Workload};

/// `changed` is a place in the definition as it was before. Only a secret that came with a scale rule goes.
pub(super) fn drop_secrets(outcome: &mut EditOutcome, changed: &Place) {
    let Some(before) = changed.workload() else { return };
    let document = outcome.document.clone();
    let scope = Scope::unresolved(&document);
    let project = scope.project();
    let Some(workload) = project.descend(&before.path).map(|place| place.cast::<Workload>()) else { return };
    if workload.template().volumes().items().iter().any(|volume| volume.storage_type().is("Secret")) {
        return;
    }
    let mut inputs = Vec::new();
    project.walk(&mut |place| inputs.extend(place.raw().map(inputs_in).unwrap_or_default()));
    let (was_used, is_used) = (used_secrets(&before), used_secrets(&workload));
    let secrets = workload.configuration().secrets();
    for secret in secrets.items().iter().rev() {
        let is_orphan = secret.name().raw().is_some_and(|name| {
            was_used.contains(&name) && !is_used.contains(&name) && scalers::is_generated_secret(name)
        });
        let own_input = secret.value().sole_input().filter(|own| inputs.iter().filter(|it| *it == own).count() == 1);
        if let Some(input) = own_input.filter(|_| is_orphan) {
            outcome.remove(secret);
            outcome.edit(Edit::Remove(project.inputs().path.key(input)));
        }
    }
}

/// Brings back from `earlier` each secret that the workload of `changed` uses again, with its input.
pub(super) fn restore_secrets(outcome: &mut EditOutcome, changed: &Place, earlier: &Node) {
    let Some(path) = changed.workload().map(|workload| workload.path.clone()) else { return };
    let document = outcome.document.clone();
    let (now, then) = (Scope::unresolved(&document), Scope::unresolved(earlier));
    let Some(workload) = now.project().descend(&path).map(|place| place.cast::<Workload>()) else { return };
    let (used, secrets) = (used_secrets(&workload), workload.configuration().secrets());
    let is_missing = |name: &str| used.contains(&name) && secrets.items().iter().all(|it| !it.name().is(name));
    let Some(as_it_was) = then.project().descend(&path).map(|place| place.cast::<Workload>()) else { return };
    for secret in as_it_was.configuration().secrets().items() {
        let Some(node) = secret.node.filter(|_| secret.name().raw().is_some_and(is_missing)) else { continue };
        outcome.edit(secrets.push(node.clone()));
        if let Some(key) = secret.value().sole_input().filter(|key| !now.project().inputs().contains(key)) {
            let input = then.project().inputs().get(key);
            outcome.add_section("inputs");
            if let Some(declaration) = input.node {
                outcome.set(&input.path, declaration.clone());
            }
        }
    }
}

fn used_secrets<'a>(workload: &At<'a, Workload>) -> Vec<&'a str> {
    let mut names: Vec<_> = workload.shared_vars().iter().filter_map(|var| var.secret_ref().raw()).collect();
    workload.walk(&mut |place| names.extend(place.raw().filter(|_| place.field.refers == Some(Names::Secret))));
    names
}
