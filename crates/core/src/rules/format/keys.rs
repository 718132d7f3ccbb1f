//! Keys that no declaration knows: misspelt, misplaced, or borrowed from Kubernetes.

use crate::document::Edit;
use crate::order;
use crate::rules::*;
use crate::schema::{Field, Probe, REST};
use crate::secrets::{is_credential_name, is_secret_key};
use crate::words::{closest, did_you_mean};

pub const UNKNOWN_KEY: &str = "unknown-key";

pub const RULES: &[Rule] = &[Rule {
    name: UNKNOWN_KEY,
    level: Level::TypeError,
    why: "A misspelt or misplaced key would be dropped without a word, and the setting with it.",
    source: API,
    check: Check::Field(check_keys),
}];

pub fn unknown_keys<'a>(place: &Place<'a>) -> Vec<&'a str> {
    let Some((shape, node)) = place.kind.shape().zip(place.node) else { return Vec::new() };
    // Until its type is known, any type's key may be meant.
    let variants: Vec<_> = shape.variants().into_iter().filter_map(|(_, kind)| kind.shape()).collect();
    let is_known =
        |key: &str| key == REST || shape.field(key).is_some() || variants.iter().any(|it| it.field(key).is_some());
    node.entries().iter().map(|(key, _)| &**key).filter(|key| !is_known(key)).collect()
}

fn check_keys(place: &Place, report: &mut Report) {
    let (Some(shape), Some(node)) = (place.kind.shape(), place.node) else { return };
    let unknown = unknown_keys(place);
    let is_vacant = |field: &&Field| node.get(field.key).is_none();
    // Keys that belong one level down usually went astray together.
    let holds_all =
        |field: &&Field| field.kind.shape().is_some_and(|inner| unknown.iter().all(|key| inner.field(key).is_some()));
    let mut homes: Vec<_> = shape.fields().filter(|_| !unknown.is_empty()).filter(holds_all).collect();
    order::sort_by_key(&mut homes, |home| is_vacant(home));
    if let Some(home) =
        homes.first().filter(|_| unknown.iter().all(|key| closest(key, shape.fields().map(|it| it.key)).is_none()))
    {
        let moves = unknown.iter().filter_map(|key| {
            Some([
                Edit::Set(place.path.key(home.key).key(*key), node.get(key)?.clone()),
                Edit::Remove(place.path.key(*key)),
            ])
        });
        let keys = crate::words::series(&unknown.iter().map(|key| format!("`{key}`")).collect::<Vec<_>>(), "and");
        let finding = report
            .add(place, format!("{keys} must stand inside `{}`. Here, Azure would not see the setting.", home.key));
        finding.path = place.path.key(unknown[0]);
        if unknown.iter().all(|key| node.get(home.key).and_then(|inner| inner.get(key)).is_none()) {
            finding.fix(format!("Move into {}", home.key), moves.flatten().collect::<Vec<_>>());
        }
        return;
    }
    for key in unknown {
        let path = place.path.key(key);
        let is_beside_password = node.get("value").is_some()
            && node.get("name").and_then(|name| name.scalar()).is_some_and(is_credential_name);
        if node.get(key).is_some_and(|value| is_secret_key(&path, value) || is_beside_password && value.is_null()) {
            let message =
                "Part of a value has become a key here. Put the value in quotes, with a space after its colon.";
            report.add(place, message);
            continue;
        }
        let by_azurerm_name =
            shape.fields().find(|field| field.azurerm_name().as_deref() == Some(key)).map(|field| field.key);
        let meant = by_azurerm_name.or_else(|| closest(key, shape.fields().map(|field| field.key)));
        let advice = advice_on(place, key).map_or_else(|| did_you_mean(meant), |advice| format!(" {advice}"));
        let finding = report.add(place, format!("There is no setting `{key}` here.{advice}"));
        finding.path = path.clone();
        match meant.filter(|meant| node.get(meant).is_none()) {
            Some(meant) if by_azurerm_name.is_some() || meant.eq_ignore_ascii_case(key) => {
                finding.safe_fix(format!("Rename to {meant}"), [Edit::RenameKey(path, meant.to_owned())])
            }
            Some(meant) => finding.fix(format!("Rename to {meant}"), [Edit::RenameKey(path, meant.to_owned())]),
            None if place.kind.is::<Probe>() && advice_on(place, key).is_some() => {
                finding.fix("Remove the probe", [place.remove()])
            }
            None => finding.fix("Remove it", [Edit::Remove(path)]),
        };
    }
}

fn advice_on(place: &Place, key: &str) -> Option<&'static str> {
    let is_in_job = || place.workload().is_some_and(|workload| workload.kind.is::<Job>());
    Some(match key {
        "exec" | "grpc" if place.kind.is::<Probe>() => "Azure has only `httpGet` and `tcpSocket` probes.",
        "probes" if place.kind.is::<BaseContainer>() => "Init containers have no probes.",
        "probes" | "env" | "volumeMounts" if place.key() == "template" => "It belongs to one of the `containers`.",
        "livenessProbe" | "readinessProbe" | "startupProbe" => "Each probe is an item of `probes`, with a `type`.",
        "ingress" | "dapr" | "activeRevisionsMode" | "scale" | "revisionSuffix" if is_in_job() => {
            "Only apps have it, not jobs."
        }
        "valueFrom" | "envFrom" => "Use `secretRef` to read a secret.",
        "limits" | "requests" => "Give `cpu` and `memory` directly under `resources`.",
        "ports" => "Ports belong to `ingress`.",
        "timeZone" | "timezone" => "Schedules always run in UTC.",
        _ => return None,
    })
}
