//! azurerm's blocks back into the API's objects, by the same declarations that render them.
//!
//! The CloudAstro module and the Azure Verified Modules use nearly the same names, with maps for some lists.

use stowplan_core::Finding;
use stowplan_core::rules::sources::{
    ARGUMENT_MISSING, ARGUMENT_UNKNOWN, LEFT_BEHIND, SECOND_SCALE_BLOCK, TCP_PROBE_PATH,
};
use stowplan_core::schema::{self, Azurerm, Declared, Field, Kind, REST};
use stowplan_core::words::{closest, did_you_mean};

use crate::evaluate::Dialect;
use crate::value::Val;

/// Other names for azurerm's, in its own version 3 and in the modules.
const ALIASES: [(&str, &str); 8] = [
    ("secret_name", "secret_ref"),
    ("secrets", "secret"),
    ("registries", "registry"),
    ("ip_restrictions", "ip_security_restriction"),
    ("ip_range", "ip_address_range"),
    ("headers", "header"),
    ("period", "interval_seconds"),
    ("custom_domains", "custom_domain"),
];

/// Arguments that Terraform reads from Azure and never sends.
const READ_ONLY: [&str; 2] = ["ephemeral_storage", "fqdn"];

pub struct Mapper<'f> {
    pub dialect: Dialect,
    pub app_name: Val,
    pub findings: &'f mut Vec<Finding>,
}

/// The blocks of one name, whether they are given as a list, as a map of objects or as one object.
pub fn each(value: &Val) -> Vec<Val> {
    let is_map_of_objects =
        value.is_map() && value.entries().iter().all(|(key, it)| it.is_map() || it.is_unknown() && key.is(REST));
    if value.is_unknown() && !value.is_null() {
        vec![Val::rest(value)]
    } else if is_map_of_objects {
        let mut entries = value.entries().to_vec();
        entries.sort_by_cached_key(|(key, _)| key.text());
        entries.into_iter().map(|(key, it)| if key.is(REST) { Val::rest(&it) } else { it }).collect()
    } else if value.is_map() {
        vec![value.clone()]
    } else {
        value.items().to_vec()
    }
}

/// The one block of a name, or null.
pub fn single(value: &Val) -> Val {
    if value.is_list() { value.items().first().cloned().unwrap_or_default() } else { value.clone() }
}

pub fn identity(block: &Val) -> Val {
    let block = single(block);
    let ids = block
        .read("identity_ids")
        .or(block.read("user_assigned_resource_ids"))
        .or(block.read("userAssignedResourceIds"));
    let has_system = block.read("system_assigned").or(block.read("systemAssigned")).flag() == Some(true);
    let has_ids = !ids.is_null() && ids != Val::list([]);
    let implied = [("SystemAssigned", has_system), ("UserAssigned", has_ids)]
        .into_iter()
        .filter(|(_, is_on)| *is_on)
        .map(|(name, _)| name);
    let kind = block.read("type").or(implied.collect::<Vec<_>>().join(",").into());
    let listed =
        ids.items().iter().map(|id| if id.is_rest() { id.entries()[0].clone() } else { (id.clone(), Val::map([])) });
    let ids = if ids.is_list() { Val::map(listed) } else { ids };
    if block.is_null() || block.is_rest() {
        block
    } else {
        Val::object([("type", kind), ("userAssignedIdentities", ids)]).at(&block.origin)
    }
}

fn set(object: &Val, path: &[&str], value: Val) -> Val {
    let [key, rest @ ..] = path else { return value };
    let inner = object.get(key).cloned().unwrap_or_else(|| Val::map([]).at(&object.origin));
    object.with(key, set(&inner, rest, value))
}

fn append(object: &Val, path: &[&str], items: Vec<Val>, origin: &Val) -> Val {
    let old = object.read(&path.join("."));
    set(object, path, Val::list(old.items().iter().cloned().chain(items)).at(&origin.origin).at(&old.origin))
}

