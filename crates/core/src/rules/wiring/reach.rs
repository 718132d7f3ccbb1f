//! A service's own settings, against the use that a workload makes of it.

use super::*;
use crate::Severity;

const PRIVATE: &str = docs!("how-to-use-private-endpoint");

pub(super) const RULES: &[Rule] = &[
    Rule {
        name: "service-unreachable",
        level: Level::Warning,
        why: "Container Apps is not among Azure's trusted services. A service whose public access is off, or whose \
              firewall denies by default, is reached only through the environment's own network. It is an error where \
              Azure needs the service to create the workload, and the environment has no such network.",
        source: PRIVATE,
        check: Check::Elsewhere,
    },
    Rule {
        name: "firewall-rule-missing",
        level: Level::Warning,
        why: "A new PostgreSQL, MySQL or SQL server admits no address. Without a firewall rule or a private network, \
              connections time out.",
        source: "https://learn.microsoft.com/azure/postgresql/flexible-server/concepts-firewall-rules",
        check: Check::Elsewhere,
    },
    Rule {
        name: "keys-switched-off",
        level: Level::Warning,
        why: "A registry without its admin user has no password, and a service with shared keys off refuses its own \
              keys and connection strings. An SMB share is always mounted with the account's key.",
        source: docs!("storage-mounts"),
        check: Check::Elsewhere,
    },
    Rule {
        name: "nfs-secure-transfer",
        level: Level::Warning,
        why: "Container Apps mounts NFS shares without encryption, which an account that requires secure transfer \
              refuses. A new account requires it by default.",
        source: docs!("storage-mounts"),
        check: Check::Elsewhere,
    },
];

pub(super) const OF_SOURCES: &[(&str, WiringCheck)] = &[
    ("service-unreachable", |survey, report| once_for_each_service(survey, report, unreachable)),
    ("firewall-rule-missing", |survey, report| once_for_each_service(survey, report, firewalls)),
    ("keys-switched-off", keys),
    ("nfs-secure-transfer", secure_transfer),
];

const FIREWALL: [&str; 5] =
    ["properties.networkAcls", "properties.networkRuleSet", "network_acls", "network_rules", "network_rule_set"];
const OWN_SUBNET: [&str; 2] = ["properties.network.delegatedSubnetResourceId", "delegated_subnet_id"];

impl<'w> Survey<'w> {
    /// The setting that closes a service to every public address.
    pub(super) fn closure_of(&self, service: Id) -> Option<WiredValue<'w>> {
        let body = self.wiring.body(service);
        let access = body.any(&[
            "properties.publicNetworkAccess",
            "properties.network.publicNetworkAccess",
            "public_network_access_enabled",
            "public_network_access",
        ]);
        let is_closed = access.is_off() || access.is("Disabled");
        (is_closed && self.resources[service].is_fully_known()).then_some(access)
    }

    /// The setting that makes a service refuse its keys.
    pub(super) fn key_switch_of(&self, service: Id) -> Option<WiredValue<'w>> {
        let (resource, body) = (&self.resources[service], self.wiring.body(service));
        let enabling = body.any(&[
            "properties.adminUserEnabled",
            "properties.allowSharedKeyAccess",
            "shared_access_key_enabled",
            "local_auth_enabled",
            "local_authentication_enabled",
        ]);
        let disabling = body.any(&["properties.disableLocalAuth", "local_authentication_disabled"]);
        // The stand-ins for remote modules know this setting of a registry.
        if !(resource.is_fully_known() || resource.is_created() && resource.is(types::REGISTRY)) {
            None
        } else if disabling.is_on() {
            Some(disabling)
        } else {
            (enabling.is_off() || enabling.is_absent() && resource.is(types::REGISTRY)).then_some(enabling)
        }
    }

    fn may_have_endpoint(&self, service: Id) -> bool {
        !self.endpoints_of(service).is_empty() || self.may_have_other_endpoint(service)
    }

    /// The part of a storage account that a use needs, if its endpoints all lead to other parts.
    fn part_without_endpoint(&self, usage: &WiredUse) -> Option<&'static str> {
        if !self.resources[usage.service].is(types::STORAGE) || self.may_have_other_endpoint(usage.service) {
            return None;
        }
        let is_needed = |part: &&str| {
            usage.at.outline().contains(&format!(".{part}."))
                || usage.at.reads().iter().any(|read| !read.is_key && read.attribute.contains(part))
        };
        let parts = ["blob", "queue", "table", "file"];
        let part = if usage.purpose == UsedFor::Mount { "file" } else { parts.into_iter().find(is_needed)? };
        let may_lead_there = |endpoint: &Id| {
            let spellings = [
                "properties.privateLinkServiceConnections.properties.groupIds",
                "private_service_connection.subresource_names",
            ];
            let groups = self.body(*endpoint).any(&spellings).scalars();
            groups.is_empty() || groups.iter().any(|group| group.text().is_none() || group.is(part))
        };
        (!self.endpoints_of(usage.service).iter().any(may_lead_there)).then_some(part)
    }

    /// Whether a workload's environment is certainly in no network of the user's own.
    fn is_outside_networks(&self, workload: Id) -> bool {
        self.environment_of(workload).and_then(|it| self.subnet_id_of(it)).is_some_and(WiredValue::is_absent)
    }

    /// The uses of services whose settings are known. Those that are likeliest to fail come first.
    fn uses_by_risk(&self) -> Vec<&WiredUse<'w>> {
        let mut uses: Vec<_> = self.uses.iter().filter(|it| self.resources[it.service].is_fully_known()).collect();
        uses.sort_by_cached_key(|usage| (!self.is_outside_networks(usage.workload), !usage.is_at_creation));
        uses
    }
}

