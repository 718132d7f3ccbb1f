//! The settings of single scale rules, on apps and jobs alike.

use super::*;
use crate::azure::scalers::{SCALER_TYPES, ScalerSpec};
use crate::document::{Edit, Node};
use crate::schema::{Map, Scaler, Text, parse_decimal, parse_integer};
use crate::simulate::schedule::Schedule;
use crate::words::{closest, one_of};

const KEDA: &str = "https://keda.sh/docs/2.17/scalers/";

pub(super) const RULES: &[Rule] = &[
    Rule {
        name: "scale-concurrency-minimum",
        level: Level::Error,
        why: "The target of an HTTP or TCP rule is a whole number of at least 1.",
        source: docs!("scale-app"),
        check: Check::App(|app, report| {
            for rule in app.template().scale().rules().items() {
                for target in [
                    rule.http().metadata().get("concurrentRequests"),
                    rule.tcp().metadata().get("concurrentConnections"),
                ] {
                    if let Some(text) = target.get().filter(|text| parse_integer(text).is_none_or(|number| number < 1))
                    {
                        report
                            .add(
                                &target,
                                format!("`{}` is `{text}`, but must be a whole number of at least 1.", target.key()),
                            )
                            .fix("Use 10", [target.set(10)]);
                    }
                }
            }
        }),
    },
    Rule {
        name: "scale-type-unknown",
        level: Level::AzurermOnly,
        why: "Azure takes any KEDA scaler, but azurerm has a list of 59.",
        source: AZURERM,
        check: Check::Workload(|workload, report| {
            for kind in workload.scalers().iter().map(|scaler| scaler.kind()) {
                if let Some(text) =
                    kind.get().filter(|text| !SCALER_TYPES.contains(&&**text) && meant_type(text).is_none())
                {
                    super::targets::offer_azapi(
                        &kind,
                        report.add(&kind, format!("azurerm does not know the scaler `{text}`.")),
                    );
                }
            }
        }),
    },
    Rule {
        name: "scale-type-misspelt",
        level: Level::StricterInAzurerm,
        why: "A rule whose type KEDA does not know deploys through ARM, and never scales.",
        source: KEDA,
        check: Check::Workload(|workload, report| {
            for kind in workload.scalers().iter().map(|scaler| scaler.kind()) {
                if let Some((text, meant)) = kind.get().and_then(|text| Some((text.clone(), meant_type(&text)?))) {
                    report
                        .add(&kind, format!("There is no scaler `{text}`. Did you mean `{meant}`?"))
                        .fix(format!("Use {meant}"), [kind.set(meant)]);
                }
            }
        }),
    },
    Rule {
        name: "scale-metadata-missing",
        level: Level::Warning,
        why: "A scaler that lacks a required key, or any way to sign in, deploys without complaint and never scales.",
        source: KEDA,
        check: Check::Workload(|workload, report| {
            for (scaler, spec) in known_scalers(workload)
                .into_iter()
                .filter(|(it, _)| it.metadata().is_complete() && it.auth().is_complete())
            {
                let for_identity: Vec<&[&str]> =
                    spec.identity.unwrap_or_default().iter().map(std::slice::from_ref).collect();
                let sign_in = match scaler.identity() {
                    identity if identity.is_given() => &for_identity[..],
                    identity if identity.is_blank() => spec.needs_without_identity,
                    _ => &[],
                };
                let has_topic = supplies(&scaler, "topicName")
                    .then_some(&["subscriptionName"][..])
                    .filter(|_| spec.kind == "azure-servicebus");
                let is_misspelt =
                    |key: &&str| scaler.metadata().keys().iter().any(|typed| meant_key(spec, typed) == Some(key));
                let is_missing = |keys: &&[&str]| !keys.iter().any(|key| supplies(&scaler, key) || is_misspelt(key));
                let missing: Vec<_> =
                    spec.needs.iter().chain(sign_in).copied().chain(has_topic).filter(is_missing).map(one_of).collect();
                if !missing.is_empty() {
                    report.add(
                        &scaler,
                        format!(
                            "This {} rule lacks {}, so it will never scale.",
                            spec.kind,
                            crate::words::series(&missing, "and")
                        ),
                    );
                }
            }
        }),
    },
    Rule {
        name: "scale-metadata-value",
        level: Level::Warning,
        why: "KEDA reads metadata only after deployment. A misspelt key is ignored, and a value that it cannot parse \
              stops the rule.",
        source: KEDA,
        check: Check::Workload(|workload, report| {
            let mut all: Vec<_> =
                known_scalers(workload).into_iter().map(|(scaler, spec)| (scaler.metadata(), spec)).collect();
            for rule in workload.as_app().iter().flat_map(|app| app.template().scale().rules().items()) {
                all.extend(
                    [rule.http(), rule.tcp()]
                        .iter()
                        .filter_map(|it| Some((it.metadata(), ScalerSpec::named(it.field.key)?))),
                );
            }
            all.iter().for_each(|(metadata, spec)| check_metadata(metadata, spec, report));
        }),
    },
    Rule {
        name: "scale-auth-parameter",
        level: Level::Warning,
        why: "A scaler looks for its secrets under fixed parameter names. Under any other, it has no credentials.",
        source: KEDA,
        check: Check::Workload(|workload, report| {
            let mut all: Vec<_> =
                known_scalers(workload).into_iter().map(|(scaler, spec)| (scaler.auth(), spec)).collect();
            let queues = workload.as_app().into_iter().flat_map(|app| app.template().scale().rules().items());
            all.extend(queues.filter_map(|rule| Some((rule.azure_queue().auth(), ScalerSpec::named("azure-queue")?))));
            // The list of parameters is known in full only for Azure's own sources.
            for (auth, spec) in all.iter().filter(|(_, spec)| spec.kind.starts_with("azure-")) {
                for parameter in auth.items().iter().map(|entry| entry.trigger_parameter()) {
                    if let Some(text) = parameter.get().filter(|text| !spec.secrets.contains(&&**text)) {
                        let meant = closest(&text, spec.secrets).unwrap_or(&spec.secrets[0]);
                        let message = format!(
                            "The {} scaler has no parameter `{text}`, so it will not see this secret.",
                            spec.kind
                        );
                        report.add(&parameter, message).fix(format!("Use {meant}"), [parameter.set(meant)]);
                    }
                }
            }
        }),
    },
    Rule {
        name: "scale-from-env-undefined",
        level: Level::Warning,
        why: "A key that ends in `FromEnv` names a variable of the first container, not a secret and not a value.",
        source: docs!("scale-app"),
        check: Check::Workload(|workload, report| {
            let Some(first) = workload
                .template()
                .containers()
                .items()
                .first()
                .map(|it| it.base())
                .filter(|it| it.env().is_complete())
            else {
                return;
            };
            for entry in workload
                .scalers()
                .iter()
                .flat_map(|it| it.metadata().values())
                .filter(|it| it.key().ends_with("FromEnv"))
            {
                let names: Option<Vec<_>> = workload.env_of(&first).iter().map(|var| var.name().get()).collect();
                if entry.get().zip(names).is_some_and(|(name, names)| !names.contains(&name)) {
                    report.add(
                        &entry,
                        format!(
                            "`{}` names a variable that the first container lacks, so the scaler gets nothing.",
                            entry.key()
                        ),
                    );
                }
            }
        }),
    },
    Rule {
        name: "scale-identity-unsupported",
        level: Level::Warning,
        why: "Only the scalers of Azure services sign in with a managed identity. On another, the identity is \
              useless, and has been seen to erase the rule's metadata.",
        source: report!("1786"),
        check: Check::Workload(|workload, report| {
            for (scaler, spec) in
                known_scalers(workload).iter().filter(|(it, spec)| spec.identity.is_none() && it.identity().is_given())
            {
                let message = format!(
                    "The {} scaler is not known to support an identity, and the rule may stop working. Sign in with a \
                     secret.",
                    spec.kind
                );
                report.add(&scaler.identity(), message).fix("Remove the identity", [scaler.identity().remove()]);
            }
        }),
    },
    Rule {
        name: "scale-queue-sign-in",
        level: Level::StricterInAzurerm,
        why: "A Storage queue rule needs a connection secret, or an identity and the account's name.",
        source: docs!("scale-app"),
        check: Check::App(|app, report| {
            for queue in app
                .template()
                .scale()
                .rules()
                .items()
                .iter()
                .map(|rule| rule.azure_queue())
                .filter(|queue| queue.is_set())
            {
                if queue.auth().is_empty() && (queue.identity().is_blank() || queue.account_name().is_blank()) {
                    report.add(
                        &queue,
                        "This queue rule cannot sign in. Give it `auth` with a connection secret, or an `identity` \
                         and `accountName`.",
                    );
                }
            }
        }),
    },
    Rule {
        name: "scale-connection-kind",
        level: Level::Warning,
        why: "Storage queues and Service Bus queues have different scalers and different connection strings. With the \
              wrong one, the scaler reads nothing.",
        source: report!("1039"),
        check: Check::Workload(|workload, report| {
            let mut all: Vec<_> =
                known_scalers(workload).into_iter().map(|(it, spec)| ((*it).clone(), it.auth(), spec.kind)).collect();
            let queues = workload.as_app().into_iter().flat_map(|app| app.template().scale().rules().items());
            all.extend(queues.map(|rule| ((*rule).clone(), rule.azure_queue().auth(), "azure-queue")));
            for (rule, auth, kind) in all {
                let names: Vec<_> = auth
                    .items()
                    .iter()
                    .filter(|it| it.trigger_parameter().is("connection"))
                    .map(|it| it.secret_ref().get())
                    .collect();
                let secrets = workload.configuration().secrets().items();
                let holds = |mark: &str| {
                    secrets.iter().any(|it| {
                        names.contains(&it.name().get()) && it.value().raw().is_some_and(|it| it.contains(mark))
                    })
                };
                if matches!(kind, "azure-queue" | "azure-blob") && holds("Endpoint=sb://") {
                    report.add(
                        &rule,
                        "This is a Storage queue or blob rule, but its secret is a Service Bus connection string. Use \
                         the scaler `azure-servicebus`.",
                    );
                } else if kind == "azure-servicebus" && holds("AccountKey=") {
                    report.add(
                        &rule,
                        "This is a Service Bus rule, but its secret is a Storage connection string. Use the scaler \
                         `azure-queue`.",
                    );
                }
            }
        }),
    },
    Rule {
        name: "scale-event-hub-checkpoints",
        level: Level::Warning,
        why: "Without a checkpoint strategy, the scaler reads the layout of legacy SDKs. It then sees no progress, \
              and holds the app at its maximum.",
        source: report!("972"),
        check: Check::Workload(|workload, report| {
            for metadata in
                workload.scalers().iter().filter(|it| it.kind().is("azure-eventhub")).map(|it| it.metadata())
            {
                let strategy = metadata.get("checkpointStrategy");
                if metadata.get("blobContainer").is_given() && strategy.is_blank() {
                    let message = "This Event Hubs rule has no `checkpointStrategy`, so it cannot read the \
                                   checkpoints of current SDKs and stays at the maximum.";
                    report.add(&metadata, message).fix("Use blobMetadata", [strategy.set("blobMetadata")]);
                }
            }
        }),
    },
    Rule {
        name: "scale-kafka-never-wakes",
        level: Level::Note,
        why: "Without a topic, the Kafka scaler follows the group's commits. A group that has never committed shows \
              no lag.",
        source: "https://keda.sh/docs/2.17/scalers/apache-kafka/",
        check: Check::App(|app, report| {
            let scalers =
                app.base().scalers().into_iter().filter(|_| app.template().scale().min_replicas().get() == Some(0));
            for scaler in scalers.filter(|it| it.kind().is("kafka") && it.metadata().get("topic").is_blank()) {
                report
                    .add(&scaler, "With no `topic` and a minimum of 0, a new consumer group may never wake this app.");
            }
        }),
    },
];

