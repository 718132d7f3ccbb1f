//! The monthly estimate, against published examples and against sums worked out by hand.

use std::rc::Rc;

use stowplan_core::cost::dollars;
use stowplan_core::{Cost, Definition, Options, Policy, Severity, Target};

fn project(rest: &str) -> Definition {
    Definition::parse("stowplan.yaml", &format!("stowplan: 1\nname: shop\n{rest}")).unwrap()
}

fn cost(rest: &str) -> Cost {
    project(rest).cost(None).unwrap()
}

fn totals(rest: &str) -> [String; 3] {
    cost(rest).monthly.amounts().map(dollars)
}

/// The amounts of the first item.
fn first(rest: &str) -> [String; 3] {
    cost(rest).items[0].monthly.amounts().map(dollars)
}

const CONTAINERS: &str = "containers: [{ name: main, image: 'a:1', resources: { cpu: 0.25, memory: 0.5Gi } }]";

fn app(scale: &str) -> String {
    format!("{{ template: {{ {CONTAINERS}, scale: {{ {scale} }} }} }}")
}

fn one_app(scale: &str) -> String {
    format!("apps: {{ web: {} }}\n", app(scale))
}

#[test]
fn the_published_examples_are_reproduced() {
    let one = "minReplicas: 1, maxReplicas: 1";
    assert_eq!(totals(&one_app(one)), ["$4.29", "$14.31", "$14.31"]);
    assert_eq!(totals(&format!("apps: {{ a: {0}, b: {0} }}", app(one)))[1], "$34.02");

    let node =
        "environment: { workloadProfiles: [{ name: d, workloadProfileType: D4, minimumCount: 1, maximumCount: 1 }] }";
    assert_eq!([first(node), totals(node)].map(|[idle, ..]| idle), ["$224.81", "$297.81"]);

    let sql = cost("services: { db: { type: sql, databases: [{ name: app, size: GP_S_Gen5_2 }] } }");
    let per_second = sql.monthly.active / 730.0 / 3600.0;
    assert_eq!(dollars(per_second * 50_400.0), "$7.31");
}

#[test]
fn an_app_that_scales_to_zero_is_free_only_while_idle() {
    assert_eq!(totals(&one_app("minReplicas: 0, maxReplicas: 10")), ["$0.00", "$14.31", "$191.70"]);
}

#[test]
fn a_job_is_priced_from_its_schedule() {
    let job = |more: &str| {
        let trigger =
            "triggerType: Schedule, replicaTimeout: 1800, scheduleTriggerConfig: { cronExpression: 0 * * * * }";
        first(&format!("jobs: {{ task: {{ {more} configuration: {{ {trigger} }}, template: {{ {CONTAINERS} }} }} }}"))
    };
    // 730 runs, at $0.0000075 a second.
    assert_eq!(job("runSeconds: 600,"), ["$3.29", "$3.29", "$9.86"]);
    assert_eq!(job(""), ["$9.86"; 3]);
}

#[test]
fn a_cron_rule_keeps_replicas_running() {
    let metadata = "timezone: UTC, start: 0 8 * * 1-5, end: 0 20 * * 1-5, desiredReplicas: '7'";
    let rule = format!("rules: [{{ name: day, custom: {{ type: cron, metadata: {{ {metadata} }} }} }}]");
    // Seven replicas for 60 of 168 hours are 2.5, at $19.71 each. The active case adds one for the other 108 hours.
    assert_eq!(first(&one_app(&rule)), ["$49.28", "$61.95", "$197.10"]);
}

#[test]
fn a_replica_is_not_split_between_nodes() {
    let profile =
        "environment: { workloadProfiles: [{ name: d, workloadProfileType: D4, minimumCount: 0, maximumCount: 9 }] }";
    let apps = one_app("minReplicas: 4")
        .replace("cpu: 0.25", "cpu: 3")
        .replace("{ template", "{ workloadProfileName: d, template");
    // Four nodes, at $0.307956 an hour each.
    assert_eq!(first(&format!("{profile}\n{apps}"))[0], "$899.23");
}

#[test]
fn a_change_between_sizes_without_a_price_is_not_called_free() {
    let server = |size: &str| project(&format!("services: {{ db: {{ type: postgres, size: {size} }} }}"));
    for before in ["Standard_B2s", "Standard_E2ds_v5"] {
        let changes = server(before).diff(&server("Standard_E64ds_v5"), Target::Terraform, None).unwrap().cost;
        assert_eq!(changes[0].in_words(), "The change in cost is not known, for lack of a price for `services.db`.");
    }
}

