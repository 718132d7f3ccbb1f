//! What backing services bring. `tests/outputs/services.test.js` holds the output against real tools.

use std::collections::HashSet;
use std::rc::Rc;

use stowplan_core::document::Path;
use stowplan_core::editing::Change;
use stowplan_core::inputs::Scope;
use stowplan_core::resources::Owner;
use stowplan_core::{Definition, Effect, Options, Policy, Target, services};

const PROJECT: &str = r#"
stowplan: 1
name: shop
location: westeurope
services:
  db: { type: postgres, databases: [shop] }
  bus: { type: serviceBus, queues: [orders], topics: [{ name: events, subscriptions: [mail] }] }
apps:
  api:
    uses:
      db: write
      bus: { access: receive, only: [orders], scaleOn: orders }
    configuration: { ingress: { targetPort: 80 } }
    template:
      containers: [{ name: api, image: "nginx:1", env: [{ name: DSN, value: "$(POSTGRES_HOST):5432" }] }]
"#;

fn parse(text: &str) -> Definition {
    Definition::parse("stowplan.yaml", text).unwrap()
}

fn edited(old: &str, new: &str) -> Definition {
    assert!(PROJECT.contains(old), "{old}");
    parse(&PROJECT.replace(old, new))
}

fn path(dotted: &str) -> Path {
    dotted.split('.').fold(Path::root(), |path, step| step.parse().map_or_else(|_| path.key(step), |at| path.index(at)))
}

fn changed(definition: &Definition, change: Change) -> Definition {
    Definition { document: change.apply(&Scope::unresolved(&definition.document), &Options::default()).document }
}

fn all_text(definition: &Definition, target: Target) -> String {
    let rendered = definition.render(target, None);
    assert!(!rendered.files.is_empty(), "{:#?}", rendered.findings);
    rendered.files.iter().map(|file| &*file.text).collect()
}

#[test]
fn default_names_are_valid_and_distinct_in_every_stage() {
    // Azure's patterns, written out again.
    let rule_of = |kind: &str| match kind {
        "postgres" => ("[a-z0-9]+(-[a-z0-9]+)*", 3..=63),
        "storage" => ("[a-z0-9]+", 3..=24),
        "serviceBus" => ("[a-z][a-z0-9-]*[a-z0-9]", 6..=50),
        "redis" => ("[a-z0-9]+(-[a-z0-9]+)*", 3..=60),
        "cosmos" => ("[a-z0-9]+(-[a-z0-9]+)*", 3..=44),
        "sql" => ("[a-z0-9][a-z0-9-]*[a-z0-9]", 1..=63),
        "eventHubs" => ("[a-z][a-z0-9-]*[a-z0-9]", 8..=50),
        "openAi" => ("[a-z0-9][a-z0-9-]*[a-z0-9]", 2..=64),
        _ => panic!("Add Azure's pattern and lengths for the name of {kind} here"),
    };
    let long = "aVeryLongKey_that-goes-on-and-on-until-it-has-sixty-characters";
    let keys = ["a".to_owned(), "x_".to_owned(), "myDB2".to_owned(), format!("{long}1"), format!("{long}2")];
    for kind in services::NAMES {
        let (pattern, lengths) = rule_of(kind);
        let pattern = regex_lite::Regex::new(&format!("^{pattern}$")).unwrap();
        for (project, unique) in [("ab", "abc"), ("customer-portal-for-europe-one", "abcd1234")] {
            let entries: String = keys.iter().map(|key| format!("  {key}: {{ type: {kind} }}\n")).collect();
            let stages = "stages: { d: {}, Pre_Production: {}, production: {}, qa-2: {} }";
            let definition = parse(&format!("name: {project}\n{stages}\nservices:\n{entries}"));
            let mut seen = HashSet::new();
            for scope in Scope::of_each_stage(&definition.document) {
                for key in &keys {
                    let owner_path = path("services").key(key.as_str());
                    let name = scope.project().default_name(Owner::at(&owner_path).unwrap()).unwrap();
                    let name = name
                        .replace("${{ stage.short }}", scope.value("stage.short").unwrap())
                        .replace("${{ unique }}", unique);
                    assert!(pattern.is_match(&name), "{name}");
                    assert!(lengths.contains(&name.len()), "{name}");
                    assert!(seen.insert(name.clone()), "{name}");
                }
            }
        }
    }
}

