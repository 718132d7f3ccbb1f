//! The environment's entry for a share of a storage service that a volume mounts.

use heck::ToKebabCase;

use super::Expansion;
use crate::checksum::tag;
use crate::document::Node;
use crate::reference::{Part, SHORT_STAGE, UNIQUE};
use crate::resources::Attribute;
use crate::schema::{At, Project, Workload};
use crate::services::{Usage, storage};

/// Of a name's 32 characters, the stage, the suffix and their hyphens may take 14.
const MAX_KEY_LENGTH: usize = 18;

pub(super) fn add(expansion: &mut Expansion, workload: &At<Workload>) {
    let project = workload.project();
    let entries = project.environment().storages();
    for volume in workload.template().volumes().items() {
        let Some(named) = volume.named_service() else { continue };
        let Some(share) = volume.share_of(&named) else { continue };
        let wanted = format!("{} {share}", named.key).to_kebab_case();
        // Otherwise `a` with the share `b-c` could not be told from `a-b` with the share `c`.
        let is_one_word = named.key.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        let key = if !is_one_word || wanted.len() > MAX_KEY_LENGTH || entries.contains(&wanted) {
            wanted.chars().take(MAX_KEY_LENGTH - 4).collect::<String>() + &tag(&format!("{} {share}", named.key))
        } else {
            wanted
        };
        let account = Usage::of(named.service, None);
        let settings = [
            ("accountName", account.get(Attribute::NAME)),
            ("shareName", share.to_owned()),
            ("accountKey", account.get(storage::KEY)),
        ];
        let entry = Node::map([("azureFile", Node::map(settings.map(|(key, text)| (key, Node::text(text)))))]);
        let cause = volume.service();
        expansion.fill(&entries.path.key(key.as_str()), entry, &cause);
        expansion.fill(&volume.storage_type().path, Node::text("AzureFile"), &cause);
        expansion.fill(&volume.storage_name().path, Node::text(mount_name(&project, &key)), &cause);
    }
}

/// The name in Azure of an entry that is added. An existing environment may serve other stages and projects too.
pub(crate) fn mount_name(project: &At<Project>, key: &str) -> String {
    if !project.environment().base().is_existing() {
        key.to_owned()
    } else if project.stages().keys().is_empty() {
        format!("{key}-{}", Part::Input(UNIQUE))
    } else {
        format!("{key}-{}-{}", Part::Input(SHORT_STAGE), Part::Input(UNIQUE))
    }
}