fn known_scalers<'a>(workload: &At<'a, Workload>) -> Vec<(At<'a, Scaler>, &'static ScalerSpec)> {
    workload
        .scalers()
        .into_iter()
        .filter_map(|scaler| Some((scaler.clone(), ScalerSpec::named(&scaler.kind().get()?)?)))
        .collect()
}

/// Only the Azure scalers' names are close enough to be mistyped and distant enough from other real ones.
fn meant_type(text: &str) -> Option<&'static str> {
    let known = SCALER_TYPES.iter().copied().filter(|kind| kind.starts_with("azure-"));
    closest(text, known)
        .or((text == "postgres").then_some("postgresql"))
        .filter(|meant| *meant != text && !SCALER_TYPES.contains(&text))
}

fn meant_key(spec: &ScalerSpec, typed: &str) -> Option<&'static str> {
    let is_known = spec.key(typed).is_some() || typed.starts_with("activation") || typed.ends_with("FromEnv");
    let other_target = matches!(
        (spec.kind, typed),
        ("tcp", "concurrentRequests") | ("azure-servicebus", "queueLength") | ("azure-queue", "messageCount")
    );
    let near = || {
        closest(typed, spec.keys.iter().map(|key| key.name))
            .filter(|key| strsim::osa_distance(&key.to_lowercase(), &typed.to_lowercase()) <= 1)
    };
    other_target.then_some(spec.target).or_else(near).filter(|_| !is_known)
}

