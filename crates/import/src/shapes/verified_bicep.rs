//! Calls of the Azure Verified Modules for Bicep, whose defaults are far from Azure's.

use std::cell::RefCell;

use stowplan_core::Finding;
use stowplan_core::document::Origin;
use stowplan_core::resources::ResourceKind;
use stowplan_core::rules::sources::LEFT_BEHIND;

use super::EXTRAS;
use super::blocks::identity;
use crate::value::Val;

pub fn body(kind: ResourceKind, parameters: &Val, findings: &mut Vec<Finding>) -> Val {
    let taken = RefCell::new(vec!["name", "scope", "enableTelemetry", "includeAddOns"]);
    let body = mapped(kind, &parameters.origin, &|key| {
        taken.borrow_mut().push(key);
        parameters.read(key)
    });
    let given = parameters.entries().iter().filter(|(_, value)| !value.is_null());
    for (key, value) in given.filter(|(key, _)| !taken.borrow().iter().any(|name| key.is(name))) {
        let message = format!("The module's input `{}` is not carried.", key.text().unwrap_or_default());
        findings.push(LEFT_BEHIND.finding(value.origin.as_ref(), message));
    }
    body
}

/// Gives the argument of a name.
type ArgumentByName<'r> = &'r dyn Fn(&'static str) -> Val;

fn mapped(kind: ResourceKind, origin: &Option<Origin>, read: ArgumentByName) -> Val {
    let pick = |keys: &[&'static str]| Val::object(keys.iter().map(|key| (*key, read(key)))).at(origin);
    let secrets = read("secrets");
    // Early versions wrapped the list in a secure object.
    let secrets = secrets.get("secureList").cloned().unwrap_or(secrets);
    let mut configuration = pick(&["registries", "identitySettings"]).with("secrets", secrets);
    let mut template =
        pick(&["containers", "volumes", "serviceBinds", "revisionSuffix", "terminationGracePeriodSeconds"])
            .with("initContainers", read("initContainersTemplate").or(read("initContainers")));
    if kind == ResourceKind::App {
        for key in ["activeRevisionsMode", "dapr", "runtime", "service", "maxInactiveRevisions"] {
            configuration = configuration.with(key, read(key));
        }
        configuration = configuration.with("ingress", ingress(read).at(origin));
        let scale = Val::object([
            ("minReplicas", read("scaleMinReplicas").or(3.0.into())),
            ("maxReplicas", read("scaleMaxReplicas").or(10.0.into())),
            ("rules", read("scaleRules")),
        ]);
        template = template.with("scale", read("scaleSettings").or(scale));
    } else {
        for key in
            ["triggerType", "replicaRetryLimit", "manualTriggerConfig", "scheduleTriggerConfig", "eventTriggerConfig"]
        {
            configuration = configuration.with(key, read(key));
        }
        configuration = configuration.with("replicaTimeout", read("replicaTimeout").or(1800.0.into()));
    }
    let properties = pick(&["workloadProfileName"])
        .with("environmentId", read("environmentResourceId").or(read("environmentId")))
        .with("configuration", configuration)
        .with("template", template);
    let lock = read("lock");
    let lock = if lock.is_map() && !lock.read("kind").is("None") {
        lock.with("level", lock.read("kind")).with("kind", Val::default())
    } else {
        Val::default()
    };
    let assignment = |it: &Val| {
        it.with("roleDefinitionId", it.read("roleDefinitionIdOrName")).with("roleDefinitionIdOrName", Val::default())
    };
    let extras = Val::object([
        ("lock", lock),
        ("roleAssignments", Val::list(read("roleAssignments").items().iter().map(assignment))),
    ]);
    pick(&["location", "tags", "kind"])
        .with("identity", identity(&read("managedIdentities")))
        .with("properties", properties)
        .with(EXTRAS, extras)
}

fn ingress(read: ArgumentByName) -> Val {
    let is_disabled = read("disableIngress");
    if is_disabled.flag() == Some(true) || is_disabled.is_unknown() {
        return if is_disabled.is_unknown() { Val::rest(&is_disabled) } else { Val::default() };
    }
    let is_tcp = read("ingressTransport").is("tcp");
    let for_http = |value: Val| if is_tcp { Val::default() } else { value };
    Val::object([
        ("external", read("ingressExternal").or(true.into())),
        ("targetPort", read("ingressTargetPort").or(80.0.into())),
        ("transport", read("ingressTransport")),
        ("exposedPort", read("exposedPort")),
        ("allowInsecure", for_http(read("ingressAllowInsecure").or(true.into()))),
        ("clientCertificateMode", for_http(read("clientCertificateMode"))),
        ("stickySessions", Val::object([("affinity", read("stickySessionsAffinity"))])),
        ("additionalPortMappings", read("additionalPortMappings")),
        ("traffic", for_http(read("traffic"))),
        ("ipSecurityRestrictions", read("ipSecurityRestrictions")),
        ("corsPolicy", for_http(read("corsPolicy"))),
        ("customDomains", read("customDomains")),
    ])
}
