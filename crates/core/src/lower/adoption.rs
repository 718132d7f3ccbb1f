//! Ties what `adopt` says to the resources that it names by their Terraform addresses.

use super::Lowering;
use crate::Target;
use crate::inputs::InputType;
use crate::plan::{Adopted, Adoption, Function, Plan, Resource, Term};
use crate::schema::{self, At, List, Text, syntax};

pub(super) fn lower(lowering: &mut Lowering) -> Option<Adoption> {
    let settings = lowering.project.adopt();
    if !settings.is_set() {
        return None;
    }
    let mut adoption = Adoption::default();
    for entry in settings.resources().values() {
        adoption.unclaimed.insert(entry.key().to_owned(), adopted(lowering, &entry));
    }
    if lowering.target == Target::Terraform {
        adoption.backend = backend(lowering, &settings.backend());
        for address in settings.leave().items() {
            let text = address.raw().filter(|text| syntax::is_block(text));
            adoption.left.extend(text.map(|text| (text.to_owned(), address.path.clone())));
        }
        if adoption.unclaimed.values().any(|adopted| adopted.is_imported) {
            let description = "Whether to import what is running. Turn it off for a stage that is new.";
            let mut parameter = lowering.own_parameter("adopt", InputType::Boolean, description);
            parameter.default = Some(true.into());
            adoption.switch = Some(parameter.name.clone());
            lowering.add_parameter(parameter);
        }
    }
    Some(adoption)
}

fn adopted(lowering: &mut Lowering, entry: &At<schema::Adopted>) -> Adopted {
    let has_state = lowering.target == Target::Terraform;
    let valid = |list: At<List<Text>>, is_valid: fn(&str) -> bool| {
        let texts = list.items().into_iter().filter_map(|item| item.raw());
        texts.filter(|text| has_state && is_valid(text)).map(String::from).collect()
    };
    let guid = lowering.value(&entry.guid_of()).map(|list| Term::function(Function::StableGuid, list.items()));
    Adopted {
        from: valid(entry.from(), syntax::is_instance),
        is_imported: has_state && entry.import().is_on(),
        name: lowering.value(&entry.name()).or(guid),
        ignored: valid(entry.ignore_changes(), syntax::is_argument),
        field: entry.path.clone(),
    }
}

fn backend(lowering: &mut Lowering, backend: &At<schema::Backend>) -> Option<(String, Vec<(String, Term)>)> {
    let kind = backend.kind().raw().filter(|kind| syntax::is_name(kind))?;
    let mut arguments = Vec::new();
    for setting in backend.settings().values().iter().filter(|setting| syntax::is_name(setting.key())) {
        arguments.extend(lowering.value(setting).map(|value| (setting.key().to_owned(), value)));
    }
    Some((kind.to_owned(), arguments))
}

pub(super) fn assign(plan: &mut Plan) {
    let Some(adoption) = &mut plan.adoption else { return };
    for resource in plan.resources.iter_mut().filter(|resource| resource.existing.is_none()) {
        resource.adopted = names_of(resource).iter().find_map(|name| adoption.unclaimed.remove(name));
        if let Some(name) = resource.adopted.as_ref().and_then(|adopted| adopted.name.clone()) {
            resource.name = name;
        }
    }
}

/// An entry still finds its resource after a change of key or provider.
fn names_of(resource: &Resource) -> Vec<String> {
    let mut names = Vec::new();
    for address in [&resource.address].into_iter().chain(resource.earlier_addresses.iter().rev()) {
        names.extend(resource.kind.declaration().azurerm_type.map(|kind| format!("{kind}.{}", address.in_kind)));
        names.push(format!("azapi_resource.{}", address.in_plan));
    }
    names
}
