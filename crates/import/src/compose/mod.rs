//! Compose files. Each service becomes an app, and what has no counterpart is reported.

mod health_check;
mod interpolation;
mod links;

use std::collections::HashMap;

use heck::ToKebabCase;
use interpolation::{interpolated, split_words};
use stowplan_core::azure::sizes::Size;
use stowplan_core::document::Node;
use stowplan_core::resources::{Attribute, ResourceKind};
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::secrets::is_credential_name;
use stowplan_core::{Finding, Severity};

use crate::evaluate::{Dialect, Evaluator};
use crate::shapes::EXTRAS;
use crate::value::{Data, Piece, Val};

/// The ports of databases and brokers, which do not speak HTTP.
const TCP_PORTS: [f64; 9] = [1433.0, 1883.0, 3306.0, 4222.0, 5432.0, 5672.0, 6379.0, 9092.0, 27017.0];
const CARRIED: [&str; 15] = [
    "image",
    "build",
    "ports",
    "expose",
    "environment",
    "command",
    "entrypoint",
    "healthcheck",
    "deploy",
    "scale",
    "cpus",
    "mem_limit",
    "volumes",
    "restart",
    "stop_grace_period",
];

pub fn is_compose(document: &Node) -> bool {
    let services = document.get("services").map_or(&[][..], Node::entries);
    services
        .iter()
        .any(|(_, service)| service.get("image").or(service.get("build")).is_some() && service.get("host").is_none())
}

/// The type of backing service that can take the place of a container with this image.
pub fn service_type_of(image: &str) -> Option<&'static str> {
    match crate::paths::name_of(image).split([':', '@']).next()? {
        "postgres" | "postgresql" => Some("postgres"),
        "redis" | "valkey" => Some("redis"),
        _ => None,
    }
}

pub fn add(evaluator: &mut Evaluator, document: &Node) {
    // Both are new, and take a definition's defaults.
    let [group, environment] = [ResourceKind::Group, ResourceKind::Environment]
        .map(|kind| evaluator.add_known(Some(kind), Dialect::Arm, "", Val::map([]), false));
    let services = document.get("services").map_or(&[][..], Node::entries);
    let mut ingresses = HashMap::new();
    for (name, node) in services {
        let settings = Val::from(node).with_scalars("", &mut |_, value| interpolated(evaluator, value));
        // What a container cannot do in Azure says nothing of the service that replaces it.
        let is_replaced = settings.read("image").text().and_then(|image| service_type_of(&image)).is_some();
        let findings = if is_replaced && evaluator.given.takes_managed_services {
            &mut Vec::new()
        } else {
            &mut evaluator.findings
        };
        let body = Service { name, settings: &settings, findings }
            .app(environment)
            .with("scope", Data::Resource(group, "".into()).into());
        if !(is_replaced && evaluator.given.takes_managed_services) {
            ingresses.insert(&**name, body.read("properties.configuration.ingress"));
        }
        evaluator.add_known(Some(ResourceKind::App), Dialect::Arm, &name.to_kebab_case(), body.at(&node.origin), false);
    }
    links::check(services, &ingresses, &mut evaluator.findings);
}

struct Service<'s> {
    name: &'s str,
    settings: &'s Val,
    findings: &'s mut Vec<Finding>,
}

