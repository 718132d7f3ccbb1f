//! The metadata of KEDA scalers, which Azure passes on unread.

use super::scalers::{KEDA, known_scalers, meant_parameter};
use crate::azure::scalers::ScalerSpec;
use crate::document::Edit;
use crate::rules::*;
use crate::schema::{Map, Scaler, parse_decimal};
use crate::simulate::schedule::Schedule;
use crate::words::{closest, one_of, series};

/// A scaler, one of its keys, and the keys that it needs beside that one.
const COMPANIONS: [(&str, &str, &[&str]); 6] = [
    ("azure-servicebus", "topicName", &["subscriptionName"]),
    ("github-runner", "appKey", &["applicationID", "installationID"]),
    ("postgresql", "host", &["port", "userName", "dbName", "sslmode"]),
    ("rabbitmq", "mode", &["value"]),
    ("rabbitmq", "value", &["mode"]),
    ("redis", "host", &["port"]),
];

/// A scaler, and two keys of which it takes only one.
const RIVALS: [(&str, &str, &str); 3] = [
    ("azure-servicebus", "queueName", "topicName"),
    ("kafka", "allowIdleConsumers", "limitToPartitionsWithLag"),
    ("rabbitmq", "queueLength", "mode"),
];

pub const RULES: &[Rule] = &[
    Rule {
        name: "scale-metadata-missing",
        level: Level::Warning,
        why: "A scaler that lacks a required key, or any way to sign in, deploys without complaint and never scales.",
        source: KEDA,
        check: Check::Workload(|workload, report| {
            for (scaler, spec) in known_scalers(workload) {
                let missing = missing_keys(&scaler, spec);
                if !missing.is_empty() && scaler.metadata().is_complete() && scaler.auth().is_complete() {
                    let missing = series(&missing, "and");
                    report.add(&scaler, format!("This {} rule lacks {missing}, so it will never scale.", spec.kind));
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
            for (metadata, spec) in &all {
                metadata.values().iter().for_each(|entry| check_entry(entry, metadata, spec, report));
            }
        }),
    },
    Rule {
        name: "scale-container-unknown",
        level: Level::Warning,
        why: "A CPU or memory rule that names a container which the app lacks measures nothing, and never scales.",
        source: KEDA,
        check: Check::Workload(|workload, report| {
            let containers = crate::names::declared_in(&workload.template().containers(), true);
            for name in workload.measured_containers() {
                if let Some(text) = name.get().filter(|text| containers.is_complete && !containers.has(text)) {
                    report
                        .add(
                            &name,
                            format!("This rule measures the container `{text}`, and there is none of that name."),
                        )
                        .fix("Measure the whole replica", [name.remove()]);
                }
            }
        }),
    },
];

/// Each need that nothing supplies, in words.
fn missing_keys(scaler: &At<Scaler>, spec: &ScalerSpec) -> Vec<String> {
    let each = |keys: &'static [&'static str]| keys.iter().map(std::slice::from_ref);
    let mut needs = spec.needs.to_vec();
    if scaler.identity().is_surely_given() {
        needs.extend(each(spec.identity.unwrap_or_default()));
    } else if scaler.identity().is_blank() {
        needs.extend(spec.needs_without_identity);
    }
    let is_supplied = |key: &str| supplies(scaler, spec, key);
    // A whole address makes its parts needless, and rival keys have a finding of their own.
    let is_overruled = |key: &str| match key {
        "host" => is_supplied("connection") || is_supplied("address"),
        "topicName" => is_supplied("queueName"),
        _ => false,
    };
    for (_, _, companions) in
        COMPANIONS.iter().filter(|(kind, key, _)| *kind == spec.kind && is_supplied(key) && !is_overruled(key))
    {
        needs.extend(each(companions));
    }
    let strategy = scaler.metadata().get("checkpointStrategy");
    if spec.kind == "azure-eventhub" && strategy.is_given() && strategy.is_not("azureFunction") {
        needs.push(&["blobContainer"]);
    }
    needs.into_iter().filter(|keys| !keys.iter().any(|key| is_supplied(key))).map(one_of).collect()
}

/// A misspelt key or parameter counts, because it has a finding of its own.
fn supplies(scaler: &At<Scaler>, spec: &ScalerSpec, key: &str) -> bool {
    let is_it = |typed: &str| typed == key || meant_parameter(spec, typed) == Some(key);
    let metadata = scaler.metadata();
    scaler.auth().items().iter().any(|entry| entry.trigger_parameter().get().is_none_or(|typed| is_it(&typed)))
        || metadata.get(key).is_given()
        || metadata.get(key).has_empty_input()
        || metadata.get(&format!("{key}FromEnv")).is_given()
        || metadata.keys().iter().any(|typed| meant_key(spec, typed) == Some(key))
}

fn meant_key(spec: &ScalerSpec, typed: &str) -> Option<&'static str> {
    if spec.key(typed).is_some() || typed.starts_with("activation") || typed.ends_with("FromEnv") {
        return None;
    }
    match (spec.kind, typed) {
        ("tcp", "concurrentRequests")
        | ("http", "concurrentConnections")
        | ("azure-servicebus", "queueLength")
        | ("azure-queue", "messageCount") => Some(spec.target),
        ("cpu" | "memory", "metricType") => Some("type"),
        ("azure-blob", "containerName" | "blobContainer") => Some("blobContainerName"),
        _ => closest(typed, spec.keys.iter().map(|key| key.name))
            .filter(|key| strsim::osa_distance(&key.to_lowercase(), &typed.to_lowercase()) <= 1),
    }
}