#[test]
fn an_attribute_is_secret_in_every_type_or_in_none() {
    let exports: Vec<_> = services::TYPES.iter().flat_map(|declared| declared.exports).map(|it| it.attribute).collect();
    for (one, other) in exports.iter().flat_map(|one| exports.iter().map(move |other| (one, other))) {
        assert!(one.key != other.key || one.is_secret == other.is_secret, "{}", one.key);
    }
}

#[test]
fn each_type_starts_without_a_finding_and_its_passwords_are_secrets() {
    for name in services::NAMES.iter().filter(|name| **name != "openAi") {
        let mut definition = changed(&parse(PROJECT), Change::AddService(name, Some(path("apps.api"))));
        assert_eq!(definition.check(&Options::for_target(Target::Bicep)), [], "{name}");
        let key = definition.document.get("services").unwrap().entries().last().unwrap().0.clone();
        definition = changed(&definition, Change::Choose(path("services").key(key).key("auth"), "password".to_owned()));
        let mut findings = definition.check(&Options::for_target(Target::Bicep));
        findings.retain(|finding| finding.rule != "use-access-wider");
        assert_eq!(findings, [], "{name} with `auth: password`");
        let secrets = |definition: &Definition| all_text(definition, Target::Terraform).matches("secret_name").count();
        assert!(
            secrets(&definition) > secrets(&parse(PROJECT)),
            "With `auth: password`, {name} must bring a secret variable"
        );
        let terraform = all_text(&definition, Target::Terraform);
        let variables = terraform.split("env {").skip(1).map(|block| block.split_once("}\n").unwrap().0);
        for variable in variables {
            let marks = ["random_password", "_key", "connection_string"];
            assert!(!marks.iter().any(|mark| variable.contains(mark)), "{variable}");
        }
    }
}

#[test]
fn a_typed_password_reaches_no_output_or_message() {
    let definition = edited("databases: [shop]", "databases: [shop], password: hunter2Xyz");
    for target in [Target::Terraform, Target::Azapi, Target::Bicep, Target::Marketplace] {
        assert!(!all_text(&definition, target).contains("hunter2"));
    }
    let diff = parse(PROJECT).diff(&definition, Target::Terraform, None).unwrap();
    assert!(
        !format!("{diff:?}{:?}{}", definition.check(&Options::default()), definition.to_yaml()).contains("hunter2")
    );
}

#[test]
fn a_variable_of_ones_own_comes_after_those_that_it_may_use() {
    let text = all_text(&parse(PROJECT), Target::Bicep);
    assert!(text.find("name: 'POSTGRES_HOST'").unwrap() < text.find("name: 'DSN'").unwrap());
}

#[test]
fn rules_and_policies_see_what_a_use_brings_and_blame_the_use() {
    let findings = edited("db: write", "db: { env: { 2HOST: host } }").check(&Options::default());
    let places: Vec<_> = findings.iter().map(|it| (it.rule, it.path.to_string(), it.line, it.fixes.len())).collect();
    assert_eq!(places, [("env-name-format", "apps.api.uses.db".to_owned(), Some(11), 0)]);

    let policy =
        "stowplanPolicy: 1\nfields: [{ path: 'workloads.*.template.containers.*.env.*.name', pattern: '^[^D]' }]";
    let paths = violations(policy, &parse(PROJECT));
    assert_eq!(paths, ["apps.api.uses.db", "apps.api.template.containers[0].env[0].name"]);
}

