//! Facts about Azure that rules, forms and renderers share.

pub mod api_versions;
pub mod context;
pub mod defaults;
pub mod images;
pub mod scalers;
pub mod sizes;

pub use sizes::PROFILE_TYPES;

/// What runs until a pipeline or azd has pushed the real image.
pub const PLACEHOLDER_IMAGE: &str = "mcr.microsoft.com/azuredocs/containerapps-helloworld:latest";

pub const MAX_TEMPLATE_OUTPUTS: usize = 64;
pub const MAX_TEMPLATE_PARAMETERS: usize = 256;
pub const MAX_TEMPLATE_RESOURCES: usize = 800;

/// Offered as suggestions. Azure has more, and any is allowed.
pub const REGIONS: &[&str] = &[
    "australiaeast",
    "brazilsouth",
    "canadacentral",
    "centralindia",
    "centralus",
    "eastasia",
    "eastus",
    "eastus2",
    "francecentral",
    "germanywestcentral",
    "italynorth",
    "japaneast",
    "koreacentral",
    "northcentralus",
    "northeurope",
    "norwayeast",
    "polandcentral",
    "southafricanorth",
    "southcentralus",
    "southeastasia",
    "spaincentral",
    "swedencentral",
    "switzerlandnorth",
    "uaenorth",
    "uksouth",
    "westeurope",
    "westus",
    "westus2",
    "westus3",
];

pub const ACR_PULL: &str = "AcrPull";
pub const IDENTITY_OPERATOR: &str = "Managed Identity Operator";
pub const NETWORK_CONTRIBUTOR: &str = "Network Contributor";
pub const DNS_ZONE_CONTRIBUTOR: &str = "Private DNS Zone Contributor";
pub const SECRETS_USER: &str = "Key Vault Secrets User";

pub const REPOSITORY_READER: &str = "Container Registry Repository Reader";

/// Roles that manage resources, and hold no data action.
pub const MANAGEMENT_ROLES: [&str; 6] =
    ["Owner", "Contributor", "Reader", "Key Vault Contributor", "Key Vault Reader", "Storage Account Contributor"];

/// Roles that are new, or have a new name. Deployed GUIDs and addresses are made from [`ROLES`], so that is frozen.
const LATER_ROLES: &[(&str, &str)] = &[
    (REPOSITORY_READER, "b93aa761-3e63-49ed-ac28-beffa264f7ac"),
    ("Foundry User", "53ca6127-db72-4b80-b1b0-d745d6d5456d"),
];