fn check_entry(entry: &At<Text>, metadata: &At<Map<Text>>, spec: &ScalerSpec, report: &mut Report) {
    let key = entry.key();
    if let Some(meant) = meant_key(spec, key).filter(|meant| !metadata.contains(meant)) {
        let message =
            format!("The {} scaler has no key `{key}`, and will ignore it. Did you mean `{meant}`?", spec.kind);
        report
            .add(entry, message)
            .fix(format!("Rename to {meant}"), [Edit::RenameKey(entry.path.clone(), meant.to_owned())]);
    } else if let Some(text) = entry.get().filter(|text| !text.is_empty())
        && let Some((message, better)) = value_problem(key, &text, metadata, spec)
    {
        let finding = report.add(entry, message);
        if let Some(better) = better {
            finding.fix(format!("Use {better}"), [entry.set(better)]);
        }
    }
}

/// What is wrong with a value, and perhaps the value that was meant.
fn value_problem<'t>(
    key: &str,
    text: &'t str,
    metadata: &At<Map<Text>>,
    spec: &ScalerSpec,
) -> Option<(String, Option<&'t str>)> {
    // These keys take more than the forms offer.
    let known = spec.key(key).filter(|_| !matches!(key, "authModes" | "enableTLS" | "sslmode"));
    if let Some(options) = known.map(|key| key.options).filter(|it| !it.is_empty() && !it.contains(&text)) {
        let meant = closest(text, options).or(options.iter().find(|option| text.starts_with(**option)));
        return Some((
            format!("`{key}` is `{text}`, but the {} scaler takes {}.", spec.kind, one_of(options)),
            meant.copied(),
        ));
    }
    let is_on = |key: &str| metadata.get(key).is_surely_given() && !metadata.get(key).is("false");
    if let Some((_, first, _)) = RIVALS
        .iter()
        .find(|(kind, first, second)| (*kind, *second) == (spec.kind, key) && is_on(first) && is_on(second))
    {
        return Some((format!("The {} scaler takes `{first}` or `{key}`, never both. Remove one.", spec.kind), None));
    }
    let is_quantity = matches!(spec.kind, "cpu" | "memory") && !metadata.get("type").is("Utilization");
    let has_own_rule = matches!(spec.kind, "http" | "tcp");
    let is_positive = |text: &str| parse_decimal(text).is_some_and(|number| number > 0.0);
    Some(match (spec.kind, key) {
        ("cron", "desiredReplicas") if text == "0" => (
            "`desiredReplicas` is a floor, so 0 stops nothing. Describe the hours in which the app \
             should run, and set `minReplicas` to 0."
                .to_owned(),
            None,
        ),
        _ if key == spec.target && !is_quantity && !has_own_rule && !is_positive(text) => {
            (format!("`{key}` is `{text}`, but must be a number above 0."), None)
        }
        ("cpu" | "memory", "type") if text == "AverageValue" && looks_like_percent(&metadata.get("value")) => {
            let unit = if spec.kind == "cpu" { "cores" } else { "bytes" };
            (
                format!(
                    "With `AverageValue`, the value counts {unit}, so this rule will not scale as meant. For a \
                     percentage, use `Utilization`."
                ),
                Some("Utilization"),
            )
        }
        ("cron", "start" | "end") if Schedule::parse(text).is_none() => {
            (format!("`{key}` is `{text}`, but must be a cron expression of five fields."), None)
        }
        ("cron", "end") if metadata.get("start").is(text) => {
            ("The cron rule's `start` and `end` are the same, which KEDA refuses.".to_owned(), None)
        }
        ("cron", "timezone") if text.contains(' ') => {
            (format!("`{text}` is a Windows time zone, and KEDA needs an IANA one such as `Europe/Berlin`."), None)
        }
        ("rabbitmq", "protocol") if text == "amqp" && metadata.get("mode").is("MessageRate") => (
            "`MessageRate` is read from RabbitMQ's management API, which `amqp` does not reach.".to_owned(),
            Some("http"),
        ),
        (_, "namespace" | "eventHubNamespace") if text.contains(".servicebus.") => {
            let bare = text.rsplit("://").next().and_then(|host| host.split('.').next());
            (format!("`{key}` takes the bare name, to which KEDA adds the host. As it is, nothing is found."), bare)
        }
        _ => return None,
    })
}

fn looks_like_percent(value: &At<Text>) -> bool {
    value.get().and_then(|text| parse_decimal(&text)).is_some_and(|number| (10.0..=100.0).contains(&number))
}
