//! What a platform team can demand, and the ways around it that must not work.

use std::rc::Rc;

use stowplan_core::{Definition, Options, Policy, Severity};

const WEB_APP: &str = include_str!("../../../examples/web-app.yaml");
const MAX_REPLICAS: &str = "apps.*.template.scale.maxReplicas";

fn policy(body: &str) -> Result<Policy, String> {
    Policy::parse("policy.yaml", &format!("stowplanPolicy: 1\n{body}")).map_err(|error| error.to_string())
}

fn findings(body: &str, definition: &str) -> Vec<stowplan_core::Finding> {
    let mut options = Options::default();
    options.policy = Some(Rc::new(policy(body).unwrap()));
    Definition::parse("stowplan.yaml", definition).unwrap().check(&options)
}

fn violations(field: &str, definition: &str) -> usize {
    findings(&format!("fields: [{{ {field} }}]"), definition)
        .iter()
        .filter(|it| it.rule == "policy" && it.is_error())
        .count()
}

#[test]
fn each_demand_passes_and_fails() {
    for (path, met, unmet) in [
        ("location", "allow: [WestEurope, northeurope]", "allow: [eastus]"),
        ("apps.*.configuration.ingress.external", "lock: true", "lock: false"),
        (MAX_REPLICAS, "max: 10", "max: 9"),
        ("apps.*.template.scale.minReplicas", "min: 1", "min: 2"),
        ("workloads.*.template.containers.*.resources.memory", "max: 1Gi", "max: 0.5Gi"),
        ("workloads.*.template.containers.*.image", "pattern: '^mcr\\.'", "pattern: '^acme\\.'"),
        ("apps.*.name", "pattern: '^web$'", "pattern: '^ca-'"),
        ("apps.*.configuration.ingress", "required: true", "forbidden: true"),
        ("apps.*.configuration.dapr", "forbidden: true", "required: true"),
    ] {
        assert_eq!(violations(&format!("path: '{path}', {met}"), WEB_APP), 0, "{path} {met}");
        assert_eq!(violations(&format!("path: '{path}', {unmet}"), WEB_APP), 1, "{path} {unmet}");
    }
}

#[test]
fn a_violation_has_the_teams_message_and_a_line() {
    let found =
        findings(&format!("fields: [{{ path: '{MAX_REPLICAS}', max: 5, message: Ask the platform team. }}]"), WEB_APP);
    assert!(found[0].message.starts_with("Ask the platform team. "));
    assert_eq!(found[0].line, WEB_APP.lines().position(|line| line.contains("maxReplicas")).map(|at| at as u32 + 1));
}

#[test]
fn a_demand_on_a_tag_holds_for_each_resource_that_replaces_it() {
    let project = "stowplan: 1\nname: shop\ntags: { owner: platform }\n";
    for (more, expected) in [
        ("apps: { web: { tags: { owner: platform, team: web } } }", 0),
        ("apps: { web: { tags: { owner: me } } }", 1),
        ("jobs: { task: { tags: { Owner: me } } }", 1),
        ("registry: { tags: { owner: me } }", 1),
    ] {
        assert_eq!(violations("path: tags.owner, lock: platform", &format!("{project}{more}")), expected, "{more}");
    }
}

#[test]
fn a_demand_cannot_be_dodged() {
    let field = format!("path: '{MAX_REPLICAS}', max: 5");
    let from_input = WEB_APP.replace("maxReplicas: 10", "maxReplicas: '${{ inputs.max }}'");
    for dodge in [
        WEB_APP.replace("        maxReplicas: 10\n", ""),
        format!("{WEB_APP}ignore: {{ policy: I know better. }}\n"),
        format!("{from_input}inputs: {{ max: {{ type: number }} }}\n"),
        format!(
            "{from_input}inputs: {{ max: {{ default: 2 }} }}\nstages: {{ dev: {{}}, prod: {{ inputs: {{ max: 6 }} }} }}\n"
        ),
    ] {
        assert_eq!(violations(&field, &dodge), 1, "{dodge}");
    }
    let locked = format!("path: '{MAX_REPLICAS}', lock: 2");
    assert_eq!(violations(&locked, &format!("{from_input}inputs: {{ max: {{ default: 2 }} }}\n")), 1);
}

#[test]
fn required_tags_must_have_values() {
    let missing = |tags: &str| findings("requiredTags: [owner]", &format!("{WEB_APP}tags: {tags}\n")).len();
    assert_eq!([missing("{ owner: sales }"), missing("{ owner: '' }"), missing("{}")], [0, 1, 1]);
}