/// ARM takes a role only by its GUID, which is the same in every tenant.
const ROLES: &[(&str, &str)] = &[
    (ACR_PULL, "7f951dda-4ed3-4680-a7ca-43fe172d538d"),
    ("AcrPush", "8311e382-0749-4cb8-b61a-304f252e45ec"),
    ("App Configuration Data Owner", "5ae67dd6-50cb-40e7-96ff-dc2bfa4b606b"),
    ("App Configuration Data Reader", "516239f1-63e1-4d78-a4de-a74fb236a071"),
    ("Azure AI Developer", "64702f94-c441-49e6-a78b-ef80e0188fee"),
    ("Azure AI User", "53ca6127-db72-4b80-b1b0-d745d6d5456d"),
    ("Azure Event Hubs Data Owner", "f526a384-b230-433a-b45c-95f59c4a2dec"),
    ("Azure Event Hubs Data Receiver", "a638d3c7-ab3a-418d-83e6-5f17a39d4fde"),
    ("Azure Event Hubs Data Sender", "2b629674-e913-4c01-ae53-ef4638d8f975"),
    ("Azure Service Bus Data Owner", "090c5cfd-751d-490a-894a-3ce6f1109419"),
    ("Azure Service Bus Data Receiver", "4f6d3b9b-027b-4f4c-9142-0e5a2a2247e0"),
    ("Azure Service Bus Data Sender", "69a216fc-b8fb-44d8-bc22-1f3c2cd27a39"),
    ("AzureML Data Scientist", "f6c7c914-8db3-469d-8ca1-694a8f32e121"),
    ("Cognitive Services Contributor", "25fbc0a9-bd7c-42a3-aa1a-3b75d497ee68"),
    ("Cognitive Services OpenAI Contributor", "a001fd3d-188f-4b5d-821b-7da978bf7442"),
    ("Cognitive Services OpenAI User", "5e0bd9bd-7b93-4f28-af87-19fc36ad61bd"),
    ("Cognitive Services User", "a97b65f3-24c7-4388-baec-2e87135dc908"),
    ("Contributor", "b24988ac-6180-42a0-ab88-20f7382dd24c"),
    ("Cosmos DB Account Reader Role", "fbdf93bf-df7d-467e-a4d2-9458aa1360c8"),
    ("EventGrid Data Sender", "d5a91429-5739-47e2-a06b-3470a27159e7"),
    ("Key Vault Administrator", "00482a5a-887f-4fb3-b363-3b7fe8e74483"),
    ("Key Vault Crypto User", "12338af0-0e69-4776-bea7-57ae8d297424"),
    ("Key Vault Reader", "21090545-7ca7-4776-b22c-e363652d74d2"),
    ("Key Vault Secrets Officer", "b86a8fe4-44ce-4948-aee5-eccb2c155cd7"),
    (SECRETS_USER, "4633458b-17de-408a-b874-0445c86b69e6"),
    ("Log Analytics Reader", "73c42c96-874c-492b-b04d-ab87d138a893"),
    ("Managed Identity Operator", "f1a07417-d97a-45cb-824c-7a7467783830"),
    ("Monitoring Metrics Publisher", "3913510d-42f4-4e42-8a64-420c390055eb"),
    ("Monitoring Reader", "43d0d8ad-25c7-4714-9337-8ba259a9fe05"),
    ("Owner", "8e3af657-a8ff-443c-a75c-2fe8c4bcb635"),
    ("Reader", "acdd72a7-3385-48ef-bd42-f606fba81ae7"),
    ("Search Index Data Contributor", "8ebe5a00-799e-43f5-93ac-243d3dce84a7"),
    ("Search Index Data Reader", "1407120a-92aa-4202-b7e9-c0e197c71c8f"),
    ("Search Service Contributor", "7ca78c08-252a-4471-8644-bb5ff32d4ba0"),
    ("SignalR App Server", "420fcaa2-552c-430f-98ca-3264be4806c7"),
    ("Storage Account Contributor", "17d1049b-9a84-46fb-8f53-869881c3d3ab"),
    ("Storage Blob Data Contributor", "ba92f5b4-2d11-453d-a403-e96b0029c9fe"),
    ("Storage Blob Data Owner", "b7e6dc6d-f1e8-4753-8033-0f276bb0955b"),
    ("Storage Blob Data Reader", "2a2b9908-6ea1-4ae2-8e65-a410df84e7d1"),
    ("Storage Blob Delegator", "db58b8e5-c6ad-4a2a-8342-4190687cbf4a"),
    ("Storage File Data SMB Share Contributor", "0c867c2a-1d8c-454a-a3db-ab2ea1bdc8bb"),
    ("Storage Queue Data Contributor", "974c5e8b-45b9-4653-ba55-5f855dd0fb88"),
    ("Storage Queue Data Message Processor", "8a0f0c08-91a1-4084-bc3d-661d67233fed"),
    ("Storage Queue Data Message Sender", "c6a89b2d-59bc-44d0-9896-0f6e12d7b80a"),
    ("Storage Queue Data Reader", "19e7f393-937e-4f77-808e-94535e297925"),
    ("Storage Table Data Contributor", "0a9a7e1f-b9d0-4cc4-a60d-0319b160aaa3"),
    ("Storage Table Data Reader", "76199698-9eea-4c19-bc75-cec21354c6b6"),
];

