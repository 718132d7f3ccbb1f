//! What a deployment does to an earlier one. `tests/outputs/plans.test.js` holds this against real plans.

use stowplan_core::{Definition, Diff, Effect, Target};

const PROJECT: &str = r#"
stowplan: 1
name: shop
location: westeurope
inputs: { unique: { default: ab12 }, key: { secret: true } }
registry: {}
sharedEnv: { db: [{ name: PGHOST, value: prod }] }
apps:
  api:
    sharedEnv: [db]
    configuration:
      ingress: { targetPort: 80 }
      dapr: { enabled: true }
      secrets: [{ name: key, value: "${{ inputs.key }}" }]
    template:
      containers:
        - { name: api, image: "${{ registry.loginServer }}/api:1", resources: { cpu: 0.5, memory: 1Gi } }
  web:
    configuration: { ingress: { targetPort: 81, customDomains: [{ name: a.example }] } }
    template:
      containers: [{ name: web, image: "nginx:1", env: [{ name: API, value: "${{ apps.api.url }}" }] }]
jobs:
  task:
    configuration: { triggerType: Manual, replicaTimeout: 60 }
    template: { containers: [{ name: task, image: "busybox:1" }] }
"#;

fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    })
}

fn diff(old: &str, new: &str, target: Target) -> Diff {
    let [old, new] = [old, new].map(|text| Definition::parse("stowplan.yaml", text).unwrap());
    old.diff(&new, target, None).unwrap()
}

fn lines(diff: &Diff) -> Vec<String> {
    diff.changes.iter().map(|it| format!("{:?} {}", it.effect, it.address.replace("azurerm_", ""))).collect()
}

fn after(edits: &[(&str, &str)], target: Target) -> Vec<String> {
    lines(&diff(PROJECT, &edited(PROJECT, edits), target))
}