fn violations(policy: &str, definition: &Definition) -> Vec<String> {
    let mut options = Options::default();
    options.policy = Some(Rc::new(Policy::parse("policy.yaml", policy).unwrap()));
    definition.check(&options).iter().map(|finding| finding.path.to_string()).collect()
}

#[test]
fn a_policy_limits_types_and_sizes_and_demands_private() {
    let with = |entry: &str| violations(&format!("stowplanPolicy: 1\nfields: [{entry}]"), &parse(PROJECT));
    assert_eq!(with("{ path: 'services.*.type', allow: [postgres, redis] }"), ["services.bus.type"]);
    assert_eq!(with("{ path: 'services.*.size', type: postgres, allow: [Standard_B2s] }"), ["services.db.size"]);
    assert_eq!(with("{ path: 'services.*.size', type: postgres, allow: [Standard_B1ms] }"), [""; 0]);
    assert_eq!(with("{ path: 'services.*.private', lock: true }"), ["services.db.private", "services.bus.private"]);
    assert_eq!(
        with("{ path: 'services.*.queues.*.maxDeliveryCount', max: 5 }"),
        ["services.bus.queues[0].maxDeliveryCount"]
    );
    for entry in ["{ path: 'services.*.size', type: storage, allow: [a] }", "{ path: name, type: redis, lock: a }"] {
        assert!(Policy::parse("policy.yaml", &format!("stowplanPolicy: 1\nfields: [{entry}]")).is_err(), "{entry}");
    }
}

#[test]
fn an_unknown_name_lists_the_choices() {
    for (old, new, choices) in [
        ("db: write", "cache: write", "Use `db` or `bus`."),
        ("db: write", "db: send", "Use `write` or `read`."),
        ("scaleOn: orders", "scaleOn: mail", "Use `orders` or `events/mail`."),
        ("$(POSTGRES_HOST)", "${{ services.bus.blobEndpoint }}", "Use `id`, `name` or `host`."),
    ] {
        let findings = edited(old, new).check(&Options::default());
        assert!(matches!(&findings[..], [only] if only.is_error() && only.message.ends_with(choices)), "{findings:#?}");
    }
}

#[test]
fn names_follow_a_rename_and_uses_go_with_their_service() {
    let typed = |at: &str, text: &str| Change::Type { path: path(at), text: text.to_owned(), keeps_empty: true };
    let mut definition = changed(&parse(PROJECT), typed("services.bus.queues.0.name", "sales"));
    definition = changed(&definition, Change::Rename(path("services.bus"), "broker".to_owned()));
    assert_eq!(definition, parse(&PROJECT.replace("orders", "sales").replace(" bus:", " broker:")));
    definition = changed(&definition, Change::Remove(path("services.broker")));
    assert_eq!(definition.check(&Options::default()), []);
}

#[test]
fn an_edit_inside_a_short_form_keeps_what_it_stood_for() {
    let choose = |at: &str, value: &str| changed(&parse(PROJECT), Change::Choose(path(at), value.to_owned()));
    assert_eq!(choose("apps.api.uses.db.prefix", "A"), edited("db: write", "db: { access: write, prefix: A }"));
    assert_eq!(
        choose("apps.api.uses.db.env.PGHOST", "host"),
        edited("db: write", "db: { access: write, env: { PGHOST: host } }")
    );
    assert_eq!(
        choose("services.bus.queues.0.sessions", "true"),
        edited("queues: [orders]", "queues: [{ name: orders, sessions: true }]")
    );
    let added = changed(&edited("only: [orders]", "only: orders"), Change::Add(path("apps.api.uses.bus.only")));
    assert_eq!(added, edited("only: [orders]", "only: [orders, '']"));
}

