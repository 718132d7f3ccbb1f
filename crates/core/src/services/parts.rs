//! What the declarations of several services share.

use super::{Export, Objections, made};
use crate::lower::Lowering;
use crate::plan::{Function, Plan, Resource, ResourceId, Term};
use crate::render::Block;
use crate::resources::attribute::built;
use crate::resources::*;
use crate::schema::{At, BackingService, Place, Text};

/// The resource of a service, about which nothing more is said.
pub const fn service(noun: &'static str, arm_type: &'static str, api_version: &'static str) -> ResourceType {
    ResourceType {
        section: Some(DefinitionSection::Keyed("services")),
        attributes: &[Attribute::ID, Attribute::NAME],
        price: |service, bill| bill.lacks_price(service, "this type of service"),
        ..ResourceType::new(noun, arm_type, api_version)
    }
}

pub const fn global_name(default: fn(&Stems) -> String, format: NameFormat) -> Option<Naming> {
    Some(Naming::by_default(default).in_format(format).global())
}

pub const fn own_name(format: NameFormat) -> Option<Naming> {
    Some(Naming::BY_NAME.in_format(format))
}

pub const fn below(parent: &'static ResourceType, id_argument: &'static str) -> Placement {
    Placement::Parent(child_of(ResourceKind::backing(parent), id_argument))
}

pub const fn below_named(parent: &'static ResourceType, name_argument: &'static str) -> Placement {
    Placement::Parent(named_child_of(ResourceKind::backing(parent), name_argument))
}