#[test]
fn each_change_has_its_effect() {
    for (old, new, expected) in [
        ("value: prod", "value: test", &["Revision container_app.api"][..]),
        ("targetPort: 80", "targetPort: 82, transport: http2", &["Restart container_app.api"]),
        ("targetPort: 81", "targetPort: 82", &["Update container_app.web"]),
        ("enabled: true", "enabled: false", &["Restart container_app.api"]),
        (r#""${{ inputs.key }}""#, r#""a=${{ inputs.key }}""#, &["Restart container_app.api"]),
        ("replicaTimeout: 60", "replicaTimeout: 90", &["Update container_app_job.task"]),
        ("Manual", "Event", &["Replace container_app_job.task"]),
        ("  task:", "  other:", &["Destroy container_app_job.task", "Create container_app_job.other"]),
        ("  task:", "  other:\n    movedFrom: task\n    name: task", &["Move container_app_job.other"]),
        ("  api:", "  api:\n    name: backend", &["Replace container_app.api", "Revision container_app.web"]),
        ("jobs:", "outputs: { where: here }\njobs:", &["Update output.where"]),
    ] {
        assert_eq!(after(&[(old, new)], Target::Terraform), expected, "{new}");
    }
}

#[test]
fn what_only_reads_differently_is_no_change() {
    let by_input =
        [("cpu: 0.5", r#"cpu: "${{ inputs.cpu }}""#), ("inputs: {", r#"inputs: { cpu: { default: "0.50" },"#)];
    let inlined =
        [("    sharedEnv: [db]\n", ""), ("{ name: api,", "{ name: api, env: [{ name: PGHOST, value: prod }],")];
    for edits in [
        &[("westeurope", "West Europe")][..],
        &[("cpu: 0.5, memory: 1Gi", "cpu: 0.50, memory: 1.0Gi")],
        &[("registry: {}", "registry: { name: crshopab12, sku: basic }")],
        &[("${{ registry.loginServer }}", "crshopab12.azurecr.io"), ("registry: {}", "registry: { name: crshopab12 }")],
        &[("targetPort: 80", "targetPort: 80, transport: Auto, allowInsecure: false")],
        &[("targetPort: 80", "targetPort: 80, traffic: [{ latestRevision: true, weight: 100 }]")],
        &[("  task:", "  task:\n    workloadProfileName: Consumption\n    tags: {}")],
        &[("containers: [{ name: web,", "scale: { maxReplicas: 10 }\n      containers: [{ name: web,")],
        &[("key: { secret", "token: { secret"), ("inputs.key", "inputs.token")],
        &by_input,
        &inlined,
    ] {
        for target in Target::ALL {
            assert_eq!(after(edits, *target), [""; 0], "{target} {edits:?}");
        }
    }
}

#[test]
fn a_replacement_names_the_field_that_began_it() {
    for (old, new, cause) in [
        ("registry: {}", "registry: {}\nenvironment: { name: other }", "environment.name"),
        ("registry: {}", "registry: {}\nresourceGroup: { name: other }", "resourceGroup.name"),
        ("name: shop", "name: mall", "name"),
        ("westeurope", "eastus", "location"),
        ("registry: {}", "registry: {}\nstages: { dev: {} }", "stages"),
    ] {
        let diff = diff(PROJECT, &edited(PROJECT, &[(old, new)]), Target::Terraform);
        let app = diff.changes.iter().find(|change| change.address == "azurerm_container_app.web").unwrap();
        let causes: Vec<_> = app.causes.iter().map(ToString::to_string).collect();
        assert_eq!((app.effect, causes), (Effect::Replace, vec![cause.to_owned()]));
    }
}

#[test]
fn a_template_leaves_running_what_it_no_longer_has() {
    let job = |effect: &str, name: &str| format!("{effect} Microsoft.App/jobs/{name}");
    assert_eq!(after(&[("  task:", "  other:")], Target::Bicep), [job("Orphan", "task"), job("Create", "other")]);
    assert_eq!(after(&[("  task:", "  other:\n    name: task")], Target::Bicep), [""; 0]);
    assert_eq!(after(&[("Manual", "Event")], Target::Bicep), [job("Update", "task")]);
    let moved = diff(PROJECT, &edited(PROJECT, &[("westeurope", "eastus")]), Target::Arm);
    assert!(moved.changes.iter().all(|it| it.effect == Effect::Replace && it.advice[0].contains("fails")));
}

#[test]
fn azapi_takes_an_app_over_but_cannot_give_it_back() {
    let on_azapi = edited(PROJECT, &[("  web:", "  web:\n    provider: azapi")]);
    for target in [Target::Terraform, Target::CloudAstro] {
        let there = diff(PROJECT, &on_azapi, target);
        assert!(there.changes.iter().all(|it| it.effect >= Effect::Update && it.address == "azapi_resource.web"));
        assert_eq!(there.changes.iter().filter(|it| it.effect == Effect::Move).count(), 2, "the app and its domain");
    }
    let back = &diff(&on_azapi, PROJECT, Target::Terraform).changes[0];
    assert!(back.effect == Effect::Destroy && back.advice[0].contains("terraform state rm 'azapi_resource.web'"));
}

#[test]
fn a_resource_that_changes_hands_comes_with_the_way_to_keep_it() {
    let found = edited(PROJECT, &[("registry: {}", "registry: { name: crshopab12, existing: true }")]);
    let (released, adopted) = (diff(PROJECT, &found, Target::Terraform), diff(&found, PROJECT, Target::Terraform));
    assert_eq!(lines(&released), ["Destroy container_registry.main"]);
    assert!(released.changes[0].advice[0].contains("state rm"));
    assert!(adopted.changes.iter().any(|it| it.advice.concat().contains("import it first")));
    let rekeyed = diff(PROJECT, &edited(PROJECT, &[("  task:", "  other:\n    name: task")]), Target::Terraform);
    assert!(rekeyed.changes[0].advice[0].contains("`movedFrom: task`"));
}

#[test]
fn an_image_that_a_pipeline_owns_is_not_compared() {
    let owned = edited(PROJECT, &[("  web:", "  web:\n    imageOwner: pipeline")]);
    for target in Target::ALL {
        let diff = diff(&owned, &edited(&owned, &[("nginx:1", "nginx:2")]), *target);
        assert_eq!(lines(&diff), [""; 0], "{target}");
        assert!(diff.not_compared.iter().any(|it| it.contains("image") && it.contains("`web`")));
    }
    assert_eq!(lines(&diff(&owned, PROJECT, Target::Bicep)), ["Revision Microsoft.App/containerApps/web"]);
}

#[test]
fn each_stage_is_compared_with_its_own_values() {
    let staged =
        edited(PROJECT, &[("value: prod", r#"value: "${{ inputs.db }}""#), ("inputs: {", "inputs: { db: {},")])
            + "stages: { dev: { inputs: { db: a } }, prod: { inputs: { db: b } } }";
    let changed = diff(&staged, &edited(&staged, &[("db: b", "db: c")]), Target::Terraform);
    let [change] = &changed.changes[..] else { panic!("{changed:?}") };
    assert_eq!(change.stage.as_deref(), Some("prod"));
    assert_eq!(change.causes.last().unwrap().to_string(), "stages.prod.inputs.db");
    let renamed = diff(&staged, &edited(&staged, &[("prod: {", "live: {")]), Target::Terraform);
    let mut effects: Vec<_> = renamed.changes.iter().map(|it| (it.effect, it.stage.as_deref().unwrap())).collect();
    effects.dedup();
    assert_eq!(effects, [(Effect::Orphan, "prod"), (Effect::Create, "live")]);
}

#[test]
fn a_switch_without_a_value_may_destroy() {
    let edits =
        [("  task:", "  task:\n    enabled: ${{ inputs.on }}"), ("inputs: {", "inputs: { on: { type: boolean },")];
    assert_eq!(after(&edits, Target::Terraform)[0], "Destroy container_app_job.task[0]");
    let switchable = edited(PROJECT, &edits);
    assert_eq!(diff(&switchable, &switchable, Target::Terraform).changes, []);
}

#[test]
fn what_cannot_be_understood_is_never_called_unchanged() {
    let diff = diff(PROJECT, &edited(PROJECT, &[("registry: {}", "registry: { nmae: other }")]), Target::Terraform);
    assert!(!diff.is_complete && diff.not_compared[0].contains("`registry.nmae` in the new"), "{diff:?}");
}

#[test]
fn a_changed_secret_is_named_and_not_shown() {
    for (old, typed) in
        [("${{ inputs.key }}", "hunter2-9Xq"), ("PGHOST, value: prod", "DB_PASSWORD, value: hunter2-9Xq")]
    {
        let before = edited(PROJECT, &[(old, typed)]);
        let diff = diff(&before, &before.replace("hunter2", "hunter3"), Target::Terraform);
        assert!(diff.changes.len() == 1 && !format!("{diff:?}").contains("hunter"), "{diff:?}");
    }
}

#[test]
fn what_may_be_another_resource_is_replaced() {
    let named_by = |key: &str| {
        edited(
            PROJECT,
            &[("inputs: {", &format!("environment: {{ name: '${{{{ inputs.{key} }}}}' }}\ninputs: {{ {key}: {{}},"))],
        )
    };
    assert_eq!(
        lines(&diff(&named_by("a"), &named_by("b"), Target::Terraform))[0],
        "Replace container_app_environment.main"
    );
    let as_app =
        edited(PROJECT, &[("jobs:\n", ""), ("    configuration: { triggerType: Manual, replicaTimeout: 60 }\n", "")]);
    assert!(diff(&as_app, PROJECT, Target::Azapi).changes[0].effect <= Effect::Replace);
}

#[test]
fn a_template_ignores_the_case_of_names() {
    let named = |name: &str| format!("{PROJECT}environment: {{ name: {name} }}");
    assert_eq!(diff(&named("cae-Shop"), &named("cae-shop"), Target::Bicep).changes, []);
}

#[test]
fn a_domain_keeps_its_address_whatever_other_stages_call_it() {
    let staged = format!("{PROJECT}stages: {{ dev: {{}}, prod: {{}} }}");
    let by_input = edited(
        &staged,
        &[("name: a.example", "name: '${{ inputs.host }}'"), ("inputs: {", "inputs: { host: { default: a.example },")],
    );
    let overridden = edited(&by_input, &[("dev: {}", "dev: { inputs: { host: b.example } }")]);
    let in_prod = edited(&by_input, &[("prod: {}", "prod: { inputs: { host: b.example } }")]);
    let other_default = edited(&in_prod, &[("default: a.example", "default: c.example")]);
    for (old, new) in
        [(&staged, &by_input), (&by_input, &overridden), (&overridden, &by_input), (&in_prod, &other_default)]
    {
        let changes = diff(old, new, Target::Terraform).changes;
        let in_prod = changes.iter().filter(|it| it.stage.as_deref() == Some("prod"));
        // A certificate is named after an input as it stands, and after a literal with hyphens for its dots.
        let mut of_domain = in_prod.filter(|it| old != &staged || !it.address.contains("certificate"));
        assert!(of_domain.all(|it| it.effect == Effect::Move), "{changes:#?}");
    }
}

#[test]
fn a_grant_survives_two_renames_at_different_times() {
    let grants = "grants: [{ role: Reader, scope: '${{ jobs.task.id }}' }]";
    let first = edited(PROJECT, &[("  task:", "  task:\n    movedFrom: chore")]);
    let (old, new) = (
        format!("{first}identities: {{ x: {{ {grants} }} }}"),
        format!("{first}identities: {{ y: {{ movedFrom: x, name: id-shop-x, {grants} }} }}"),
    );
    assert_eq!(
        lines(&diff(&old, &new, Target::Terraform)),
        ["Move user_assigned_identity.y", "Move role_assignment.y_reader_job_task"]
    );
}

#[test]
fn a_condition_is_shown_as_one_formula() {
    let newer = edited(PROJECT, &[("  web:\n", "  web:\n    blueGreen: true\n")]);
    let details = diff(PROJECT, &newer, Target::Terraform).changes.into_iter().flat_map(|change| change.details);
    let suffix = details.into_iter().find(|detail| detail.starts_with("template.revisionSuffix")).unwrap();
    assert!(suffix.ends_with("${{ (inputs.release == '') ? null : inputs.release }}"), "{suffix}");
}

#[test]
fn what_adopt_leaves_running_is_not_destroyed() {
    let without_job = &PROJECT[..PROJECT.find("jobs:").unwrap()];
    let after_leaving = |address: &str| {
        lines(&diff(PROJECT, &format!("{without_job}adopt: {{ leave: [{address}] }}\n"), Target::Terraform))
    };
    assert_eq!(after_leaving("azurerm_container_app_job.task"), ["Orphan container_app_job.task"]);
    assert_eq!(after_leaving("azurerm_container_app_job.other"), ["Destroy container_app_job.task"]);
}

#[test]
fn another_backend_is_another_state() {
    for (kind, old, new) in [
        ("azurerm", "key: a", "key: b"),
        ("kubernetes", "secret_suffix: a", "secret_suffix: b"),
        ("pg", "schema_name: a", "schema_name: b"),
        ("s3", "key: a", "key: a, workspace_key_prefix: b"),
        ("gcs", "bucket: a, prefix: prod", "bucket: a"),
        ("local", "path: a.tfstate", ""),
    ] {
        let [old, new] =
            [old, new].map(|it| format!("{PROJECT}adopt: {{ backend: {{ type: {kind}, settings: {{ {it} }} }} }}\n"));
        assert!(diff(&old, &old, Target::Terraform).is_complete, "{kind}");
        assert!(diff(&old, &new, Target::Terraform).not_compared[0].contains("kept elsewhere"), "{kind}");
    }
}

#[test]
fn a_grant_under_another_name_replaces_the_first_in_a_template() {
    let address = lines(&diff("stowplan: 1\nname: shop\n", PROJECT, Target::Terraform));
    let address = address.iter().find_map(|line| line.strip_prefix("Create role_assignment.")).unwrap();
    let name = "{ name: 11111111-1111-1111-1111-111111111111 }";
    let named = format!("{PROJECT}adopt: {{ resources: {{ azurerm_role_assignment.{address}: {name} }} }}\n");
    let effects: Vec<_> = diff(&named, PROJECT, Target::Bicep).changes.iter().map(|change| change.effect).collect();
    assert_eq!(effects, [Effect::Replace]);
}

#[test]
fn an_edit_of_adopt_that_may_lose_something_is_named() {
    let doubts = |old: &str, new: &str| {
        let [old, new] = [old, new].map(|adopt| format!("{PROJECT}adopt: {adopt}\n"));
        let diff = diff(&old, &new, Target::Terraform);
        if diff.is_complete { String::new() } else { diff.not_compared.join(" ") }
    };
    let moved = r#"resources: { azurerm_container_app.api: 'azurerm_container_app.all["api"]' }"#;
    let partly_left = format!("{{ {moved}, leave: [azurerm_container_app.all] }}");
    assert!(doubts(&partly_left, &format!("{{ {moved} }}")).contains("no longer names `azurerm_container_app.all`"));
    assert_eq!(doubts(&partly_left, &partly_left), "");

    let ignoring = |list| format!("{{ resources: {{ azurerm_container_app.api: {{ ignoreChanges: {list} }} }} }}");
    assert!(doubts(&ignoring("[tags, name]"), &ignoring("[name]")).contains("no longer ignores `tags`"));
    assert_eq!(doubts(&ignoring("[name]"), &ignoring("[tags, name]")), "");

    let backend = |more| format!("{{ backend: {{ type: azurerm, settings: {{ key: a{more} }} }} }}");
    assert_eq!(doubts(&backend(""), &backend(", use_oidc: true")), "");

    let without_job = &PROJECT[..PROJECT.find("jobs:").unwrap()];
    let left = format!("{without_job}adopt: {{ leave: [azurerm_container_app_job.task] }}\n");
    assert!(diff(&left, PROJECT, Target::Terraform).not_compared[0].contains("is now declared"));
}
