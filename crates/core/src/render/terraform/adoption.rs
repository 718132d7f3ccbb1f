//! The blocks that say where the state is, and what enters or leaves it other than by a move.

use super::addresses::{forgetting, instance};
use super::hcl::Block;
use crate::document::Path;
use crate::plan::{GROUP, Plan, Provider, Resource, Term};
use crate::resources::{Attribute, Placement, ResourceKind};

pub fn backend(plan: &Plan) -> Option<Block> {
    if let Some(state) = &plan.state {
        let mut block = Block::new("backend", &["azurerm"]).with("storage_account_name", Term::text(&state.account));
        if plan.stages.is_empty() {
            block.arguments.extend(place_of_state(plan, None));
        }
        let field = Some(Path::root().key("state"));
        return Some(Block { field, ..block.with("use_azuread_auth", Term::from(true)) });
    }
    let (kind, arguments) = plan.adoption.as_ref()?.backend.clone()?;
    Some(Block { arguments, ..Block::new("backend", &[&kind]) })
}

/// The arguments of the backend that differ by stage.
pub fn place_of_state(plan: &Plan, stage: Option<&str>) -> Vec<(String, Term)> {
    let key = plan.state_key(stage);
    vec![("container_name".to_owned(), Term::text(plan.state_container(stage))), ("key".to_owned(), Term::text(key))]
}

/// The pipeline has rights in its group alone, so it cannot create that.
pub fn import_of_group(plan: &Plan) -> Option<Block> {
    let group = &plan.resources[GROUP];
    let is_imported = group.adopted.as_ref().is_some_and(|adopted| adopted.is_imported);
    if plan.pipeline.is_none() || group.existing.is_some() || is_imported {
        return None;
    }
    let block = Block::new("import", &[]).with("to", Term::name(instance(group))).with("id", import_id(plan, group));
    Some(Block { comment: Some("The bootstrap has created the group.".to_owned()), ..block })
}

pub fn blocks(plan: &Plan) -> Vec<Block> {
    let Some(adoption) = &plan.adoption else { return Vec::new() };
    let mut blocks = Vec::new();
    for (from, field) in &adoption.left {
        blocks.push(Block { field: Some(field.clone()), ..forgetting(from) });
    }
    for resource in &plan.resources {
        let Some(adopted) = resource.adopted.as_ref().filter(|adopted| adopted.is_imported) else { continue };
        let mut block =
            Block::new("import", &[]).with("to", Term::name(instance(resource))).with("id", import_id(plan, resource));
        if let Some(when) = Term::all([adoption.switch.as_deref().map(Term::input), resource.when.clone()]) {
            let rounds = Term::choose(when, Term::list([Term::number(1)]), Term::list([]));
            block.leading.push(("for_each".to_owned(), rounds));
        }
        blocks.push(Block { field: Some(adopted.field.clone()), ..block });
    }
    blocks
}

fn import_id(plan: &Plan, resource: &Resource) -> Term {
    let kind = resource.kind;
    let (holder, way) = match kind.declaration().placement {
        Placement::Subscription => {
            (Term::join(["/subscriptions/".into(), subscription()]), "resourceGroups".to_owned())
        }
        Placement::Group | Placement::State => {
            (plan.attribute(GROUP, Attribute::ID), format!("providers/{}", kind.arm_type()))
        }
        Placement::Scope => (plan.anchor_id(resource), format!("providers/{}", kind.arm_type())),
        // azurerm has made up an id for what Azure keeps inside the app.
        Placement::Parent(_) if kind == ResourceKind::Domain => {
            (plan.anchor_id(resource), "customDomainName".to_owned())
        }
        Placement::Parent(_) => (plan.anchor_id(resource), kind.path_below_parent()),
    };
    let name = crate::resources::role::guid_as_arm_does(&resource.name).unwrap_or_else(|| resource.name.clone());
    let version = match resource.provider {
        Provider::Azapi => format!("?api-version={}", kind.api_version()),
        Provider::Azurerm | Provider::CloudAstro | Provider::Random | Provider::Arm => String::new(),
    };
    Term::join([holder, Term::text(format!("/{way}/")), name, Term::text(version)])
}

fn subscription() -> Term {
    Term::function(crate::plan::Function::SubscriptionId, [])
}
