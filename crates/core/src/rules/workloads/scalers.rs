//! The types of scale rules and how they sign in, on apps and jobs alike.

use crate::azure::scalers::{SCALER_TYPES, ScalerSpec};
use crate::rules::*;
use crate::schema::{Scaler, parse_integer};
use crate::words::closest;

pub const KEDA: &str = "https://keda.sh/docs/2.17/scalers/";

pub const RULES: &[Rule] = &[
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
                    crate::rules::deployment::targets::offer_azapi(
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
        name: "scale-auth-parameter",
        level: Level::Warning,
        why: "A scaler looks for its secrets under fixed parameter names. Under any other, it has no credentials.",
        source: KEDA,
        check: Check::Workload(|workload, report| {
            let mut all: Vec<_> =
                known_scalers(workload).into_iter().map(|(scaler, spec)| (scaler.auth(), spec)).collect();
            let queues = workload.as_app().into_iter().flat_map(|app| app.template().scale().rules().items());
            all.extend(queues.filter_map(|rule| Some((rule.azure_queue().auth(), ScalerSpec::named("azure-queue")?))));

            for (auth, spec) in &all {
                for parameter in auth.items().iter().map(|entry| entry.trigger_parameter()) {
                    if let Some(text) = parameter.get()
                        && let Some(meant) = meant_parameter(spec, &text)
                    {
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
                            "`{}` names a variable that the first container lacks, so the scaler gets nothing. Add the \
                             variable, or use `auth`.",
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
              wrong one, or a Service Bus policy without the right to manage, the scaler reads nothing.",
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
                        names.contains(&it.name().get())
                            && it.value().raw().is_some_and(|it| it.to_lowercase().contains(&mark.to_lowercase()))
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
                } else if kind == "azure-servicebus" && (holds("KeyName=listen") || holds("KeyName=send")) {
                    report.add(
                        &rule,
                        "This rule's connection string seems to be that of a Listen or Send policy. The scaler \
                         needs Manage, and otherwise never scales.",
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
                report.add(
                    &scaler,
                    "With no `topic` and a minimum of 0, a new consumer group may never wake this app. Name the topic.",
                );
            }
        }),
    },
];

pub fn known_scalers<'a>(workload: &At<'a, Workload>) -> Vec<(At<'a, Scaler>, &'static ScalerSpec)> {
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
        .or(match text {
            "postgres" => Some("postgresql"),
            "servicebus" | "azure-servicebus-queue" | "azure-servicebus-topic" => Some("azure-servicebus"),
            "azure-storage-queue" => Some("azure-queue"),
            _ => None,
        })
        .filter(|meant| *meant != text && !SCALER_TYPES.contains(&text))
}

/// The parameter that a wrong one stands for. The list of parameters is known in full only for Azure's own sources.
pub fn meant_parameter(spec: &ScalerSpec, typed: &str) -> Option<&'static str> {
    let is_wrong = spec.kind.starts_with("azure-") && !spec.secrets.contains(&typed);
    closest(typed, spec.secrets).or(spec.secrets.first()).copied().filter(|_| is_wrong)
}
