//! How rules meet stages, `ignore`, secrets and the text of a file.

use stowplan_core::document::{Edit, Node, Path};
use stowplan_core::{Definition, Finding, Options, Target};

use crate::overlay::definition;
use crate::{describe, in_crate, read};

fn check(overlay: &str) -> Vec<Finding> {
    definition(overlay).check(&Options::default())
}

/// The rule and path of each finding.
fn found(overlay: &str) -> Vec<String> {
    check(overlay).iter().map(|finding| format!("{} {}", finding.rule, finding.path)).collect()
}

const TWO_BAD_SIZES: &str = "
app.template.containers.0.resources.cpu: 1
job.template.containers.0.resources.cpu: 1
";

#[test]
fn a_rule_that_is_switched_off_for_the_project_lets_it_render() {
    assert_eq!(definition(TWO_BAD_SIZES).render(Target::Bicep, None).files, []);
    let overruled = definition(&format!("{TWO_BAD_SIZES}ignore.consumption-total-pair: Our region takes it"));
    let rendered = overruled.render(Target::Bicep, None);
    assert_eq!(rendered.findings, []);
    assert!(!rendered.files.is_empty());
}

#[test]
fn a_rule_that_is_switched_off_for_one_workload_holds_for_the_others() {
    assert_eq!(
        found(&format!("{TWO_BAD_SIZES}app.ignore.consumption-total-pair: Our region takes it")),
        ["consumption-total-pair jobs.task.template.containers[0].resources"]
    );
}

#[test]
fn a_workload_can_switch_a_rule_off_for_the_shared_variables_that_it_uses() {
    let shared = "sharedEnv.common: [{ name: DB, secretRef: db }]\napp.sharedEnv: [common]\n";
    assert_eq!(found(shared), ["secret-ref-undefined sharedEnv.common[0].secretRef"]);
    assert_eq!(check(&format!("{shared}app.ignore.secret-ref-undefined: Set by hand")), []);
}

#[test]
fn switching_a_rule_off_needs_a_reason() {
    for reason in ["''", "' '", "~", "[]"] {
        let rules: Vec<_> = check(&format!("scale.minReplicas: 11\nignore: {{ replicas-min-over-max: {reason} }}"))
            .iter()
            .map(|it| it.rule)
            .collect();
        assert!(rules.contains(&"replicas-min-over-max") && rules.contains(&"ignore-invalid"), "{reason}: {rules:?}");
    }
}

#[test]
fn a_type_error_cannot_be_switched_off() {
    let mut findings = found("ingress.targetPort: 80a\nignore.value-type: We know better");
    findings.sort();
    assert_eq!(findings, ["ignore-invalid ignore.value-type", "value-type apps.web.configuration.ingress.targetPort"]);
}

#[test]
fn a_name_that_overflows_in_one_stage_names_that_stage() {
    let findings = check("stages: { dev: {}, production: {} }\napp.name: orders-and-invoices-api-${{ stage }}");
    let [finding] = &findings[..] else { panic!("{}", describe(&findings)) };
    assert_eq!((finding.rule, &finding.stages[..]), ("app-name-format", &["production".to_owned()][..]));
    assert!(finding.message.contains("`orders-and-invoices-api-production` is too long"), "{}", finding.message);
    assert!(finding.message.ends_with("(In the stage production.)"), "{}", finding.message);
}

#[test]
fn a_mistake_in_every_stage_is_one_finding() {
    let findings = check("stages: { dev: {}, prod: {} }\nscale.minReplicas: 11");
    assert!(matches!(&findings[..], [only] if only.stages.is_empty()), "{}", describe(&findings));
}

#[test]
fn a_workload_is_checked_only_in_the_stages_that_deploy_it() {
    let overlay = "
inputs: { isOn: { default: false }, replicas: { default: 99 } }
stages: { dev: {}, prod: { inputs: { isOn: true, replicas: 2 } } }
app.enabled: ${{ inputs.isOn }}
scale.minReplicas: ${{ inputs.replicas }}
";
    assert_eq!(check(overlay), []);
}

