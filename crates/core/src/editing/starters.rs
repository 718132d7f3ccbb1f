//! What a new workload, object or item starts as: valid where it can be, and empty where only the user can know.

use super::{EditOutcome, scalers, services, yaml};
use crate::document::{Edit, Node, Path};
use crate::inputs::Scope;
use crate::renames::is_or_was_key;
use crate::schema::{At, Job, Kind, Place, Probe};

const SAMPLE_APP: &str = "mcr.microsoft.com/k8se/quickstart:latest";
const SAMPLE_JOB: &str = "mcr.microsoft.com/k8se/quickstart-jobs:latest";

pub struct Blueprint {
    pub title: &'static str,
    pub description: &'static str,
    /// `apps` or `jobs`.
    pub list: &'static str,
    key: &'static str,
    configuration: &'static str,
    scales_on_queue: bool,
}

pub const BLUEPRINTS: &[Blueprint] = &[
    Blueprint {
        title: "Web app",
        description: "Reachable from the internet. Scales on requests.",
        list: "apps",
        key: "web",
        configuration: "ingress: { external: true, targetPort: 80 }",
        scales_on_queue: false,
    },
    Blueprint {
        title: "Internal API",
        description: "Reachable from the other apps and jobs alone.",
        list: "apps",
        key: "api",
        configuration: "ingress: { external: false, targetPort: 80 }",
        scales_on_queue: false,
    },
    Blueprint {
        title: "Queue worker",
        description: "No ingress. A Service Bus queue wakes it from zero.",
        list: "apps",
        key: "worker",
        configuration: "{}",
        scales_on_queue: true,
    },
    Blueprint {
        title: "Scheduled job",
        description: "Runs at set times, such as every night.",
        list: "jobs",
        key: "nightly",
        configuration: "triggerType: Schedule\nscheduleTriggerConfig: { cronExpression: 0 2 * * * }\n\
                        replicaTimeout: 1800",
        scales_on_queue: false,
    },
    Blueprint {
        title: "Event job",
        description: "Starts a run for each message in a queue.",
        list: "jobs",
        key: "handler",
        configuration: "triggerType: Event\nreplicaTimeout: 1800",
        scales_on_queue: true,
    },
    Blueprint {
        title: "Manual job",
        description: "Runs when someone or a pipeline starts it.",
        list: "jobs",
        key: "task",
        configuration: "triggerType: Manual\nreplicaTimeout: 1800",
        scales_on_queue: false,
    },
];

impl Blueprint {
    pub(super) fn add(&self, outcome: &mut EditOutcome) {
        let list = Path::root().key(self.list);
        let is_taken = |key: &str| {
            ["apps", "jobs"].iter().any(|list| outcome.document.get(list).is_some_and(|it| is_or_was_key(it, key)))
        };
        let path = list.key(crate::inputs::free_key(self.key, is_taken));
        let image = if self.list == "apps" { SAMPLE_APP } else { SAMPLE_JOB };
        let template = yaml(&format!("containers:\n- name: main\n  image: {image}"));
        outcome.set(&path, Node::map([("configuration", yaml(self.configuration)), ("template", template)]));
        if self.scales_on_queue {
            services::scale_on_queue(outcome, &path);
        }
        outcome.focus = Some(path.clone());
        outcome.added.push(path);
    }
}

fn add_rule(outcome: &mut EditOutcome, rules: &Path, kind: &str) {
    let name = outcome.free_name(rules, if kind == "http" { "requests" } else { "queue" });
    outcome.push(rules, Node::map([("name", Node::text(name))]));
    let document = outcome.document.clone();
    let scope = Scope::unresolved(&document);
    if let Some(rule) = outcome.added.last().and_then(|path| scope.project().descend(path)) {
        scalers::set_kind(outcome, &rule, kind);
    }
}

pub(super) fn set_trigger(outcome: &mut EditOutcome, job: &At<Job>, kind: &str) {
    for (name, settings) in job.configuration().triggers() {
        match name {
            _ if name != kind => outcome.edit(settings.remove()),
            "Schedule" if !settings.is_set() => outcome.set(&settings.path, yaml("{ cronExpression: 0 2 * * * }")),
            "Event" if !settings.is_set() => {
                add_rule(outcome, &settings.path.key("scale").key("rules"), "azure-servicebus");
            }
            _ => {}
        }
    }
    outcome.focus = Some(job.configuration().trigger_type().path.clone());
}