#[test]
fn diff_calls_the_loss_of_a_database_what_it_is() {
    let advice = |new: &Definition, target, effect| {
        let diff = parse(PROJECT).diff(new, target, None).unwrap();
        diff.changes
            .iter()
            .filter(|it| it.effect == effect)
            .flat_map(|it| it.advice.clone())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let removed = edited(", databases: [shop]", "");
    assert_eq!(
        advice(&removed, Target::Terraform, Effect::Destroy),
        "The database is lost, with all its data. `protect` cannot stop this: removing the resource also removes its `prevent_destroy`."
    );
    let older = edited("type: postgres", "type: postgres, version: 16");
    assert!(advice(&older, Target::Terraform, Effect::Replace).starts_with(
        "Every database on it is lost, with all its data and backups. Terraform refuses this plan until the service has `protect: false`."
    ));
    assert!(
        advice(&older, Target::Bicep, Effect::Replace)
            .starts_with("The deployment fails until you delete it. Every database")
    );
    assert_eq!(
        advice(&edited("type: postgres", "type: postgres, version: 18"), Target::Terraform, Effect::Replace),
        ""
    );
    let private = edited("type: postgres", "type: postgres, private: true");
    assert_eq!(advice(&private, Target::Bicep, Effect::Orphan), "It stays in force until you delete it.");
}

const HEAD: &str = "stowplan: 1\nname: shop\nlocation: westeurope\n";
const API: &str =
    "configuration: { ingress: { targetPort: 80 } }, template: { containers: [{ name: api, image: 'a:1' }] }";

fn rules_of(text: &str) -> Vec<&'static str> {
    parse(&format!("{HEAD}{text}")).check(&Options::for_target(Target::Bicep)).iter().map(|it| it.rule).collect()
}

fn bicep_of(text: &str) -> String {
    let rendered = parse(&format!("{HEAD}{text}")).render(Target::Bicep, None);
    assert_eq!(rendered.findings, []);
    rendered.files.into_iter().map(|file| file.text).collect()
}

#[test]
fn stages_with_their_own_suffixes_have_valid_names() {
    let stages = "inputs: { unique: {} }\nstages: { dev: { inputs: { unique: ab12 } }, production: { inputs: { unique: cd34 } } }";
    assert_eq!(rules_of(&format!("{stages}\nservices: {{ db: {{ type: postgres }} }}")), [""; 0]);
}

#[test]
fn a_part_keeps_its_address_when_a_look_alike_comes_or_goes() {
    let [one, other, both] =
        ["my_app", "my-app", "my-app, my_app"].map(|it| edited("[shop]", &format!("[shop, {it}]")));
    for alone in [one, other] {
        let effects = |old: &Definition, new| -> Vec<_> {
            old.diff(new, Target::Terraform, None).unwrap().changes.iter().map(|it| it.effect).collect()
        };
        assert_eq!((effects(&alone, &both), effects(&both, &alone)), (vec![Effect::Create], vec![Effect::Destroy]));
    }
}

#[test]
fn each_volume_mounts_its_own_account() {
    let bicep = bicep_of(
        "services: { a: { type: storage, shares: [bbb-ccc] }, a-bbb: { type: storage, shares: [ccc] } }
apps:
  api:
    configuration: { ingress: { targetPort: 80 } }
    template:
      containers: [{ name: api, image: 'a:1', volumeMounts: [{ volumeName: x, mountPath: /x }, { volumeName: y, mountPath: /y }] }]
      volumes: [{ name: x, service: a }, { name: y, service: a-bbb }]",
    );
    assert_eq!(bicep.matches("managedEnvironments/storages@").count(), 2);
}

