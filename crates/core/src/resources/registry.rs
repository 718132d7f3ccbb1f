//! The project's container registry.

use super::attribute::attribute;
use super::firewall::{self, when_asked};
use super::*;
use crate::azure::{ACR_PULL, REPOSITORY_READER};
use crate::lower::Lowering;
use crate::needs::Use;
use crate::plan::{Plan, Term};
use crate::schema::*;

shape!(ProjectRegistry: Neighbour {
    sku: Text = field("sku", "Tier", "Premium adds private endpoints and replication.")
        .one_of(&["Basic", "Standard", "Premium"])
        .written("Basic")
        .inputs_only();
    role_assignment_mode: Text = field(
        "roleAssignmentMode",
        "Permissions",
        "With attribute-based permissions, AcrPull does nothing, so workloads get Container Registry Repository \
         Reader.",
    )
    .one_of(&["LegacyRegistryPermissions", ATTRIBUTE_BASED])
    .written("LegacyRegistryPermissions")
    .literal()
    .not_in_azurerm()
    .also_for_existing()
    .advanced();
    admin_user: Flag = field(
        "adminUser",
        "Admin user",
        "One shared password that can push and pull. An identity is safer.",
    )
    .default("false")
    .inputs_only()
    .advanced();
    private: Flag = PRIVATE;
    allowed_ips: List<Text> = ALLOWED_IPS;
    provider: Text = PROVIDER;
});

const ATTRIBUTE_BASED: &str = "AbacRepositoryPermissions";

pub const LOGIN_SERVER: Attribute =
    Attribute(&attribute("loginServer", "properties.loginServer", "login_server").around_name("", ".azurecr.io"));

/// The admin user has the name of the registry.
pub const ADMIN_PASSWORD: Attribute =
    Attribute(&attribute("adminPassword", "passwords[0].value", "admin_password").secret().given_by("listCredentials"));

const NAME: NameFormat = NameFormat { noun: "registry", length: (5, 50), marks: "", ..NameFormat::ANY_CASE };

pub static TYPE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_container_registry"),
    section: Some(DefinitionSection::Single("registry", is_needed)),
    naming: Some(
        Naming::by_default(|stems| format!("cr{}{}", stems.project.replace('-', ""), stems.unique))
            .in_format(NAME)
            .global(),
    ),
    attributes: &[Attribute::ID, Attribute::NAME, LOGIN_SERVER, ADMIN_PASSWORD],
    settings: &[
        setting("sku.name", &["sku"], SettingValue::Field("sku")),
        setting("properties.adminUserEnabled", &["admin_enabled"], SettingValue::Field("adminUser"))
            // It is off by default in azurerm.
            .converted(|_, is_on| (is_on.known_flag() != Some(false)).then(|| is_on.clone())),
        // Azure is to make the other mode its default.
        setting("properties.roleAssignmentMode", &["role_assignment_mode"], SettingValue::Field("roleAssignmentMode"))
            // The argument is newer than the oldest azurerm that the output allows, and has this default.
            .converted(|_, _| None),
        setting(
            "properties.publicNetworkAccess",
            &["public_network_access_enabled"],
            SettingValue::From(|lowering, registry| when_asked(firewall::public_access(lowering, registry), registry)),
        )
        .converted(firewall::is_enabled),
        setting("properties.networkRuleSet", &["network_rule_set"], SettingValue::From(rule_set))
            .converted(spell_rule_set),
    ],
    private_links: |_| vec![PrivateLink { group: "registry", zone: "privatelink.azurecr.io" }],
    access: Some(Access { role: role_to_pull, verb: "pulls from", uses: pulls, sign_in: add_entry }),
    price: |registry, bill| {
        bill.add_sized(registry, "registry", &registry.cast::<ProjectRegistry>().sku(), Some(1), &[]);
    },
    loss: Some("Its images go with it."),
    ..ResourceType::new("registry", "Microsoft.ContainerRegistry/registries", "2025-11-01")
};

fn rule_set(lowering: &mut Lowering, registry: &Place) -> Option<Term> {
    let rules = when_asked(firewall::ip_rules(lowering, registry), registry)?;
    Some(Term::object([("defaultAction", firewall::default_action(lowering, registry)?), ("ipRules", rules)]))
}

/// azurerm takes it as an argument, and every address as a range.
fn spell_rule_set(_: &Plan, rule_set: &Term) -> Option<Term> {
    let rule = |rule: &Term| {
        let address = rule.get("value")?.as_text()?;
        let range = if address.contains('/') { address.to_owned() } else { format!("{address}/32") };
        Some(Term::object([("action", "Allow".into()), ("ip_range", Term::text(range))]))
    };
    let rules = Term::list(rule_set.get("ipRules")?.items().iter().filter_map(rule).collect::<Vec<_>>());
    Some(Term::list([Term::object([("default_action", rule_set.get("defaultAction")?.clone()), ("ip_rule", rules)])]))
}

/// A workload that is built from source needs a registry, named or not.
fn is_needed(project: &At<Project>) -> bool {
    project.registry().is_set() || project.workloads().iter().any(|workload| workload.source().is_set())
}

fn role_to_pull(project: &At<Project>) -> &'static str {
    if project.registry().role_assignment_mode().is(ATTRIBUTE_BASED) { REPOSITORY_READER } else { ACR_PULL }
}

/// Whether an image or a server is in the project's registry.
pub fn holds(address: &At<Text>) -> bool {
    address.starts_with_address(ResourceKind::Registry, LOGIN_SERVER)
}

/// A workload signs in to a registry once, for all its images.
fn pulls<'a>(workload: &At<'a, Workload>) -> Vec<Use<'a>> {
    let because = if workload.source().is_set() {
        Some(workload.source().path.clone())
    } else {
        workload.all_containers().iter().map(|it| it.image()).find(holds).map(|image| image.path.clone())
    };
    let Some(because) = because else { return Vec::new() };
    let entry = workload.configuration().registries().items().into_iter().find(|entry| holds(&entry.server()));
    vec![Use { because, identity: entry.map(|entry| entry.identity()) }]
}

fn add_entry(Credentials { plan, resource, identity, configuration, .. }: Credentials) {
    configuration.entry("registries").push(Term::object([
        ("server", plan.attribute(resource, LOGIN_SERVER)),
        ("identity", plan.attribute(identity, Attribute::ID)),
    ]));
}