#[test]
fn a_moved_state_leaves_a_diff_incomplete() {
    let with = |state: &str| project(&format!("state: {{ {state} }}\n{}", one_app("")));
    let is_complete =
        |state| with("storageAccount: sta").diff(&with(state), Target::Terraform, None).unwrap().is_complete;
    assert!(!is_complete("storageAccount: stb"));
    assert!(is_complete("storageAccount: sta, resourceGroup: rg-other"));
}

#[test]
fn services_count_their_standby() {
    assert_eq!(totals("services: { cache: { type: redis, size: Balanced_B0, highAvailability: true } }")[0], "$23.36");
    let server = |more: &str| {
        totals(&format!("services: {{ db: {{ type: postgres, size: Standard_D2ds_v5, storageGb: 32, {more} }} }}"))
    };
    assert_eq!(server("")[0], "$133.62");
    assert_eq!(server("highAvailability: ZoneRedundant")[0], "$267.24");
}

#[test]
fn a_private_endpoint_of_the_environment_brings_the_fee() {
    assert_eq!(first("environment: { publicNetworkAccess: Disabled }")[0], "$73.00");
}

#[test]
fn what_has_no_price_is_named() {
    for (rest, part) in [
        ("services: { db: { type: postgres, size: Standard_E64ds_v5 } }", "services.db"),
        ("services: { files: { type: storage } }", "services.files"),
        ("services: { ai: { type: openai } }", "services.ai"),
        (&format!("inputs: {{ n: {{ type: integer }} }}\n{}", one_app("minReplicas: '${{ inputs.n }}'")), "apps.web"),
    ] {
        let sentences = cost(rest).not_priced;
        assert!(sentences.iter().any(|sentence| sentence.contains(part)), "{rest}: {sentences:?}");
    }
}

fn staged() -> String {
    let inputs = "inputs: { least: { default: 0 } }\nstages: { dev: {}, prod: { inputs: { least: 2 } } }\n";
    inputs.to_owned() + &one_app("minReplicas: '${{ inputs.least }}'")
}

#[test]
fn each_stage_has_its_own_estimate() {
    let all = cost(&staged());
    assert_eq!(all.stages.iter().map(|it| dollars(it.monthly.active)).collect::<Vec<_>>(), ["$14.31", "$34.02"]);
    assert_eq!(dollars(all.monthly.active), "$48.33");
    assert!(project(&staged()).cost(Some("test")).unwrap_err().contains("prod"));
}

#[test]
fn a_diff_gives_the_change_of_each_stage_that_has_one() {
    let larger = project(&staged().replace("least: 2", "least: 3"));
    let changes = project(&staged()).diff(&larger, Target::Terraform, None).unwrap().cost;
    let words: Vec<_> = changes.iter().map(|change| change.in_words()).collect();
    assert_eq!(words, ["A month in prod: idle $16.12 (+$5.91), active $53.73 (+$19.71), ceiling $191.70 (+$0.00)."]);
}

#[test]
fn a_budget_holds_in_each_stage_and_doubts_what_has_no_price() {
    let found = |budget: &str, rest: &str| -> Vec<Severity> {
        let mut options = Options::default();
        options.policy = Some(Rc::new(Policy::parse("", &format!("stowplanPolicy: 1\nbudget: {budget}")).unwrap()));
        project(rest).check(&options).iter().filter(|it| it.rule == "policy").map(|it| it.severity).collect()
    };
    assert_eq!(found("{ active: 34.02 }", &staged()), []);
    assert_eq!(found("{ active: 34.01 }", &staged()), [Severity::Error]);
    assert_eq!(found("[{ stage: dev, active: 20 }]", &staged()), []);
    assert_eq!(found("[{ stage: dev, ceiling: 20 }]", &staged()), [Severity::Error]);
    assert_eq!(found("[{ stage: production, active: 1 }]", &staged()), [Severity::Note]);
    let unpriced = "services: { db: { type: postgres, size: Standard_E64ds_v5 } }";
    assert_eq!(found("{ active: 100 }", unpriced), [Severity::Warning]);
}