#[test]
fn services_may_take_turns_and_leave_nothing_behind() {
    let switches = "inputs: { isNew: { type: boolean }, isOld: { type: boolean } }
stages: { dev: { inputs: { isNew: true, isOld: false } }, prod: { inputs: { isNew: false, isOld: true } } }
services:
  db: { type: postgres, enabled: '${{ inputs.isNew }}' }
  old: { type: postgres, enabled: '${{ inputs.isOld }}' }\n";
    let both = format!("{switches}apps: {{ api: {{ uses: {{ db: write, old: write }}, {API} }} }}");
    assert_eq!(bicep_of(&both).matches("'POSTGRES_HOST'").count(), 2);
    let dangling = both.replace("image: 'a:1'", "image: 'a:1', env: [{ name: PGPASSWORD, secretRef: db-password }]");
    assert_eq!(rules_of(&dangling), ["secret-ref-undefined"]);
}

#[test]
fn an_existing_account_gets_the_endpoints_that_its_uses_need() {
    let account = "network: {}\nservices: { files: { type: storage, existing: true, name: stshared, resourceGroup: rg, private: true } }";
    let has_queue_zone = |access: &str| {
        let text = format!("{HEAD}{account}\napps: {{ api: {{ uses: {{ files: {access} }}, {API} }} }}");
        parse(&text).render(Target::Bicep, None).files.iter().any(|file| file.text.contains("privatelink.queue."))
    };
    assert_eq!(["read", "receive"].map(has_queue_zone), [false, true]);
}

#[test]
fn what_would_be_lost_or_refused_is_reported() {
    let shared = "environment: { existing: true, name: cae, resourceGroup: rg, routes: { front: { rules: [{ prefix: /, app: api }] } } }
stages: { dev: {}, prod: {} }";
    let leak = API.replace("image: 'a:1'", "image: 'a:1', env: [{ name: X, value: '${{ services.db.password }}' }]");
    for (text, rule) in [
        (format!("{shared}\napps: {{ api: {{ name: 'api-${{{{ stage }}}}', {API} }} }}"), "stages-share-workload"),
        (format!("services: {{ db: {{ type: postgres }} }}\napps: {{ api: {{ {leak} }} }}"), "secret-in-plain-env"),
        ("services: { db: { type: postgres, allowedIps: [203.0.114.1, 203.0.114.1] } }".to_owned(), "allowed-ips"),
        ("services: { files: { type: storage, private: false, allowedIps: [203.0.114.1] } }".to_owned(), "allowed-ips"),
        ("services: { bus: { type: serviceBus, capacity: 4 } }".to_owned(), "service-setting-refused"),
        ("services: { db: { type: postgres, username: 'a b' } }".to_owned(), "service-setting-refused"),
        ("services: { db: { type: sql, databases: [{ name: a, size: big }] } }".to_owned(), "service-setting-refused"),
    ] {
        assert_eq!(rules_of(&text), [rule], "{text}");
    }
}

#[test]
fn a_part_keeps_its_address_whatever_other_services_hold() {
    let older = edited("services:\n", "services:\n  files-eu: { type: storage, containers: [scans] }\n");
    let newer = parse(
        &older.to_yaml().replace("  files-eu:", "  files: { type: storage, containers: [eu-scans] }\n  files-eu:"),
    );
    for target in [Target::Terraform, Target::Azapi] {
        let changes = older.diff(&newer, target, None).unwrap().changes;
        assert!(!changes.is_empty() && changes.iter().all(|change| change.effect == Effect::Create), "{changes:#?}");
    }
}

#[test]
fn diff_says_how_to_keep_each_part_of_a_service_that_becomes_existing() {
    let older = edited("databases: [shop]", "name: psql-shop, databases: [shop]");
    let newer =
        edited("databases: [shop]", "name: psql-shop, databases: [shop], existing: true, resourceGroup: rg-shop");
    let mut changes = older.diff(&newer, Target::Terraform, None).unwrap().changes;
    changes.retain(|change| change.effect == Effect::Destroy);
    assert_eq!(changes.len(), 4, "the server, its database, its firewall rule and its password");
    for change in changes {
        let advice = change.advice.concat();
        assert!(
            advice.contains(&format!("state rm '{}'", change.address)) || advice.contains("Copy it"),
            "{change:#?}"
        );
    }
}