impl At<'_, Probe> {
    /// The key of the check that a form shows.
    pub fn check_key(&self) -> &'static str {
        if self.tcp_socket().is_set() && !self.http_get().is_set() { "tcpSocket" } else { "httpGet" }
    }
}

pub(super) fn set_check(outcome: &mut EditOutcome, probe: &At<Probe>, check: &str) {
    let port = probe.port().node.map(|port| ("port", port.clone()));
    outcome.edit(Edit::Remove(probe.path.key(probe.check_key())));
    outcome.set(&probe.path.key(check), Node::map(port).inline());
}

/// Only the first container is known to listen on the ingress's port. For a sidecar, the user must say.
pub fn probe(probes: &Place, kind: &str) -> Node {
    let app = probes.workload().and_then(|workload| workload.as_app());
    let target_port = app.and_then(|app| app.ingress().target_port().node.map(|port| port.value.clone().into()));
    let is_first = probes.path.parent().and_then(|container| container.last()?.index()) == Some(0);
    let mut check = Node::map([("path", Node::text("/"))]).inline();
    if is_first {
        *check.entry("port") = target_port.unwrap_or(Node::bare(8080));
    }
    let mut probe = Node::map([("type", Node::text(kind)), ("httpGet", check)]);
    if kind == "Startup" {
        *probe.entry("failureThreshold") = Node::bare(10);
    }
    probe
}

pub(super) fn add(outcome: &mut EditOutcome, place: &Place) {
    let shape = place.kind.item().shape().map_or("", |shape| shape.name);
    if let Some(section) = place.path.steps().first().and_then(|step| step.key()) {
        outcome.add_section(section);
    }
    let mut node = starter(place, shape);
    match place.kind {
        Kind::List(_) if matches!(shape, "ScaleRule" | "JobRule") => {
            let is_http = place.workload().and_then(|it| it.as_app()).is_some_and(|app| app.ingress().is_http());
            let kind = if is_http && !place.is_set() { "http" } else { "azure-servicebus" };
            add_rule(outcome, &place.path, kind);
        }
        Kind::List(_) => {
            if let Some(name) = node.get("name").and_then(Node::scalar) {
                let name = Node::text(outcome.free_name(&place.path, name));
                node.apply(&[Edit::Set(Path::root().key("name"), name)]);
            }
            outcome.push(&place.path, node);
        }
        Kind::Map(_) => {
            let wanted = match shape {
                "Stage" => {
                    ["dev", "prod", "test"].into_iter().find(|name| place.node.is_none_or(|it| it.get(name).is_none()))
                }
                "Input" => Some("input"),
                "Identity" => Some("runtime"),
                "Storage" => Some("files"),
                "DaprComponent" => Some("component"),
                "Route" => Some("front"),
                _ if place.field.key == "env" => Some("NAME"),
                _ if place.field.key == "sharedEnv" => Some("common"),
                _ if place.field.key == "outputs" => Some("output"),
                _ => None,
            };
            outcome.create(place.path.key(outcome.free_key(&place.path, wanted.unwrap_or("name"))), node);
        }
        _ => outcome.create(place.path.clone(), node),
    }
}

fn starter(place: &Place, shape: &str) -> Node {
    yaml(match (shape, place.kind.item()) {
        ("Container", _) if place.is_set() => "name: sidecar",
        ("Container", _) => "name: main",
        ("BaseContainer", _) => "name: init",
        ("Ingress", _) => "{ external: false, targetPort: 80 }",
        ("Dapr" | "DaprHealth", _) => "{ enabled: true }",
        ("Source", _) => "{ project: ./src }",
        ("Volume", _) => "{ name: data }",
        ("Traffic", _) if place.is_set() => "{ weight: 0 }",
        ("Traffic", _) => "{ latestRevision: true, weight: 100 }",
        ("IpRule", _) => "{ name: office, action: Allow }",
        ("Cors", _) => "allowedOrigins: ['']",
        ("StickySessions", _) => "{ affinity: sticky }",
        ("WorkloadProfile", _) => "{ name: dedicated, workloadProfileType: D4, minimumCount: 0, maximumCount: 3 }",
        ("SignIn", _) => "entra: {}",
        ("Route", _) => "rules:\n- { prefix: / }",
        ("RouteRule", _) => "{ prefix: / }",
        ("Storage", _) => "azureFile: {}",
        (_, Kind::Object(_)) => "{}",
        (_, Kind::List(_)) => "[]",
        _ => "''",
    })
}
