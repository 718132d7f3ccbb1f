//! The least that a deploying identity must be allowed, read from what the plan deploys.

use crate::Target;
use crate::azure::IDENTITY_OPERATOR;
use crate::plan::{Anchor, Expr, Function, GROUP, Plan, Provider, Resource, ResourceId, Term};
use crate::resources::{Attribute, ResourceKind};

#[derive(Clone, PartialEq)]
pub enum Right {
    /// A built-in role, by its name.
    Role(&'static str),
    /// To assign these roles, by their GUIDs or names, and no others.
    Assign(Vec<String>),
    /// One action that lists keys or secrets.
    List(String),
    Lock,
    /// To run a template there, which lets it change nothing by itself.
    Deploy,
}

pub struct NeededRight {
    pub scope: Term,
    pub right: Right,
    /// The resource because of which it is needed. It may be switched off.
    pub because: Option<ResourceId>,
}

pub fn subscription() -> Term {
    Term::join(["/subscriptions/".into(), Term::function(Function::SubscriptionId, [])])
}

/// The full id of a resource, made of names.
pub fn id_of(plan: &Plan, id: ResourceId) -> Term {
    let resource = &plan.resources[id];
    let below = |start: Term, way: String| Term::join([start, Term::text(way), resource.name.clone()]);
    match (resource.existing.as_ref().and_then(|existing| existing.id.as_ref()), resource.parent()) {
        (Some(own), _) => own.clone(),
        _ if id == GROUP => below(subscription(), "/resourceGroups/".to_owned()),
        (None, Some(parent)) => below(id_of(plan, parent), format!("/{}/", resource.kind.path_below_parent())),
        (None, None) => {
            let group = other_group(resource).unwrap_or_else(|| id_of(plan, GROUP));
            below(group, format!("/providers/{}/", resource.kind.arm_type()))
        }
    }
}

fn other_group(resource: &Resource) -> Option<Term> {
    let existing = resource.existing.as_ref()?;
    let own = existing.subscription.clone().map(|id| Term::join(["/subscriptions/".into(), id]));
    Some(Term::join([own.unwrap_or_else(subscription), "/resourceGroups/".into(), existing.group.clone()?]))
}

/// The resource outside the project's group that is this one, or holds it.
fn outside(plan: &Plan, id: ResourceId) -> Option<ResourceId> {
    match plan.resources[id].parent() {
        Some(parent) => outside(plan, parent),
        None => other_group(&plan.resources[id]).map(|_| id),
    }
}

#[derive(Default)]
struct Needs(Vec<NeededRight>);

impl Needs {
    fn add(&mut self, scope: Term, right: Right, because: Option<ResourceId>) {
        for known in self.0.iter_mut().filter(|known| known.scope == scope) {
            if let (Right::Assign(roles), Right::Assign(more)) = (&mut known.right, &right) {
                roles.extend(more.iter().filter(|role| !roles.contains(role)).cloned().collect::<Vec<_>>());
            } else if known.right != right {
                continue;
            }
            if known.because != because {
                known.because = None;
            }
            return;
        }
        self.0.push(NeededRight { scope, right, because });
    }
}

pub fn needs(plan: &Plan, target: Target) -> Vec<NeededRight> {
    let mut needs = Needs::default();
    needs.add(id_of(plan, GROUP), Right::Role("Contributor"), None);
    if target == Target::AzdBicep {
        needs.add(subscription(), Right::Deploy, None);
    }
    for (id, resource) in plan.resources.iter().enumerate() {
        if resource.existing.is_some() {
            add_look_up(plan, id, &mut needs);
            continue;
        }
        let (scope, holder) = scope_of(plan, id);
        let is_outside = scope != id_of(plan, GROUP);
        match resource.kind {
            ResourceKind::Role => needs.add(scope.clone(), Right::Assign(Vec::from_iter(role_of(resource))), holder),
            ResourceKind::Lock => needs.add(scope.clone(), Right::Lock, holder),
            _ if is_outside => needs.add(scope.clone(), Right::Role("Contributor"), holder),
            _ => {}
        }
        if resource.is_role_of_deployer() {
            // Whoever deployed first keeps that assignment, so the pipeline has one of its own.
            needs.add(scope.clone(), Right::Role("Key Vault Secrets Officer"), holder);
        }
        // A template reaches another group through a deployment of its own.
        if is_outside && !target.is_terraform() {
            let group = holder.and_then(|holder| other_group(&plan.resources[holder]));
            needs.add(group.unwrap_or_else(|| group_around(&scope)), Right::Deploy, holder);
        }
    }
    let pipeline = plan.pipeline.iter();
    for (scope, role) in pipeline.flat_map(|pipeline| &pipeline.borrowed) {
        needs.add(scope.clone(), Right::Role(role), None);
    }
    add_push(plan, &mut needs);
    needs.0
}

/// What Terraform's data sources list besides reading. They run in every plan, and the state holds what they find.
pub fn look_ups(plan: &Plan) -> Vec<NeededRight> {
    let mut listed: Vec<(ResourceId, String)> = Vec::new();
    for (id, resource) in plan.resources.iter().enumerate() {
        resource.body.visit(&mut |expr| {
            let Expr::Attribute(read, attribute) = *expr else { return };
            let owner = &plan.resources[read];
            if owner.existing.is_some() || owner.provider == Provider::Azapi {
                listed.extend(action_of(owner, attribute).map(|action| (read, action)));
            }
        });
        if resource.existing.is_some() && resource.provider == Provider::Azurerm {
            listed.extend(action_of_data_source(resource).map(|action| (id, action)));
        }
    }
    let mut needs = Needs::default();
    for (id, action) in listed {
        let holder = outside(plan, id);
        needs.add(id_of(plan, holder.unwrap_or(GROUP)), Right::List(action), holder);
    }
    needs.0
}

fn action_of(resource: &Resource, attribute: Attribute) -> Option<String> {
    let (kind, action) = (resource.kind.arm_type(), attribute.action?);
    Some(match attribute.action_on.and_then(|path| path.split('/').next()) {
        Some(part) => format!("{kind}/{part}/{action}/action"),
        None => format!("{kind}/{action}/action"),
    })
}

/// azurerm's look-ups of these types fail if they cannot list the secrets, even where nothing reads them.
fn action_of_data_source(resource: &Resource) -> Option<String> {
    let kind = resource.kind.arm_type();
    let action = match kind {
        "Microsoft.App/containerApps" => "listSecrets",
        "Microsoft.ContainerRegistry/registries" => "listCredentials",
        "Microsoft.CognitiveServices/accounts" => "listKeys",
        "Microsoft.Cache/redisEnterprise" => "databases/listKeys",
        _ => return None,
    };
    Some(format!("{kind}/{action}/action"))
}

/// Where a resource is created, as far as rights go, and the resource outside the group that this is.
fn scope_of(plan: &Plan, id: ResourceId) -> (Term, Option<ResourceId>) {
    let holder = match &plan.resources[id].anchor {
        Some(Anchor::Foreign(scope)) => match scope.parts().first().map(|part| &part.expr) {
            Some(Expr::Attribute(start, Attribute::ID)) => outside(plan, *start),
            _ => return (scope.clone(), None),
        },
        Some(Anchor::Resource(_)) | None => outside(plan, id),
    };
    (id_of(plan, holder.unwrap_or(GROUP)), holder)
}

fn group_around(id: &Term) -> Term {
    let piece = |index: usize| Term::function(Function::Piece(index), [id.clone(), "/".into()]);
    Term::join(["/subscriptions/".into(), piece(2), "/resourceGroups/".into(), piece(4)])
}

fn role_of(assignment: &Resource) -> Option<String> {
    let Expr::Function(_, arguments) = &assignment.properties().get("roleDefinitionId")?.expr else { return None };
    arguments.first()?.as_text().map(String::from)
}

fn add_look_up(plan: &Plan, id: ResourceId, needs: &mut Needs) {
    let resource = &plan.resources[id];
    if other_group(resource).is_none() {
        return;
    }
    let is_key =
        |expr: &Expr| matches!(expr, Expr::Attribute(read, attribute) if *read == id && attribute.action.is_some());
    let is_own_id = |expr: &Expr| Term::from(expr.clone()) == plan.attribute(id, Attribute::ID);
    let is_used = |other: &Resource| {
        other.body.any(&is_key) || other.kind == ResourceKind::Endpoint && other.body.any(&is_own_id)
    };
    let role = match resource.kind {
        ResourceKind::Identity => IDENTITY_OPERATOR,
        // Joining it, listing its keys and connecting an endpoint are all more than reading.
        ResourceKind::Environment | ResourceKind::Workspace => "Contributor",
        _ if plan.resources.iter().any(is_used) => "Contributor",
        _ => "Reader",
    };
    needs.add(id_of(plan, id), Right::Role(role), Some(id));
}

fn add_push(plan: &Plan, needs: &mut Needs) {
    let is_built = plan.pipeline.as_ref().is_some_and(|pipeline| !pipeline.builds.is_empty());
    let sources: Vec<_> = plan.workloads.iter().filter_map(|workload| workload.source.as_ref()).collect();
    let Some(registry) = plan.resources.iter().position(|it| it.kind == ResourceKind::Registry) else { return };
    if !is_built && sources.is_empty() {
        return;
    }
    let holder = outside(plan, registry);
    let scope = id_of(plan, holder.unwrap_or(GROUP));
    let is_attribute_based =
        plan.reaches.iter().any(|it| it.resource == registry && it.permit == crate::azure::REPOSITORY_READER);
    if is_attribute_based {
        needs.add(scope.clone(), Right::Role("Container Registry Repository Writer"), None);
    } else if holder.is_some() {
        needs.add(scope.clone(), Right::Role("AcrPush"), None);
    }
    if holder.is_some() && sources.iter().any(|source| source.is_built_remotely) {
        needs.add(scope, Right::Role("Container Registry Tasks Contributor"), None);
    }
}