fn supplies(scaler: &At<Scaler>, key: &str) -> bool {
    let is_in_secrets = scaler.auth().items().iter().any(|entry| !entry.trigger_parameter().is_not(key));
    // A secret under a wrong parameter has a finding of its own.
    let has_stray_secret = key == "connection" && !scaler.auth().items().is_empty();
    let metadata = scaler.metadata();
    is_in_secrets
        || has_stray_secret
        || metadata.get(key).is_given()
        || metadata.get(&format!("{key}FromEnv")).is_given()
}

fn check_metadata(metadata: &At<Map<Text>>, spec: &ScalerSpec, report: &mut Report) {
    for entry in metadata.values() {
        let key = entry.key();
        if let Some(meant) = meant_key(spec, key).filter(|meant| !metadata.contains(meant)) {
            let message =
                format!("The {} scaler has no key `{key}`, and will ignore it. Did you mean `{meant}`?", spec.kind);
            report
                .add(&entry, message)
                .fix(format!("Rename to {meant}"), [Edit::RenameKey(entry.path.clone(), meant.to_owned())]);
        }
        let Some(text) = entry.get().filter(|text| !text.is_empty()) else { continue };
        let options = spec
            .key(key)
            .map(|key| key.options)
            .filter(|_| !matches!(key, "authModes" | "enableTLS" | "sslmode"))
            .unwrap_or_default();
        let is_usage_percent = matches!(spec.kind, "cpu" | "memory") && metadata.get("type").is("Utilization");
        let needs_number =
            key == spec.target && (is_usage_percent || !matches!(spec.kind, "cpu" | "memory" | "http" | "tcp"));
        if !options.is_empty() && !options.contains(&&*text) {
            let finding = report
                .add(&entry, format!("`{key}` is `{text}`, but the {} scaler takes {}.", spec.kind, one_of(options)));
            if let Some(option) = closest(&text, options) {
                finding.fix(format!("Use {option}"), [entry.replace(Node::text(option))]);
            }
        } else if needs_number && parse_decimal(&text).is_none_or(|number| number <= 0.0 && spec.kind != "cron") {
            report.add(&entry, format!("`{key}` is `{text}`, but must be a number above 0."));
        } else if spec.kind == "cron" && matches!(key, "start" | "end") && Schedule::parse(&text).is_none() {
            report.add(&entry, format!("`{key}` is `{text}`, but must be a cron expression of five fields."));
        } else if spec.kind == "cron" && key == "end" && metadata.get("start").is(&text) {
            report.add(&entry, "The cron rule's `start` and `end` are the same, which KEDA refuses.");
        } else if spec.kind == "cron" && key == "timezone" && text.contains(' ') {
            report.add(
                &entry,
                format!("`{text}` is a Windows time zone, and KEDA needs an IANA one such as `Europe/Berlin`."),
            );
        } else if spec.kind == "azure-servicebus" && key == "topicName" && metadata.get("queueName").is_given() {
            report.add(&entry, "A Service Bus rule takes `queueName` or `topicName`, never both.");
        } else if matches!(key, "namespace" | "eventHubNamespace") && text.contains(".servicebus.") {
            let bare =
                text.trim_start_matches("sb://").trim_start_matches("https://").split('.').next().unwrap_or_default();
            report
                .add(&entry, format!("`{key}` takes the bare name, to which KEDA adds the host."))
                .fix(format!("Use {bare}"), [entry.set(bare)]);
        }
    }
}
