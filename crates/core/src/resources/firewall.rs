//! Who may reach a resource from the internet: everyone, nobody, or a list of addresses.

use std::net::Ipv4Addr;

use crate::lower::Lowering;
use crate::plan::{Plan, Term};
use crate::schema::{ALLOWED_IPS, At, List, Place, Text};

/// An IPv4 address or CIDR range, as its first address and the length of its prefix.
pub fn parse_range(text: &str) -> Option<(u32, u32)> {
    let (address, length) = text.split_once('/').unwrap_or((text, "32"));
    Some((address.parse::<Ipv4Addr>().ok()?.into(), length.parse().ok().filter(|length| *length <= 32)?))
}

/// The first and last address of a range.
pub fn ends_of(text: &str) -> Option<(Ipv4Addr, Ipv4Addr)> {
    let (address, length) = parse_range(text)?;
    let host_bits = u32::MAX.checked_shr(length).unwrap_or(0);
    Some(((address & !host_bits).into(), (address | host_bits).into()))
}

/// The address or CIDR range with these ends, if there is one.
pub fn range_between(first: &str, last: &str) -> Option<String> {
    let ends = (first.parse::<Ipv4Addr>().ok()?, last.parse::<Ipv4Addr>().ok()?);
    let length = (u32::from(ends.0) ^ u32::from(ends.1)).leading_zeros();
    let range = if length == 32 { first.to_owned() } else { format!("{first}/{length}") };
    (ends_of(&range) == Some(ends)).then_some(range)
}

pub fn allowed_ips<'a>(resource: &Place<'a>) -> Vec<At<'a, Text>> {
    resource.field_at(ALLOWED_IPS.key).map_or(Vec::new(), |list| list.cast::<List<Text>>().items())
}

/// Whether the public address answers at all. With a list of addresses it does, though the resource is private.
pub fn public_access(lowering: &mut Lowering, resource: &Place) -> Option<Term> {
    let is_closed = if allowed_ips(resource).is_empty() { lowering.field(resource, "private") } else { false.into() };
    Some(is_closed.either("Disabled", "Enabled"))
}

/// What happens to an address that is not listed.
pub fn default_action(lowering: &mut Lowering, resource: &Place) -> Option<Term> {
    Some(lowering.field(resource, "private").either("Deny", "Allow"))
}

/// The listed addresses, each as `{ value }`. Azure answers a single address without its `/32`.
pub fn ip_rules(_: &mut Lowering, resource: &Place) -> Option<Term> {
    let rule = |range: &At<Text>| {
        let value = Term::text(range.raw()?.trim_end_matches("/32")).at(&range.path);
        Some(Term::object([("value", value)]))
    };
    let rules: Vec<Term> = allowed_ips(resource).iter().filter_map(rule).collect();
    (!rules.is_empty()).then(|| Term::list(rules))
}

/// For azurerm, which takes the values of [`ip_rules`] alone.
pub fn addresses(_: &Plan, rules: &Term) -> Option<Term> {
    Some(Term::list(rules.items().iter().filter_map(|rule| rule.get("value").cloned()).collect::<Vec<_>>()))
}

/// For azurerm, which takes a flag where ARM takes `Enabled` or `Disabled`.
pub fn is_enabled(_: &Plan, word: &Term) -> Option<Term> {
    Some(word.equals("Enabled"))
}

/// The vault and the registry say nothing of their network until the definition does.
pub fn when_asked(value: Option<Term>, resource: &Place) -> Option<Term> {
    value.filter(|_| resource.field_at("private").is_some_and(|private| private.is_set()))
}
