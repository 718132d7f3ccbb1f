//! Replica limits, and whether anything will wake an app.

use crate::rules::*;

const SCALING: &str = docs!("scale-app");

pub const RULES: &[Rule] = &[
    Rule {
        name: "replicas-min-over-max",
        level: Level::Error,
        why: "The minimum cannot be above the maximum, which is 10 unless set. Terraform does not check it.",
        source: "https://github.com/MicrosoftDocs/azure-docs/issues/89742",
        check: Check::App(|app, report| {
            let (minimum, maximum) = (app.template().scale().min_replicas(), app.template().scale().max_replicas());
            if let Some((min, max)) = minimum.get().zip(maximum.get()).filter(|(min, max)| min > max) {
                report
                    .add(&minimum, format!("`minReplicas` is {min}, above the `maxReplicas` of {max}."))
                    .fix(format!("Raise the maximum to {min}"), [maximum.set(min)])
                    .fix(format!("Lower the minimum to {max}"), [minimum.set(max)]);
            }
        }),
    },
    Rule {
        name: "scale-zero-no-wakeup",
        level: Level::Warning,
        why: "An app at zero replicas is woken by a request or by an event rule. With neither, it stops after five \
              minutes and never starts again.",
        source: SCALING,
        check: Check::App(|app, report| {
            let Some(types) = rule_types(app).filter(|_| can_reach_zero(app) && app.ingress().is_absent()) else {
                return;
            };
            if types.is_empty() && app.kind().is_absent() && app.configuration().service().is_absent() {
                keep_one(
                    app,
                    "With no ingress, no scale rule and `minReplicas` 0, this app scales to zero and nothing starts \
                     it again.",
                    report,
                );
            }
        }),
    },
    Rule {
        name: "scale-cpu-memory-no-zero",
        level: Level::Warning,
        why: "CPU and memory are measured on running replicas, so those rules alone can neither reach zero nor leave \
              it.",
        source: "https://keda.sh/docs/2.17/scalers/cpu/",
        check: Check::App(|app, report| {
            if rule_types(app).is_some_and(|types| !types.is_empty() && types.iter().all(|it| is_usage(it)))
                && can_reach_zero(app)
            {
                keep_one(app, "`minReplicas` is 0, but CPU and memory rules cannot scale to or from zero.", report);
            }
        }),
    },
    Rule {
        name: "scale-ingress-without-http-rule",
        level: Level::Warning,
        why: "Azure's default HTTP rule exists only while an app has no rules. With event rules alone, a request may \
              not wake it.",
        source: SCALING,
        check: Check::App(|app, report| {
            let Some(types) = rule_types(app).filter(|_| can_reach_zero(app) && app.ingress().is_set()) else { return };
            if types.iter().any(|it| !is_usage(it)) && !types.iter().any(|it| is_request(it)) {
                keep_one(
                    app,
                    "This app has ingress and can scale to zero, but no HTTP or TCP rule, so a request may not wake \
                     it.",
                    report,
                );
            }
        }),
    },
    Rule {
        name: "scale-rule-transport-mismatch",
        level: Level::Warning,
        why: "An HTTP rule counts requests to HTTP ingress, and a TCP rule connections to TCP ingress. Otherwise it \
              sees nothing.",
        source: report!("655"),
        check: Check::App(|app, report| {
            let ingress = app.ingress();
            for rule in app.template().scale().rules().items() {
                let Some(kind) = rule.scaler_type().filter(|kind| is_request(kind)) else { continue };
                let has_other = if kind == "http" {
                    ingress.is_tcp()
                } else {
                    ingress.is_http() && ingress.additional_ports().is_empty()
                };
                if ingress.is_absent() || has_other {
                    report.add(
                        &rule,
                        format!(
                            "This {0} rule never fires, because the app has no {0} ingress. Add that, or remove the \
                             rule.",
                            kind.to_uppercase()
                        ),
                    );
                }
            }
        }),
    },
    Rule {
        name: "scale-event-rule-multiple-mode",
        level: Level::Warning,
        why: "In Multiple mode each old revision keeps its own scale rules, and goes on consuming events with old \
              code.",
        source: SCALING,
        check: Check::App(|app, report| {
            let is_event = |kind: &str| !is_request(kind) && !is_usage(kind) && kind != "cron";
            let rules = app.template().scale().rules().items();
            if let Some(rule) = rules
                .iter()
                .find(|it| it.scaler_type().is_some_and(|it| is_event(&it)) && app.is_multi_revision() == Some(true))
            {
                report.add(
                    rule,
                    "In Multiple revision mode, old revisions keep this rule and go on consuming events. Use Single \
                     mode, or deactivate them.",
                );
            }
        }),
    },
    Rule {
        name: "scale-setting-unused",
        level: Level::Note,
        why: "The polling interval is for event rules alone, and the cooldown governs only the last step to zero.",
        source: SCALING,
        check: Check::App(|app, report| {
            let scale = app.template().scale();
            let (polling, cooldown) = (scale.polling_interval(), scale.cooldown_period());
            if polling.get().is_some_and(|it| it != 30)
                && rule_types(app).is_some_and(|types| types.iter().all(|it| is_request(it)))
            {
                report
                    .add(&polling, "HTTP and TCP rules ignore the polling interval.")
                    .fix("Remove it", [polling.remove()]);
            }
            if cooldown.get().is_some_and(|it| it != 300)
                && scale.min_replicas().raw().and_then(crate::schema::parse_integer) > Some(0)
            {
                report
                    .add(&cooldown, "The cooldown has no effect, because this app never scales to zero.")
                    .fix("Remove it", [cooldown.remove()]);
            }
        }),
    },
];

fn is_usage(kind: &str) -> bool {
    matches!(kind, "cpu" | "memory")
}

fn is_request(kind: &str) -> bool {
    matches!(kind, "http" | "tcp")
}

fn can_reach_zero(app: &At<App>) -> bool {
    app.template().is_set() && app.template().scale().min_replicas().get() == Some(0)
}

/// The type of every scale rule, if all are known.
fn rule_types(app: &At<App>) -> Option<Vec<String>> {
    let rules = app.template().scale().rules();
    rules.is_complete().then(|| rules.items().iter().map(|rule| rule.scaler_type().map(String::from)).collect())?
}

fn keep_one(app: &At<App>, message: &str, report: &mut Report) {
    let minimum = app.template().scale().min_replicas();
    report.add(&minimum, message).fix("Keep one replica", [minimum.set(1)]);
}
