//! The script with which an owner prepares a stage: its state, its group, and the identities that GitHub signs in as.

use super::rights::{self, NeededRight, Right};
use super::shell::{Script, demand_switch, quoted};
use super::{BOOTSTRAP, Delivery};
use crate::inputs::InputType;
use crate::plan::{Expr, GROUP, Pipeline, Term};
use crate::render::File;

const LOCKING: &str = "\"Pipeline locks\" 'Microsoft.Authorization/locks/*'";
const DEPLOYING: &str = "\"Pipeline deployments\" 'Microsoft.Resources/deployments/*' 'Microsoft.Resources/subscriptions/*/read' \\\n  \
                         Microsoft.Resources/subscriptions/read";
const PREVIEWING: &str = "\"Pipeline previews\" 'Microsoft.Resources/*/read' Microsoft.Resources/deployments/whatIf/action \\\n  \
                          Microsoft.Resources/deployments/validate/action";

pub fn file(delivery: &Delivery) -> File {
    let plan = delivery.plan;
    let mut script = Script::new(delivery);
    script.include(include_str!("snippets/retry.sh"));
    script.include(include_str!("snippets/group.sh"));
    script.value("LOCATION", &plan.location);
    if let Some(pipeline) = &plan.pipeline {
        start(delivery, pipeline, &mut script);
    }
    if let Some(state) = &plan.state {
        script.include(include_str!("snippets/state.sh"));
        script.value("STATE_GROUP", &Term::text(&state.group));
        script.value("STATE_ACCOUNT", &Term::text(&state.account));
        script.variable("STATE_CONTAINER", |stage| quoted(&delivery.state_container(stage)));
        script.variable("STATE_KEY", |stage| quoted(&delivery.state_key(stage)));
        script.paragraph(&lines(&[
            "ensure_state",
            "owner=\"$(az ad signed-in-user show --query id --output tsv)\"",
            "assign \"$owner\" User \"Storage Blob Data Contributor\" \"$STATE_SCOPE\"",
            "ensure_empty_state",
        ]));
    }
    if plan.pipeline.is_some() {
        add_identities(delivery, &mut script);
    }
    script.paragraph(&lines(&["echo \"The stage $STAGE is ready.\""]));
    script.finish(BOOTSTRAP, include_str!("snippets/bootstrap-head.sh"))
}

fn lines(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| (*text).to_owned()).collect()
}

/// What can fail for want of a value or a sign-in comes before anything is created.
fn start(delivery: &Delivery, pipeline: &Pipeline, script: &mut Script) {
    let plan = delivery.plan;
    script.include(include_str!("snippets/github.sh"));
    script.value("PROJECT", &Term::text(&plan.name));
    script.value("REPOSITORY", &Term::text(&pipeline.repository));
    script.value("BRANCH", &Term::text(&pipeline.branch));
    script.variable("ENVIRONMENT", |stage| quoted(&pipeline.environment(stage)));
    script.value("IDENTITY_GROUP", &Term::text(plan.delivery_group()));
    script.variable("NEEDS_APPROVAL", |stage| pipeline.approvals.iter().any(|it| it == stage).to_string());
    script.variable("VARIABLES", |stage| {
        let asked = delivery.asked(stage).into_iter().filter(|parameter| !parameter.is_secret);
        quoted(&asked.map(Delivery::variable).collect::<Vec<_>>().join(" "))
    });
    script.paragraph(&lines(&[
        "for name in $VARIABLES; do",
        "  [ -n \"${!name:-}\" ] || fail \"Set $name, as the README says.\"",
        "done",
    ]));
    for switch in plan.parameters.iter().filter(|it| it.kind == InputType::Boolean && !it.is_secret) {
        let is_asked = |stage: &&str| delivery.asked(stage).iter().any(|it| it.name == switch.name);
        if delivery.stages().iter().any(is_asked) {
            let name = Delivery::variable(switch);
            script.paragraph(&[format!("[ -z \"${{{name}:-}}\" ] || {}", demand_switch(&name))]);
        }
    }
    script.paragraph(&lines(&["refuse_other_project \"$ENVIRONMENT\"", "read_subject_prefix"]));
    let mut namespaces = plan.namespaces_to_register();
    namespaces.insert("Microsoft.ManagedIdentity");
    let mut steps = vec!["# The pipeline has no right to register providers or to create groups.".to_owned()];
    steps.extend(namespaces.iter().map(|name| format!("az provider register --namespace {name} --wait")));
    steps.push("ensure_group \"$IDENTITY_GROUP\"".to_owned());
    if plan.resources[GROUP].existing.is_none() {
        steps.push(format!("ensure_group {}", script.name_of(GROUP)));
    }
    script.paragraph(&steps);
}