/// Runs `check` on the uses of each service, until it has a finding.
pub(super) fn once_for_each_service(survey: &Survey, report: &mut Report, check: fn(&Survey, &WiredUse, &mut Report)) {
    let mut reported = std::collections::HashSet::new();
    for usage in survey.uses_by_risk() {
        let before = report.findings.len();
        if !reported.contains(&usage.service) {
            check(survey, usage, report);
        }
        if report.findings.len() > before {
            reported.insert(usage.service);
        }
    }
}

fn unreachable(survey: &Survey, usage: &WiredUse, report: &mut Report) {
    let (body, is_outside) = (survey.body(usage.service), survey.is_outside_networks(usage.workload));
    let lacks_way_in = is_outside || !survey.may_have_endpoint(usage.service);
    let way_in = if is_outside {
        "give the environment a subnet and the service a private endpoint"
    } else {
        "add a private endpoint"
    };
    let (own_subnet, firewall) = (body.any(&OWN_SUBNET), body.any(&FIREWALL));
    let default = firewall.any(&["defaultAction", "default_action"]);
    let usage_text = survey.describe(usage);
    if !own_subnet.is_absent() {
        if own_subnet.is_given() && is_outside {
            let problem = "which only its own network reaches, and the environment is in none. Give it a subnet";
            report.add_at(own_subnet, format!("{usage_text}, {problem}."));
        }
    } else if let Some(access) = survey.closure_of(usage.service).filter(|_| lacks_way_in) {
        let message = format!("{usage_text}, but its public access is off. Turn that on, or {way_in}.");
        let finding = report.add_at(access, message);
        if usage.is_at_creation && is_outside && !survey.is_given_away(usage.service) {
            finding.severity = Severity::Error;
        }
    } else if default.is("Deny") && lacks_way_in && admits_nothing(survey, usage, firewall, is_outside) {
        let message = format!(
            "{usage_text}, but its firewall denies the workload, which is no trusted Azure service. Allow all \
                 networks, or {way_in}."
        );
        report.add_at(default, message);
    } else if let Some((access, part)) = survey.closure_of(usage.service).zip(survey.part_without_endpoint(usage)) {
        let problem = format!("its public access is off, and no private endpoint has the subresource `{part}`");
        report.add_at(access, format!("{usage_text}, but {problem}. Add one."));
    }
}