#[test]
fn a_fix_to_a_value_from_an_input_changes_the_value_of_that_stage() {
    let with = |memory: &str| {
        definition(&format!(
            "inputs.memory.default: 1Gi\nstages: {{ dev: {{}}, prod: {{ inputs: {{ memory: {memory} }} }} }}\n\
             main.resources.memory: ${{{{ inputs.memory }}}}"
        ))
    };
    let mut fixed = with("1024Mi");
    assert_eq!(fixed.fix(&Options::default()), 1);
    assert_eq!(fixed, with("1Gi"));
}

#[test]
fn fixing_all_never_writes_a_reference_out() {
    let mut composed = definition("inputs.size.default: 1024\nmain.resources.memory: ${{ inputs.size }}Mi");
    assert_eq!(composed.check(&Options::default())[0].fixes[0].title, "Use 1Gi");
    assert_eq!(composed.fix(&Options::default()), 0);
}

#[test]
fn fixing_keeps_comments_and_order() {
    let text = "\
# The shop.
name: shop # short
stowplan: 1

apps:
  web:
    template:
      scale: { minReplicas: 1 }
      containers:
        # The only one.
        - resources:
            memory: 512Mi # measured
            cpu: 250m
          # Pinned.
          Image: nginx
          name: main
";
    let mut definition = Definition::parse("stowplan.yaml", text).unwrap();
    assert_eq!(definition.fix(&Options::default()), 3);
    assert_eq!(definition.to_yaml(), text.replace("512Mi", "0.5Gi").replace("250m", "0.25").replace("Image", "image"));
}

#[test]
fn a_misspelt_key_hides_only_its_own_consequences() {
    let overlay = "app.configuration: { ingres: { targetPort: 80 } }\nscale.minReplicas: 0\napp.name: Web";
    let mut rules: Vec<_> = check(overlay).iter().map(|finding| finding.rule).collect();
    rules.sort_unstable();
    assert_eq!(rules, ["app-name-format", "unknown-key"]);
}

#[test]
fn no_finding_repeats_a_secret_value() {
    for overlay in [
        "configuration.secrets: [{ name: db, value: Hunter2x }]",
        "configuration.secrets: [{ name: db, valeu: Hunter2x }]",
        "configuration.secrets: [{ name: db, value: 'Hunter2x${{' }]",
        "configuration.secrets: [{ name: db=Hunter2x }, { name: db=Hunter2x }]",
        "configuration.secrets: [db=Hunter2x]",
        "configuration.secrets: { db: Hunter2x }",
        "configuration.registries: [{ server: ghcr.io, username: acme, passwordSecretRef: Hunter2x }]",
        "configuration.registries: [{ server: 'https://acme:Hunter2x@ghcr.io', identity: system-environment }]",
        "main.image: https://acme:Hunter2x@ghcr.io/acme/web",
        "main.env: [{ name: DB_PASSWORD, value: Hunter2x }]",
        "main.env: [{ name: DB_PASSWORD=Hunter2x }]",
        "main.env: [{ name: 'DB_PASSWORD: Hunter2x' }]",
        "main.command: ['serve --password Hunter2x']",
        "main.command: [serve, '--password Hunter2x']",
        "inputs.port: { secret: true, default: Hunter2x }\ningress.targetPort: ${{ inputs.port }}",
    ] {
        let findings = check(overlay);
        assert!(!findings.is_empty(), "{overlay}");
        let titles = findings.iter().flat_map(|finding| &finding.fixes).map(|fix| &*fix.title);
        let shown = describe(&findings) + &titles.collect::<String>();
        assert!(!shown.to_lowercase().contains("hunter"), "{overlay}:{shown}");
    }
}

#[test]
fn the_cloudastro_example_is_reported_for_its_undefined_secret() {
    let mut example = read(&in_crate("tests/rules/cloudastro-example.yaml"));
    let options = Options::for_target(Target::Terraform);
    let errors: Vec<_> = example.check(&options).into_iter().filter(Finding::is_error).collect();
    assert_eq!(errors.len(), 3, "{}", describe(&errors));
    assert!(errors.iter().all(|it| it.rule == "secret-ref-undefined" && it.message.contains("`azure-storage-secret`")));
    example.document.apply(&errors[0].fixes[0].edits);
    assert!(!example.check(&options).iter().any(Finding::is_error));
}

#[test]
fn a_project_takes_a_thousand_workloads() {
    let is_too_large = |jobs: usize| {
        let mut project = definition("{}");
        let jobs = Node::map((0..jobs).map(|number| (format!("job{number}"), Node::empty_map())));
        project.document.apply(&[Edit::Set(Path::root().key("jobs"), jobs)]);
        project.check(&Options::default()).iter().any(|finding| finding.rule == "project-size")
    };
    assert_eq!([is_too_large(999), is_too_large(1000)], [false, true]);
}