pub const fn field_setting(arm: &'static str, azurerm: &'static [&'static str], key: &'static str) -> Setting {
    setting(arm, azurerm, SettingValue::Field(key))
}

pub const fn computed(arm: &'static str, azurerm: &'static [&'static str]) -> Setting {
    setting(arm, azurerm, SettingValue::Computed)
}

pub const fn public_access(arm: &'static str) -> Setting {
    setting(arm, &["public_network_access_enabled"], SettingValue::From(firewall::public_access))
        .converted(firewall::is_enabled)
}

pub const PUBLIC_ACCESS: Setting = public_access("properties.publicNetworkAccess");

/// ARM says whether keys are off, and azurerm's argument whether they are on.
pub const fn keys_off(azurerm: &'static [&'static str]) -> Setting {
    setting(
        "properties.disableLocalAuth",
        azurerm,
        SettingValue::From(|_, service| Some((!has_password(service)).into())),
    )
    .converted(|_, is_off| Some(is_off.negated()))
}

/// Whether a source turns a setting on, which ARM says with a word and azurerm with a flag.
pub fn is_on(value: &str) -> bool {
    ["true", "Enabled"].iter().any(|word| word.eq_ignore_ascii_case(value))
}

pub fn as_flag(value: &str) -> Option<String> {
    Some(is_on(value).to_string())
}

/// The field `auth`, for keys or a password that work unless `value` turns them off.
pub fn auth_unless_off(value: &str) -> Option<String> {
    Some(if value.is_empty() || is_on(value) { "password" } else { "identity" }.to_owned())
}

/// For the services whose settings have [`keys_off`]. The second corrects the first.
pub const AUTH_BY_KEYS: &[Reading] = &[
    reading("auth", &["local_auth_enabled", "local_authentication_enabled"]).by(auth_unless_off),
    reading("auth", &["properties.disableLocalAuth", "local_authentication_disabled"])
        .by(|is_off| is_on(is_off).then(|| "identity".to_owned())),
];

pub const LOGIN: Reading = reading("username", &["properties.administratorLogin", "administrator_login"]);
pub const LOGIN_PASSWORD: Reading = reading(
    "password",
    &["properties.administratorLoginPassword", "administrator_password", "administrator_login_password"],
);

pub fn has_password(service: &Place) -> bool {
    service.cast::<BackingService>().has_password()
}

pub fn enabled_if(is_on: bool) -> Option<Term> {
    Some(if is_on { "Enabled" } else { "Disabled" }.into())
}

/// Whether a change leads from a value that passes `test` to one that does not, or back. It may, if one is unknown.
pub fn crosses(old: Option<&Term>, new: Option<&Term>, test: fn(&str) -> bool) -> bool {
    let passes = |side: Option<&Term>| side?.known_text().map(|text| test(&text));
    passes(old).zip(passes(new)).is_none_or(|(old, new)| old != new)
}

/// Whether a number goes down. It may, if one is unknown.
pub fn shrinks(old: Option<&Term>, new: Option<&Term>) -> bool {
    let number = |side: Option<&Term>| side?.known_text()?.parse::<i64>().ok();
    number(old).zip(number(new)).is_none_or(|(old, new)| new < old)
}

/// azurerm names a grandchild by both of the resources above it.
pub fn name_grandparent(plan: &Plan, resource: &Resource, block: &mut Block, argument: &str) {
    let grandparent = resource.parent().and_then(|parent| plan.resources[parent].parent());
    block.set(argument, grandparent.map(|id| plan.attribute(id, Attribute::NAME)));
}

pub const USER: Attribute = Attribute(&built("username"));
pub const PASSWORD: Attribute = Attribute(&built("password").secret());
pub const URL_PASSWORD: Attribute = Attribute(&built("urlPassword").secret());
pub const QUOTED_PASSWORD: Attribute = Attribute(&built("quotedPassword").secret());

pub const USER_EXPORT: Export = made(USER, |lowering, _, service| Some(lowering.field(service, "username")));
pub const PASSWORD_EXPORT: Export = made(PASSWORD, |lowering, id, _| lowering.password_of(id));

pub const URL_PASSWORD_EXPORT: Export = made(URL_PASSWORD, |lowering, id, _| {
    let password = lowering.password_of(id)?;
    Some(if lowering.is_generated(&password) { password } else { Term::function(Function::UrlEscape, [password]) })
});

/// For a connection string of `key=value;` pairs, in which a `;` would end the value.
pub const QUOTED_PASSWORD_EXPORT: Export = made(QUOTED_PASSWORD, |lowering, id, _| {
    let password = lowering.password_of(id)?;
    if lowering.is_generated(&password) {
        return Some(password);
    }
    let doubled = Term::function(Function::Replace, [password, "\"".into(), "\"\"".into()]);
    Some(Term::join(["\"".into(), doubled, "\"".into()]))
});

pub fn login(lowering: &mut Lowering, service: &Place) -> Option<Term> {
    has_password(service).then(|| lowering.field(service, "username"))
}

pub fn password(lowering: &mut Lowering, service: &Place) -> Option<Term> {
    lowering.password_of(lowering.service_id(service.key())?)
}

pub fn check_login(service: &At<BackingService>, is_reserved: fn(&str) -> bool, objections: &mut Objections) {
    let Some(username) = service.field_at("username").map(|field| field.cast::<Text>()) else { return };
    if let Some(name) = username.get().filter(|name| is_reserved(&name.to_lowercase()) && !service.is_existing()) {
        objections.add(&username, format!("Azure keeps the login `{name}` for itself.")).offer(&username, "dbadmin");
    } else if username.get().is_some_and(|name| name.contains([' ', ';', '"', '\'', '=', ':', '/', '?', '#', '%'])) {
        let objection =
            objections.add(&username, "This login has a space or a mark that would break connection strings.");
        objection.is_doubtful = service.is_existing();
    }
}

pub const FIREWALL_SETTINGS: &[Setting] = &[
    computed("properties.startIpAddress", &["start_ip_address"]),
    computed("properties.endIpAddress", &["end_ip_address"]),
];

/// For a database server, which admits nobody until it has a rule.
pub fn add_firewall_rules(lowering: &mut Lowering, server: ResourceId, rule: &'static ResourceType) {
    let Some(service) = lowering.place_of(server) else { return };
    let range =
        |first: &str, last: &str| Term::object([("startIpAddress", first.into()), ("endIpAddress", last.into())]);
    let is_public = lowering.field(&service, "private").negated();
    if is_public.known_flag() != Some(false) {
        let id = lowering.add_part(server, rule, "azure-services", &service.path, is_public.into_condition());
        lowering.set_properties(id, range("0.0.0.0", "0.0.0.0"));
        lowering.resource(id).comment = Some("Workloads have no fixed address, so this admits all of Azure.");
    }
    for allowed in firewall::allowed_ips(&service) {
        let Some((first, last)) = allowed.raw().and_then(firewall::ends_of) else { continue };
        let name = format!("ip-{}", allowed.raw().unwrap_or_default().replace(['.', '/'], "-"));
        let id = lowering.add_part(server, rule, &name, &allowed.path, None);
        lowering.set_properties(id, range(&first.to_string(), &last.to_string()));
    }
}

/// Service Bus and Event Hubs share their hosts, their private zone and their root key.
pub mod namespace {
    use super::*;
    use crate::resources::attribute::attribute;
    use crate::services::{Alias, alias};

    pub const HOST: Attribute = Attribute(&built("host"));
    pub const CONNECTION_STRING: Attribute = Attribute(
        &attribute("connectionString", "primaryConnectionString", "default_primary_connection_string")
            .secret()
            .given_by("listKeys")
            .of_part("authorizationRules/RootManageSharedAccessKey"),
    );

    pub const EXPORTS: &[Export] = &[
        made(HOST, |lowering, id, _| {
            Some(Term::join([lowering.plan.attribute(id, Attribute::NAME), ".servicebus.windows.net".into()]))
        }),
        crate::services::read(CONNECTION_STRING),
    ];

    pub const ALIASES: &[Alias] =
        &[Alias { before: "https://", ..alias(&["properties.serviceBusEndpoint", "endpoint"], "host", ":443/") }];

    pub const NAME: NameFormat =
        NameFormat { noun: "namespace", length: (6, 50), allows_digit_first: false, ..NameFormat::ANY_CASE };

    pub const TIER: FixedSetting = FixedSetting {
        counts: Some(|old, new| crosses(old, new, |tier| tier == "Premium")),
        ..fixed_by_azure("sku.name")
    };

    pub fn private_links(_: &Place) -> Vec<PrivateLink> {
        vec![PrivateLink { group: "namespace", zone: "privatelink.servicebus.windows.net" }]
    }

    pub fn check_name(service: &At<BackingService>, objections: &mut Objections) {
        let name = service.name().get().unwrap_or_default();
        if let Some(end) = ["-sb", "-mgmt"].into_iter().find(|end| name.ends_with(end)) {
            objections.add(&service.name(), format!("The name of a namespace cannot end in `{end}`."));
        }
    }
}