fn admits_nothing(survey: &Survey, usage: &WiredUse, firewall: WiredValue, is_outside: bool) -> bool {
    let addresses = firewall.any(&["ipRules", "ip_rules", "ip_rule"]);
    let subnets = firewall.any(&["virtualNetworkRules", "virtual_network_subnet_ids", "network_rules"]);
    addresses.is_absent() && (subnets.is_absent() || is_outside) && !survey.is_given_away(usage.service)
}

fn firewalls(survey: &Survey, usage: &WiredUse, report: &mut Report) {
    let (server, body) = (usage.service, survey.body(usage.service));
    let Some(service) = survey.service(server).filter(|service| service.starts_closed) else { return };
    let [by_address, by_subnet] =
        ["firewallRules", "virtualNetworkRules"].map(|it| format!("{}/{it}", service.arm_type));
    let is_private = survey.closure_of(server).is_some()
        || !body.any(&OWN_SUBNET).is_absent()
        || survey.may_have_endpoint(server)
        || !survey.all(&by_subnet).is_empty();
    if is_private || survey.may_have_other_children(server, &by_address) {
        return;
    }
    // An environment outside any network has outbound addresses that change, so no rule can list them.
    let is_for_someone_else = |rule: &Id| {
        let [start, end] =
            [["properties.startIpAddress", "start_ip_address"], ["properties.endIpAddress", "end_ip_address"]]
                .map(|spellings| survey.body(*rule).any(&spellings));
        survey.is_outside_networks(usage.workload) && start.text().is_some_and(|it| it != "0.0.0.0" && end.is(it))
    };
    if survey.children(server, &by_address).iter().all(is_for_someone_else) {
        let message = format!(
            "{}, but no firewall rule admits it, so its connections time out. Add a rule from 0.0.0.0 to 0.0.0.0, \
                 which admits Azure, or a private endpoint.",
            survey.describe(usage)
        );
        report.add_at(body, message);
    }
}

fn keys(survey: &Survey, report: &mut Report) {
    let mut seen = std::collections::HashSet::new();
    let holders = survey.workloads.iter().chain(survey.all(types::FILE_SHARE)).chain(survey.all(types::COMPONENT));
    for &holder in holders.filter(|id| survey.resources[**id].is_created()) {
        let body = survey.body(holder).get("properties");
        let keys = body.reads().into_iter().filter(|read| read.is_key && !read.is_optional);
        let mounted = survey.service_of_type(types::STORAGE, body.get("azureFile.accountName"));
        for service in keys.filter_map(|read| survey.owner(read.resource)).chain(mounted) {
            let is_judged = survey.service(service).is_some() && !survey.is_given_away(service);
            let Some(switch) = survey.key_switch_of(service).filter(|_| is_judged && seen.insert(service)) else {
                continue;
            };
            let problem = if survey.resources[service].is(types::REGISTRY) {
                "admin user is off, so it has no password. Pull with an identity, or turn the admin user on"
            } else if mounted.is_some() {
                "shared key access is off, so the mount is refused. Turn it on"
            } else {
                "key access is off, so the key is refused. Sign in with an identity, or turn keys on"
            };
            let message = format!("{} uses a key of {}, whose {problem}.", survey.title(holder), survey.the(service));
            report.add_at(switch, message);
        }
    }
}

fn secure_transfer(survey: &Survey, report: &mut Report) {
    for share in survey.created(types::FILE_SHARE) {
        let server = survey.body(share).get("properties.nfsAzureFile.server");
        let account = survey.service_of_type(types::STORAGE, server);
        let Some(account) = account.filter(|id| survey.resources[*id].is_fully_known()) else { continue };
        let spellings =
            ["properties.supportsHttpsTrafficOnly", "https_traffic_only_enabled", "enable_https_traffic_only"];
        let required = survey.body(account).any(&spellings);
        if required.is_on() || required.is_absent() {
            let is_azurerm = survey.resources[account].is_azurerm;
            let message = format!(
                "The NFS share {} cannot be mounted, because {} requires secure transfer. Set `{}` to false.",
                survey.title(share),
                survey.the(account),
                if is_azurerm { "https_traffic_only_enabled" } else { "supportsHttpsTrafficOnly" }
            );
            report.add_at(required, message);
        }
    }
}