#[test]
fn stages_and_lists_have_limits() {
    let is_too_large = |section: &str, count: usize, entry: Node| {
        let mut project = definition("{}");
        let entries = Node::map((0..count).map(|number| (format!("k{number}"), entry.clone())));
        project.document.apply(&[Edit::Set(Path::root().key(section), entries)]);
        let findings = project.check(&Options::default());
        findings.iter().any(|finding| finding.rule == "project-size" && finding.path.to_string() == section)
    };
    assert_eq!([1000, 1001].map(|count| is_too_large("stages", count, Node::empty_map())), [false, true]);
    assert_eq!([10_000, 10_001].map(|count| is_too_large("tags", count, Node::text("x"))), [false, true]);
}

#[test]
fn a_literal_that_passes_in_one_stage_is_checked_again_where_an_input_matters() {
    let findings = check(
        "inputs.hasWeb.default: true
stages: { dev: {}, test: { inputs: { hasWeb: false } }, prod: {} }
app.enabled: '${{ inputs.hasWeb }}'
job.template.containers.0.env: [{ name: A, value: a }, { name: WEB, value: 'http://web' }]",
    );
    let found: Vec<_> = findings.iter().map(|it| (it.rule, it.stages.join(" "))).collect();
    assert_eq!(found, [("call-without-ingress", "test".to_owned())]);
}

#[test]
fn the_output_never_limits_the_unique_suffix_against_its_own_value() {
    let has_limit = |value: &str| {
        let files =
            definition(&format!("registry: {{}}\ninputs.unique.default: {value}")).render(Target::Bicep, None).files;
        files.iter().find(|file| file.path == "main.bicep").unwrap().text.contains("@maxLength(8)")
    };
    assert_eq!(["x7k2", "ab", "contosowesteurope", "1234"].map(has_limit), [true, false, false, false]);
}

#[test]
fn a_neighbour_without_a_value_is_not_dropped_in_silence() {
    for key in ["registry", "keyVault", "appInsights"] {
        let text = format!("{}{key}:\n", include_str!("base.yaml"));
        let mut definition = Definition::parse("stowplan.yaml", &text).unwrap();
        let findings = definition.check(&Options::default());
        assert_eq!(findings.iter().map(|it| it.rule).collect::<Vec<_>>(), ["neighbour-empty"], "{key}");
        definition.document.apply(&findings[0].fixes[0].edits);
        assert!(definition.document.get(key).unwrap().is_map());
    }
}

/// Later stages skip steps that earlier ones have settled. A stage that is checked alone skips none.
#[test]
fn each_stage_has_the_findings_that_it_has_alone() {
    let staging = "{ dev: { inputs: { isOn: false } }, prod: { inputs: { isOn: true } } }";
    let mut failures = Vec::new();
    for case in crate::harness::Case::all().iter().step_by(3).filter(|it| it.bad.stages().is_empty()) {
        let Some(finding) = case.finding() else { continue };
        let mut definition = case.bad.clone();
        definition.document.apply(&[
            Edit::Set(Path::root().key("stages"), stowplan_core::document::read("", staging).unwrap()),
            Edit::Set(Path::root().key("inputs").key("isOn"), Node::empty_map()),
        ]);
        // The faulty item is there only in the later stage.
        let is_item = |path: &&Path| path.last().is_some_and(|step| step.index().is_some());
        if let Some(item) = finding.path.ancestors().find(is_item) {
            definition.document.apply(&[Edit::Set(item.key("enabled"), Node::text("${{ inputs.isOn }}"))]);
        }
        let together = definition.check(&case.options);
        let mut options = case.options.clone();
        options.stage = Some("prod".to_owned());
        for alone in definition.check(&options) {
            let is_in_prod = |it: &Finding| it.stages.is_empty() || it.stages.contains(&"prod".to_owned());
            if !together.iter().any(|it| (it.rule, &it.path) == (alone.rule, &alone.path) && is_in_prod(it)) {
                failures.push(format!("{}: {} at {}", case.label, alone.rule, alone.path));
            }
        }
    }
    crate::assert_none(failures);
}