impl Service<'_> {
    fn note(&mut self, place: &Val, message: impl Into<String>) -> &mut Finding {
        self.findings.push_mut(LEFT_BEHIND.finding(place.origin.as_ref(), message))
    }

    /// Says so if a setting is given, and no number could be made of it.
    fn number_from(&mut self, given: &Val, number: Option<f64>) -> Option<f64> {
        if number.is_none() && !given.is_null() {
            let message = "This is not carried, because it depends on a variable or cannot be read. Write it out.";
            self.note(given, message).severity = Severity::Warning;
        }
        number
    }

    fn app(&mut self, environment: usize) -> Val {
        let settings = self.settings;
        for (key, value) in settings.entries().iter().filter_map(|(key, value)| Some((key.text()?, value))) {
            if !CARRIED.contains(&&*key) && !key.starts_with("x-") {
                let advice = match &*key {
                    "env_file" | "extends" => {
                        Some("Import what `docker compose config` prints, which has it written out.")
                    }
                    "secrets" | "configs" => Some("Mount a secret volume in its place."),
                    _ => None,
                };
                match advice {
                    Some(advice) => {
                        self.note(value, format!("`{key}` is not carried. {advice}")).severity = Severity::Warning;
                    }
                    None => {
                        self.note(
                            value,
                            format!("Container Apps has no counterpart of `{key}`, so it is not carried."),
                        );
                    }
                }
            }
        }
        let (env, secrets) = self.environment();
        let (mounts, volumes) = self.volumes();
        let inherited = Val::opaque("the image that another Compose file gives", self.name);
        let container = Val::object([
            ("name", self.name.to_kebab_case().into()),
            (
                "image",
                if settings.read("build").is_null() { settings.read("image").or(inherited) } else { Val::default() },
            ),
            ("resources", self.size()),
            ("command", self.words(&settings.read("entrypoint"))),
            ("args", self.words(&settings.read("command"))),
            ("env", env),
            ("volumeMounts", mounts),
            ("probes", self.probe()),
        ]);
        let replicas = settings.read("deploy.replicas").or(settings.read("scale")).or(1.0.into());
        let scale = Val::object([
            ("minReplicas", replicas.clone()),
            ("maxReplicas", if replicas.is("0") { 1.0.into() } else { replicas }),
        ]);
        let grace = settings.read("stop_grace_period");
        let grace_seconds = self.number_from(&grace, seconds(&grace));
        let template = Val::object([
            ("containers", Val::list([container])),
            ("volumes", volumes),
            ("scale", scale),
            ("terminationGracePeriodSeconds", grace_seconds.map(Val::from).unwrap_or_default().at(&grace.origin)),
        ]);
        let properties = Val::object([
            ("environmentId", Piece::Attribute(environment, Attribute::ID).into()),
            ("configuration", Val::object([("ingress", self.ingress()), ("secrets", secrets)])),
            ("template", template),
        ]);
        let build = settings.read("build");
        let source = Val::object([
            ("project", if build.is_map() { build.read("context").or(".".into()) } else { build.clone() }),
            ("dockerfile", build.get("dockerfile").cloned().unwrap_or_default()),
        ]);
        if let Some(arguments) = build.get("args").or(build.get("target")) {
            self.note(arguments, "Build arguments and targets are not carried.").severity = Severity::Warning;
        }
        Val::object([
            ("name", self.name.to_kebab_case().into()),
            ("properties", properties),
            (EXTRAS, Val::object([("source", source.at(&build.origin))])),
        ])
    }

    fn words(&mut self, command: &Val) -> Val {
        match &command.data {
            Data::Text(text) => shlex::split(text)
                .map_or(Val::list([command.clone()]), |words| Val::list(words.into_iter().map(Val::from))),
            Data::Symbolic(pieces, _) => split_words(pieces).unwrap_or(Val::list([command.clone()])),
            _ => command.clone(),
        }
        .at(&command.origin)
    }

    /// The variables, and the secrets for those that hold credentials.
    fn environment(&mut self) -> (Val, Val) {
        let given = self.settings.read("environment");
        let from_list = given.items().iter().filter_map(|item| {
            let mut pieces = item.pieces()?;
            let Piece::Literal(first) = pieces.first()?.clone() else { return None };
            let Some((name, value)) = first.split_once('=') else {
                return Some((first.to_string(), Val::default().at(&item.origin)));
            };
            pieces[0] = Piece::Literal(value.into());
            Some((name.to_owned(), Val::from_pieces(&pieces).at(&item.origin)))
        });
        let from_map =
            given.entries().iter().filter_map(|(name, value)| Some((name.text()?.to_string(), value.clone())));
        let (mut vars, mut secrets) = (Vec::new(), Vec::new());
        for (name, value) in from_list.chain(from_map) {
            let origin = value.origin.clone();
            let as_text =
                if matches!(value.data, Data::Bool(_)) { value.text().map(|it| Val::from(&*it)) } else { None };
            let value = as_text.unwrap_or(value).or(Val::opaque(&format!("${name} of the shell"), ""));
            let var = Val::object([("name", name.as_str().into())]).at(&origin);
            if is_credential_name(&name) && !value.is("") {
                secrets.push(
                    Val::object([("name", name.to_kebab_case().into()), ("value", value.at(&origin))]).at(&origin),
                );
                vars.push(var.with("secretRef", name.to_kebab_case().into()));
            } else {
                vars.push(var.with("value", value));
            }
        }
        (Val::list(vars).at(&given.origin), Val::list(secrets))
    }

    fn ingress(&mut self) -> Val {
        let (published, exposed) = (self.settings.read("ports"), self.settings.read("expose"));
        let mut ports =
            published.items().iter().map(|port| (port, true)).chain(exposed.items().iter().map(|port| (port, false)));
        let Some((first, is_published)) = ports.next() else { return Val::default() };
        for (other, _) in ports {
            self.note(other, "Only the first port is carried. Add others under `additionalPortMappings`.").severity =
                Severity::Warning;
        }
        let spelt = first
            .text()
            .or_else(|| if let Some(Piece::Literal(last)) = first.pieces()?.pop() { Some(last) } else { None });
        let port =
            spelt.as_deref().and_then(|text| text.rsplit(':').next()?.trim_end_matches("/tcp").parse::<f64>().ok());
        let target = first.get("target").filter(|_| !first.read("protocol").is("udp"));
        let Some(port) = port.or(target.and_then(Val::number)) else {
            self.note(first, "This port is a range, UDP or not known, so the app has no ingress.").severity =
                Severity::Warning;
            return Val::default();
        };
        let is_tcp = TCP_PORTS.contains(&port);
        let address = first.read("host_ip").text().or(spelt);
        let is_local = address.is_some_and(|text| ["127.", "::1", "[::1]"].iter().any(|it| text.starts_with(it)));
        let transport = if is_tcp { "tcp".into() } else { Val::default() };
        Val::object([
            ("external", (is_published && !is_tcp && !is_local).into()),
            ("targetPort", port.into()),
            ("transport", transport),
        ])
        .at(&first.origin)
    }

    fn size(&mut self) -> Val {
        let limits =
            self.settings.read("deploy.resources.limits").or(self.settings.read("deploy.resources.reservations"));
        let (cpu, memory) = (
            limits.read("cpus").or(self.settings.read("cpus")),
            limits.read("memory").or(self.settings.read("mem_limit")),
        );
        let gibibytes = memory.text().and_then(|text| {
            let text = text.to_lowercase();
            let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
            Some(
                number.trim().parse::<f64>().ok()?
                    / 1024f64.powi(["g", "m", "k"].iter().position(|it| unit.starts_with(it)).unwrap_or(3) as i32),
            )
        });
        let (cores, gibibytes) = (self.number_from(&cpu, cpu.number()), self.number_from(&memory, gibibytes));
        let Some(steps) =
            [cores.map(|cores| cores * 4.0), gibibytes.map(|it| it * 2.0)].into_iter().flatten().reduce(f64::max)
        else {
            return Val::default();
        };
        let size = Size::consumption_step((steps.ceil() as i64).clamp(1, 16));
        if cores.is_some_and(|cores| cores * 100.0 != size.cpu as f64)
            || gibibytes.is_some_and(|it| it * 100.0 != size.memory as f64)
        {
            self.note(&cpu.clone().or(memory), format!("Azure offers fixed sizes, so this became {size}."));
        }
        Val::object([("cpu", (size.cpu as f64 / 100.0).into()), ("memory", size.memory_text().into())])
            .at(&limits.origin)
    }

    /// The mounts, and a scratch volume for each named one.
    fn volumes(&mut self) -> (Val, Val) {
        let (mut mounts, mut volumes) = (Vec::new(), Vec::new());
        for volume in self.settings.read("volumes").items() {
            if volume.is_unknown() {
                let message = "This volume is not carried, because it depends on a variable. Write it out.";
                self.note(volume, message).severity = Severity::Warning;
                continue;
            }
            let short = volume.text().unwrap_or_default();
            let mut halves = short.split(':').map(Val::from);
            let (source, target) = (
                volume.read("source").or(halves.next().unwrap_or_default()),
                volume.read("target").or(halves.next().unwrap_or_default()),
            );
            let Some(name) = source
                .text()
                .filter(|name| name.starts_with(char::is_alphanumeric) && !name.contains('/') && !target.is_null())
            else {
                self.note(
                    volume,
                    "Azure cannot mount a folder of this machine. Put its files in the image, or in a file share.",
                )
                .severity = Severity::Warning;
                continue;
            };
            let name = Val::from(name.to_kebab_case());
            self.note(
                volume,
                "This became scratch space, which a restart empties. To keep data, give it a file share.",
            )
            .severity = Severity::Warning;
            mounts.push(Val::object([("volumeName", name.clone()), ("mountPath", target)]).at(&volume.origin));
            volumes.extend(Some(Val::object([("name", name)])).filter(|it| !volumes.contains(it)));
        }
        (Val::list(mounts), Val::list(volumes))
    }
}

/// A duration such as `1m30s`.
fn seconds(duration: &Val) -> Option<f64> {
    let text = duration.text()?.replace("ms", "u");
    let part = |part: &str| {
        let unit = [('u', 0.001), ('s', 1.0), ('m', 60.0), ('h', 3600.0)]
            .into_iter()
            .find(|(unit, _)| part.ends_with(*unit))?;
        Some(part.trim_end_matches(unit.0).parse::<f64>().ok()? * unit.1)
    };
    text.split_inclusive(char::is_alphabetic).map(part).sum::<Option<f64>>().map(f64::ceil)
}