impl Mapper<'_> {
    /// The fields from `kind` down to the one that has this name, through flattened objects.
    fn find(&self, kind: Kind, name: &str) -> Option<Vec<&'static Field>> {
        let is_lenient = self.dialect != Dialect::Azurerm;
        let is_named = |field: &Field| match field.azurerm {
            Azurerm::Named(own) if own == name => true,
            Azurerm::SnakeCase => field.has_snake_case_key(name),
            Azurerm::Named(_) | Azurerm::Reshaped | Azurerm::Lacks => is_lenient && field.has_snake_case_key(name),
            Azurerm::Flattened => false,
        };
        let direct = kind.shape()?.fields().find(|field| !field.is_ours && is_named(field)).map(|field| vec![field]);
        let mut flattened = kind.shape()?.fields().filter(|field| field.azurerm == Azurerm::Flattened);
        direct.or_else(|| flattened.find_map(|field| Some([vec![field], self.find(field.kind, name)?].concat())))
    }

    /// `handled` names the arguments that the caller maps itself.
    pub fn object(&mut self, kind: Kind, block: &Val, handled: &[&str]) -> Val {
        if !block.is_map() {
            return block.clone();
        }
        let mut object = Val::map([]).at(&block.origin);
        for (key, value) in block.entries().iter().filter(|(_, value)| !value.is_null()) {
            let Some(typed) = key.text().filter(|key| !handled.contains(&&**key) && !READ_ONLY.contains(&&**key))
            else {
                continue;
            };
            let name = ALIASES
                .iter()
                .find(|(alias, _)| *alias == &*typed && self.find(kind, alias).is_none())
                .map_or(&*typed, |(_, name)| name);
            if name == REST {
                object = object.with(REST, value.clone());
            } else if let Some(reshaped) = self.reshape(kind, name, value, &object) {
                object = reshaped;
            } else if let Some(fields) = self.find(kind, name) {
                let path: Vec<_> = fields.iter().map(|field| field.key).collect();
                object = set(&object, &path, self.value(fields[fields.len() - 1].kind, value));
            } else {
                self.report_unknown(kind, name, value);
            }
        }
        self.complete(kind, block, object)
    }

    fn report_unknown(&mut self, kind: Kind, name: &str, value: &Val) {
        let known = kind.shape().into_iter().flat_map(|shape| shape.fields()).filter_map(Field::azurerm_name);
        let advice = did_you_mean(closest(name, known).as_deref());
        self.findings.push(match self.dialect {
            Dialect::Azurerm => {
                ARGUMENT_UNKNOWN.finding(value.origin.as_ref(), format!("azurerm has no `{name}` here.{advice}"))
            }
            _ => LEFT_BEHIND
                .finding(value.origin.as_ref(), format!("The module's input `{name}` is not carried.{advice}")),
        });
    }

    fn value(&mut self, kind: Kind, value: &Val) -> Val {
        match kind {
            Kind::Object(_)
                if kind.is::<schema::JobScale>() && each(value).iter().any(|it| it.get("rules").is_some()) =>
            {
                if let Some(second) = each(value).get(1) {
                    self.findings.push(
                        SECOND_SCALE_BLOCK
                            .finding(second.origin.as_ref(), "azurerm sends only the first `scale` block."),
                    );
                }
                self.object(kind, &each(value)[0], &[])
            }
            Kind::Object(_) => self.object(kind, &single(value), &[]),
            Kind::List(item) if !item.is_scalar() => {
                Val::list(each(value).iter().map(|it| self.object(*item, it, &[])).collect::<Vec<_>>())
                    .at(&value.origin)
            }
            _ => value.clone(),
        }
    }

    /// Maps an argument that azurerm shapes differently, if `name` is one.
    fn reshape(&mut self, kind: Kind, name: &str, value: &Val, object: &Val) -> Option<Val> {
        let singular = name.strip_suffix('s').unwrap_or(name);
        if let Some(probe) = singular.strip_suffix("_probe").filter(|_| kind.is::<schema::Container>()) {
            let probes = each(value).iter().map(|block| self.probe(probe, block)).collect();
            return Some(append(object, &["probes"], probes, value));
        }
        if let Some(rule) = singular.strip_suffix("_scale_rule").filter(|_| kind.is::<schema::AppTemplate>()) {
            let rules = each(value).iter().map(|block| self.scale_rule(rule, block)).collect();
            return Some(append(object, &["scale", "rules"], rules, value));
        }
        Some(match name {
            "revision_suffix" if kind.is::<schema::Traffic>() && value.is("") => object.clone(),
            // The verified module sends it as it is.
            "revision_suffix" if kind.is::<schema::Traffic>() && self.dialect == Dialect::VerifiedTerraform => {
                object.with("revisionName", value.clone())
            }
            "revision_suffix" if kind.is::<schema::Traffic>() => object.with(
                "revisionName",
                Val::join(&[self.app_name.clone(), "--".into(), value.clone()])?.at(&value.origin),
            ),
            "description" if kind.is::<schema::IpRule>() => object.with(name, value.clone()),
            "custom_domain" => {
                let domain = |it: &Val| {
                    let binding = it.read("certificate_binding_type").or("Disabled".into());
                    Val::object([
                        ("name", it.read("name")),
                        ("bindingType", binding),
                        ("certificateId", it.read("certificate_id")),
                    ])
                    .at(&it.origin)
                };
                append(object, &["customDomains"], each(value).iter().map(domain).collect(), value)
            }
            "trigger_config" => self
                .object(schema::Job::KIND, value, &[])
                .read("configuration")
                .entries()
                .iter()
                .fold(object.clone(), |object, (key, it)| {
                    set(&object, &["configuration", &key.text().unwrap_or_default()], it.clone())
                }),
            _ => return None,
        })
    }

    fn probe(&mut self, kind: &str, block: &Val) -> Val {
        const CHECK: [&str; 7] =
            ["transport", "port", "host", "path", "header", "headers", "termination_grace_period_seconds"];
        if block.is_rest() {
            return block.clone();
        }
        let transport = block.read("transport");
        let headers = self.value(Kind::List(&schema::Header::KIND), &block.read("header").or(block.read("headers")));
        let mut port = block.read("port");
        if port.is_null() && !block.is_partial() && self.dialect == Dialect::Azurerm {
            self.findings.push(ARGUMENT_MISSING.finding(block.origin.as_ref(), "azurerm needs `port` here."));
            port = Val::opaque("the port of a probe", kind);
        }
        let check = Val::object([("port", port), ("host", block.read("host"))]).at(&block.origin);
        let (key, check) = if transport.is("TCP") {
            let unsent = [block.read("path"), headers.items().first().cloned().unwrap_or_default()];
            if let Some(unsent) = unsent.iter().find(|it| {
                !it.is_null()
                    && !it.is("")
                    && self.dialect == Dialect::Azurerm
                    && block.get("path").is_none_or(|it| it.text().is_some())
            }) {
                self.findings.push(TCP_PROBE_PATH.finding(
                    unsent.origin.as_ref(),
                    "A TCP probe has no path or headers, so azurerm drops them. Did you mean an HTTP probe?",
                ));
            }
            ("tcpSocket", check)
        } else {
            let scheme = if transport.is("HTTP") { Val::default() } else { transport };
            ("httpGet", check.with("path", block.read("path")).with("scheme", scheme).with("httpHeaders", headers))
        };
        let probe = self.object(schema::Probe::KIND, block, &CHECK);
        // Where the provider's default is not Azure's, it is part of what the file means.
        let probe = match kind {
            "readiness" => probe.with("successThreshold", probe.read("successThreshold").or(3.0.into())),
            "liveness" => probe.with("initialDelaySeconds", probe.read("initialDelaySeconds").or(1.0.into())),
            _ => probe,
        };
        Val::map([("type".into(), kind.into()), (key.into(), check)].into_iter().chain(probe.entries().iter().cloned()))
            .at(&block.origin)
    }

    fn scale_rule(&mut self, kind: &str, block: &Val) -> Val {
        let (key, shape) = match kind {
            _ if block.is_rest() => return block.clone(),
            "http" => ("http", schema::ConcurrencyRule::KIND),
            "tcp" => ("tcp", schema::ConcurrencyRule::KIND),
            "azure_queue" => ("azureQueue", schema::QueueRule::KIND),
            _ => ("custom", schema::Scaler::KIND),
        };
        let mut settings = self.object(shape, block, &["name", "concurrent_requests"]);
        if let Some(target) = block.get("concurrent_requests").filter(|target| !target.is_null()) {
            settings = set(
                &settings,
                &["metadata", if key == "tcp" { "concurrentConnections" } else { "concurrentRequests" }],
                target.clone(),
            );
        }
        Val::object([("name", block.read("name")), (key, settings)]).at(&block.origin)
    }

    /// Adds what a block means by being there, and reports what azurerm demands of it.
    fn complete(&mut self, kind: Kind, block: &Val, object: Val) -> Val {
        let is_missing =
            |key: &str| !block.is_partial() && (block.read(key).is_null() || block.read(key) == Val::list([]));
        let demanded: &[&str] = match kind {
            _ if self.dialect != Dialect::Azurerm => &[],
            kind if kind.is::<schema::Ingress>() => &["traffic_weight"],
            kind if kind.is::<schema::Container>() => &["cpu", "memory"],
            kind if kind.is::<schema::App>() => &["revision_mode"],
            _ => &[],
        };
        for key in demanded.iter().filter(|key| is_missing(key)) {
            let advice = if *key == "traffic_weight" {
                " Add one with `latest_revision = true` and `percentage = 100`."
            } else {
                ""
            };
            self.findings
                .push(ARGUMENT_MISSING.finding(block.origin.as_ref(), format!("azurerm needs `{key}` here.{advice}")));
        }
        if kind.is::<schema::Dapr>() && !block.is_rest() {
            object.with("enabled", object.read("enabled").or((self.dialect != Dialect::VerifiedTerraform).into()))
        } else if kind.is::<schema::Cors>() && !block.is_rest() {
            object.with("maxAge", object.read("maxAge").or(0.0.into()))
        } else {
            object
        }
    }
}