/// The built-in roles that can assign roles.
pub const ADMINISTRATOR_ROLES: [(&str, &str); 3] = [
    ("Owner", "8e3af657-a8ff-443c-a75c-2fe8c4bcb635"),
    ("Role Based Access Control Administrator", "f58310d9-a9f6-439a-9e8d-f62e7b41a168"),
    ("User Access Administrator", "18d7d88d-d35e-4fb5-a5c3-7773c20a72d9"),
];

pub const ROLE_NAMES: &[&str] = &{
    let mut names = [""; ROLES.len() + LATER_ROLES.len()];
    let mut index = 0;
    while index < names.len() {
        names[index] = if index < ROLES.len() { ROLES[index].0 } else { LATER_ROLES[index - ROLES.len()].0 };
        index += 1;
    }
    names
};

fn guid_among<'r>(roles: &[(&str, &'static str)], role: &'r str) -> Option<&'r str> {
    let by_name = roles.iter().find(|(name, _)| name.eq_ignore_ascii_case(role)).map(|(_, guid)| *guid);
    by_name.or(role.rsplit('/').next().filter(|last| is_guid(last)))
}

fn name_among(roles: &[(&'static str, &str)], guid: &str) -> Option<&'static str> {
    roles.iter().find(|(_, known)| known.eq_ignore_ascii_case(guid)).map(|(name, _)| *name)
}

/// The GUID of a role that is given by any of its names, its GUID or its full id.
pub fn role_guid(role: &str) -> Option<&str> {
    guid_among(ROLES, role).or_else(|| guid_among(LATER_ROLES, role))
}

/// The name that the role has today.
pub fn role_name(role: &str) -> Option<&'static str> {
    let guid = role_guid(role)?;
    name_among(LATER_ROLES, guid).or_else(|| name_among(ROLES, guid))
}

/// The name and GUID of the role whose GUID starts like `guid`, or is a few slips away from it.
pub fn role_like(guid: &str) -> Option<(&'static str, &'static str)> {
    // Two random GUIDs differ in about thirty places.
    const MAX_SLIPS: usize = 12;
    let guid = guid.to_lowercase();
    let is_like = |known: &str| guid.starts_with(&known[..8]) || strsim::osa_distance(known, &guid) <= MAX_SLIPS;
    LATER_ROLES.iter().chain(ROLES).copied().find(|(_, known)| is_like(known))
}

/// Whether the role has had two names, so that only its GUID is sure to work.
pub fn is_renamed_role(role: &str) -> bool {
    role_guid(role).is_some_and(|guid| name_among(ROLES, guid).is_some() && name_among(LATER_ROLES, guid).is_some())
}

/// The name by which release 0.1 knew the role.
pub fn released_role_name(role: &str) -> Option<&'static str> {
    name_among(ROLES, guid_among(ROLES, role)?)
}

/// What stands for the role where an assignment's GUID is made. It never changes, even if Azure renames the role.
pub fn role_in_guid(role: &str) -> &str {
    let by_later_name = LATER_ROLES.iter().find(|(name, _)| name.eq_ignore_ascii_case(role));
    let role = by_later_name.map_or(role, |(_, guid)| guid);
    released_role_name(role).unwrap_or(role)
}

pub fn is_guid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

/// The type of a top-level resource, such as `Microsoft.App/jobs`, from its full id.
pub fn type_in_id(id: &str) -> Option<String> {
    match id.split('/').collect::<Vec<_>>()[..] {
        ["", subscriptions, _, groups, _, _, provider, kind, name]
            if subscriptions.eq_ignore_ascii_case("subscriptions")
                && groups.eq_ignore_ascii_case("resourceGroups")
                && !name.is_empty() =>
        {
            Some(format!("{provider}/{kind}"))
        }
        _ => None,
    }
}