#[test]
fn a_definition_cannot_lower_a_level() {
    let insecure = WEB_APP.replace("external: true", "external: true, allowInsecure: true");
    let rule = findings("", &insecure)[0].rule;
    let ignoring = format!("{insecure}ignore: {{ {rule}: It is a demo. }}\n");
    let level = |body: &str| findings(body, &ignoring).iter().find(|it| it.rule == rule).map(|it| it.severity);
    assert_eq!(level(""), None);
    assert_eq!(level(&format!("rules: {{ {rule}: error }}")), Some(Severity::Error));
    assert_eq!(findings(&format!("rules: {{ {rule}: off }}"), &insecure), []);
}

#[test]
fn a_faulty_policy_is_refused_with_its_line() {
    for body in [
        "field: []",
        "fields: [{ path: locaton, allow: [a] }]",
        "fields: [{ path: location }]",
        "fields: [{ path: location, allowed: [a] }]",
        "fields: [{ path: location, pattern: '(' }]",
        "fields: [{ path: apps, lock: 1 }]",
        "fields: [{ path: name, max: many }]",
        "requiredTags: owner",
        "rules: { no-such-rule: error }",
        "rules: { traffic-sum: fatal }",
        "hide: [dapper]",
        "environments: [{ label: Dev }]",
        "templates: [{ title: Mine, definition: {} }]",
    ] {
        assert!(policy(body).is_err_and(|error| error.starts_with("policy.yaml:2")), "{body}");
    }
    assert!(Policy::parse("policy.yaml", "stowplanPolicy: 2").is_err());
}

#[test]
fn what_a_definition_implies_is_held_to_the_policy() {
    let with = |setting: &str| WEB_APP.replace("  web:\n", &format!("  web:\n    {setting}\n"));
    let shared = with("sharedEnv: [all]") + "sharedEnv: { all: [{ name: DEBUG, value: '1' }] }\n";
    let names = "path: 'workloads.*.template.containers.*.env.*.name', pattern: '^[^D]'";
    assert_eq!([violations(names, WEB_APP), violations(names, &shared)], [0, 1]);
    let mode = "path: 'apps.*.configuration.activeRevisionsMode', lock: Single";
    assert_eq!([violations(mode, WEB_APP), violations(mode, &with("blueGreen: true"))], [0, 1]);
    let identities = "path: 'apps.*.identities', required: true";
    assert_eq!(
        [violations(identities, &with("identities: [system]")), violations(identities, &with("identities: []"))],
        [0, 1]
    );
}

fn errors(body: &str, definition: &str) -> Vec<String> {
    let errors = findings(body, definition).into_iter().filter(|it| it.rule == "policy" && it.is_error());
    errors.map(|it| it.path.to_string()).collect()
}

const ONE_APP: &str = "stowplan: 1
name: shop
apps:
  web:
    template: { containers: [{ name: main, image: 'ghcr.io/acme/web:1' }], scale: { minReplicas: 1 } }
";

#[test]
fn a_default_that_every_stage_overrides_is_exported_and_so_is_checked() {
    let staged = |default: &str| {
        let inputs = format!("inputs: {{ region: {{ default: {default} }} }}");
        let stages = "stages: { dev: { inputs: { region: westeurope } } }";
        format!("{ONE_APP}location: '${{{{ inputs.region }}}}'\n{inputs}\n{stages}")
    };
    assert_eq!(violations("path: location, allow: [westeurope]", &staged("eastus")), 1);
    assert_eq!(violations("path: location, allow: [westeurope]", &staged("westeurope")), 0);
}

#[test]
fn a_blank_tag_is_no_tag_wherever_it_is_set() {
    let tagged = format!("{ONE_APP}tags: {{ owner: anna }}\n");
    assert_eq!(errors("requiredTags: [owner]", &tagged), [""; 0]);
    for blank in [
        tagged.replace("anna", "' '"),
        tagged.replace("    template:", "    tags: { Owner: '' }\n    template:"),
        format!("{tagged}environment: {{ tags: {{ owner: '' }} }}"),
    ] {
        assert_ne!(errors("requiredTags: [owner]", &blank), [""; 0], "{blank}");
    }
}

#[test]
fn a_minimum_cannot_pass_the_cap_on_replicas() {
    let many = ONE_APP.replace("minReplicas: 1", "minReplicas: 50") + "ignore: { replicas-min-over-max: Why not. }";
    assert_eq!(violations(&format!("path: '{MAX_REPLICAS}', max: 20"), &many), 1);
}

#[test]
fn a_policy_holds_for_what_stowplan_adds() {
    let pulling = ONE_APP.replace("ghcr.io/acme", "${{ registry.loginServer }}") + "registry: { name: acmeimages }";
    assert_eq!(violations("path: 'identities.*.name', pattern: '^mi-'", &pulling), 1);
    assert_eq!(violations("path: 'identities.*.name', pattern: '^id-'", &pulling), 0);
    assert_eq!(violations("path: workspace.name, pattern: '^law-'", ONE_APP), 1);
}