fn add_identities(delivery: &Delivery, script: &mut Script) {
    let plan = delivery.plan;
    let needs = rights::needs(plan, delivery.target);
    let mut deploying = lines(&[
        "# The identity that deploys. Only the branch can use it.",
        "ensure_environment \"$ENVIRONMENT\" \"$BRANCH\"",
        "ensure_identity \"$ENVIRONMENT\" \"$STAGE\"",
    ]);
    let mut planning = lines(&[
        "# The identity of pull requests, which can change nothing.",
        "ensure_environment \"$ENVIRONMENT-plan\" \"\"",
        "ensure_identity \"$ENVIRONMENT-plan\" \"$STAGE-plan\"",
    ]);
    if plan.state.is_some() {
        deploying.push("allow \"Storage Blob Data Contributor\" \"$STATE_SCOPE\"".to_owned());
        planning.push("allow \"Storage Blob Data Reader\" \"$STATE_SCOPE\"".to_owned());
    }
    let mut read = Vec::new();
    for need in &needs {
        let is_own_group = need.scope == rights::id_of(plan, GROUP);
        let scope = script.value(if is_own_group { "GROUP_ID" } else { "SCOPE" }, &need.scope);
        let command = grant(script, need, &scope);
        deploying.extend(guarded(delivery, script, need, command));
        let is_previewed = !delivery.target.is_terraform() && (need.right == Right::Deploy || is_own_group);
        if need.right != Right::Deploy && !read.contains(&scope) {
            planning.extend(guarded(delivery, script, need, format!("allow Reader {scope}")));
        }
        if is_previewed && !read.contains(&scope) {
            script.include(include_str!("snippets/actions.sh"));
            planning.extend(guarded(delivery, script, need, format!("allow_actions {scope} {PREVIEWING}")));
        }
        read.push(scope);
    }
    if delivery.target.is_terraform() {
        for need in rights::look_ups(plan) {
            let is_own_group = need.scope == rights::id_of(plan, GROUP);
            let scope = script.value(if is_own_group { "GROUP_ID" } else { "SCOPE" }, &need.scope);
            let command = grant(script, &need, &scope);
            planning.extend(guarded(delivery, script, &need, command.clone()));
            if !needs.iter().any(|it| it.scope == need.scope && it.right == Right::Role("Contributor")) {
                deploying.extend(guarded(delivery, script, &need, command));
            }
        }
    }
    script.paragraph(&deploying);
    script.paragraph(&planning);
    script.paragraph(&lines(&[
        "for name in $VARIABLES; do",
        "  remember \"$ENVIRONMENT\" \"$name\" \"${!name}\"",
        "  remember \"$ENVIRONMENT-plan\" \"$name\" \"${!name}\"",
        "done",
    ]));
}

fn grant(script: &mut Script, need: &NeededRight, scope: &str) -> String {
    let mut by_actions = |actions: &str| {
        script.include(include_str!("snippets/actions.sh"));
        format!("allow_actions {scope} {actions}")
    };
    match &need.right {
        Right::Role(role) => format!("allow {} {scope}", quoted(role)),
        Right::List(action) => {
            let title = format!("Pipeline look-up of {}", action.trim_end_matches("/action").replace('/', " "));
            by_actions(&format!("{} {action}", quoted(&title)))
        }
        Right::Lock => by_actions(LOCKING),
        Right::Deploy => by_actions(DEPLOYING),
        Right::Assign(roles) => {
            script.include(include_str!("snippets/assigning.sh"));
            let names: Vec<_> = roles.iter().filter_map(|role| crate::azure::role_name(role)).collect();
            let comment = if names.len() == roles.len() { format!("# {}\n", names.join(", ")) } else { String::new() };
            let words: Vec<_> = roles.iter().map(|role| quoted(role)).collect();
            format!("{comment}allow_to_assign {scope} {}", words.join(" "))
        }
    }
}

/// A scope that is switched off may not exist.
fn guarded(delivery: &Delivery, script: &mut Script, need: &NeededRight, command: String) -> Vec<String> {
    let Some(id) = need.because else { return vec![command] };
    let switch =
        delivery.plan.resources[id].when.as_ref().filter(|when| matches!(when.expr, Expr::Input(_) | Expr::Bool(_)));
    script.when(id, switch, vec![command])
}
