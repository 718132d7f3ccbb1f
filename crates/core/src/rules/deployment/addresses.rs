//! What would make Terraform lose track of a resource that it has deployed.

use crate::document::{Edit, Node};
use crate::inputs::{free_key, input_key};
use crate::names::{follow_app_name, rename_key};
use crate::reference::{fold_key, is_key};
use crate::renames::{MAX_EARLIER_KEYS, earlier_keys, note_rename};
use crate::resources::{Owner, ResourceKind};
use crate::rules::*;
use crate::schema::Any;

const ADDRESSES: &str = "docs/changes.md";

pub const RULES: &[Rule] = &[
    Rule {
        name: "moved-from-invalid",
        level: Level::TypeError,
        why: "`movedFrom` names keys that this resource had before. Terraform cannot move from a key that is in use, \
              or from one key to two.",
        source: ADDRESSES,
        check: Check::Project(|project, report| {
            let mut claimed = Vec::new();
            for (owner, field) in project.moves() {
                let keys = earlier_keys(&field);
                if let Some(problem) = problem_with_move(project, owner, &keys, &claimed) {
                    report.add(&field, problem).fix("Remove it", [field.remove()]);
                }
                claimed.extend(keys.into_iter().map(|key| Owner::Keyed(owner.kind(), key)));
            }
        }),
    },
    Rule {
        name: "rename-replaces",
        level: Level::Note,
        why: "`movedFrom` changes a Terraform address and nothing else. A default name follows the key, and Azure \
              cannot rename a resource. For a service, which would lose its data, it is a warning.",
        source: ADDRESSES,
        check: Check::Project(|project, report| {
            for (owner, field) in project.moves() {
                let (name, keys) = (project.place_of(owner).name(), earlier_keys(&field));
                let Some(key) = keys.last().filter(|_| problem_with_move(project, owner, &keys, &[]).is_none()) else {
                    continue;
                };
                let before = project.default_name_as(project.kind_of(owner), Some(key));
                let (Some(before), Some(after)) = (before, project.default_name(owner)) else { continue };
                if before != after && name.is_absent() && !project.place_of(owner).is_existing() {
                    let message = format!(
                        "Renaming the key changes the name in Azure from `{before}` to `{after}`, so this becomes a \
                         new {}. To keep the one that runs, keep its name.",
                        project.kind_of(owner).noun()
                    );
                    let mut keep = vec![name.replace(Node::text(&before))];
                    if let Some(app) = field.workload().and_then(|workload| workload.as_app()) {
                        keep.extend(follow_app_name(&app, &before));
                    }
                    let finding = report.add(&field, message);
                    if owner.kind() == ResourceKind::Service {
                        finding.severity = Severity::Warning;
                    }
                    finding
                        .fix(format!("Keep the name {before}"), keep)
                        .fix("Accept the new name", [name.replace(Node::text(&after))]);
                }
            }
        }),
    },
    Rule {
        name: "keys-alike",
        level: Level::Warning,
        why: "Keys that differ only in case or in word breaks become the same identifier. Stowplan tells them apart, \
              but when one of them comes or goes, the other's address or variable changes.",
        source: ADDRESSES,
        check: Check::Project(|project, report| {
            if report.target == Some(Target::Azapi) {
                check_keys_of_neighbours(project, report);
            }
            let sections: [&Place; 5] =
                [&project.inputs(), &project.identities(), &project.services(), &project.apps(), &project.jobs()];
            for section in sections {
                let entries = section.children::<Any>();
                let identifier = |entry: &At<Any>| is_key(entry.key()).then(|| input_key(entry.key()));
                for (entry, first) in repeats(&entries, identifier) {
                    let is_taken = |key: &str| entries.iter().any(|it| fold_key(it.key()) == fold_key(key));
                    let key = free_key(&input_key(entry.key()), is_taken);
                    let message = format!(
                        "`{}` and `{}` become the same identifier, so removing one would change the other's address. \
                         Rename the newer one.",
                        first.key(),
                        entry.key()
                    );
                    report.add(entry, message).fix(format!("Rename to {key}"), rename_in_place(entry, &key));
                }
            }
        }),
    },
];

/// On azapi an app shares its Terraform type with every other resource.
fn check_keys_of_neighbours(project: &At<Project>, report: &mut Report) {
    for owner in project.owners().into_iter().filter(|owner| owner.key().is_none()) {
        let symbol = input_key(owner.kind().declaration().symbol);
        let is_created = !project.place_of(owner).is_existing() && owner.kind() != ResourceKind::Group;
        for app in project.apps().values().iter().filter(|app| is_created && input_key(app.key()) == symbol) {
            let (noun, key) = (owner.kind().noun(), format!("{symbol}App"));
            let message = format!("On azapi, this app takes the address that the project's {noun} has without it.");
            report
                .add(app, message)
                .fix(format!("Rename to {key}"), rename_key(project.scope.document, &app.path, &key));
        }
    }
}

fn problem_with_move(project: &At<Project>, owner: Owner, keys: &[&str], claimed: &[Owner]) -> Option<String> {
    let noun = owner.kind().noun();
    if keys.len() > MAX_EARLIER_KEYS {
        return Some(format!("This names more than {MAX_EARLIER_KEYS} keys. Drop those that no stage has any more."));
    }
    keys.iter().find_map(|key| {
        let earlier = Owner::Keyed(owner.kind(), key);
        if !is_key(key) {
            Some(format!("`movedFrom` takes the key that this {noun} had, such as `backend`, and `{key}` is no key."))
        } else if earlier == owner {
            Some(format!("`{key}` is the key that this {noun} has now."))
        } else if project.holds(earlier) {
            Some(format!("The project still has `{earlier}`, so nothing can be moved from that key."))
        } else if claimed.contains(&earlier) {
            Some(format!("Another {noun} is moved from `{key}` already."))
        } else {
            None
        }
    })
}

/// Gives an entry another key, and keeps what is deployed for it.
fn rename_in_place(entry: &Place, key: &str) -> Vec<Edit> {
    let project = entry.project();
    let mut edits = Vec::from_iter(note_rename(entry, key, true));
    if let Some(owner) = Owner::at(&entry.path)
        && let Some(name) = project.default_name(owner)
        && project.place_of(owner).name().is_absent()
        && !project.place_of(owner).is_existing()
    {
        edits.push(project.place_of(owner).name().replace(Node::text(name)));
    }
    let mut pinned = project.scope.document.clone();
    pinned.apply(&edits);
    edits.extend(rename_key(&pinned, &entry.path, key));
    edits
}
