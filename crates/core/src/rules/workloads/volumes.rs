//! Volumes, mounts and the environment's file shares.

use crate::document::Node;
use crate::rules::*;
use crate::schema::Volume;
use crate::words::{closest, did_you_mean};

const MOUNTS: &str = docs!("storage-mounts");

pub const RULES: &[Rule] = &[
    Rule {
        name: "mount-volume-undefined",
        level: Level::Error,
        why: "A mount names a volume of the same template, not a file share of the environment.",
        source: MOUNTS,
        check: Check::Container(|_, container, report| {
            for name in container.volume_mounts().items().iter().map(|mount| mount.volume_name()) {
                if let Some((finding, text)) = check_declared(&name, "volume", report)
                    && let Some(choices) = name.choices()
                {
                    finding.fix(format!("Add the scratch volume {text}"), [choices.declare(&text)]);
                }
            }
        }),
    },
    Rule {
        name: "mount-path-shape",
        level: Level::Error,
        why: "A mount path cannot hold a colon, or be `/`. It should also be absolute, and used once in its container.",
        source: API,
        check: Check::Container(|_, container, report| {
            let paths: Vec<_> = container.volume_mounts().items().iter().map(|mount| mount.mount_path()).collect();
            for (path, text) in paths.iter().filter_map(|path| Some((path, path.get()?))) {
                if text.contains(':') {
                    report.add(path, format!("The mount path `{text}` has a colon, which Azure refuses."));
                } else if text == "/" {
                    report
                        .add(path, "The mount path is the root of the file system, which Azure refuses. Use a folder.");
                } else if !text.starts_with('/') {
                    let absolute = format!("/{}", text.trim_start_matches("./"));
                    report
                        .add(path, format!("The mount path `{text}` is not absolute."))
                        .only_warn()
                        .fix(format!("Use {absolute}"), [path.set(&absolute)]);
                }
            }
            for (path, _) in repeats(&paths, At::<Text>::get) {
                report
                    .add(path, "Two volumes are mounted at this path, and one hides the other. Move one.")
                    .only_warn();
            }
        }),
    },
    Rule {
        name: "sub-path-absolute",
        level: Level::Warning,
        why: "A sub-path is relative to the volume. With a leading slash, the container may not start.",
        source: MOUNTS,
        check: Check::Container(|_, container, report| {
            let sub_paths = container.volume_mounts().items().into_iter().map(|mount| mount.sub_path());
            check_relative(sub_paths, report);
        }),
    },
    Rule {
        name: "secret-file-path-absolute",
        level: Level::Warning,
        why: "The file of a secret is named relative to its volume.",
        source: docs!("manage-secrets"),
        check: Check::Workload(|workload, report| {
            check_relative(
                volumes(workload).iter().flat_map(|volume| volume.secrets().items()).map(|file| file.path()),
                report,
            );
        }),
    },
    Rule {
        name: "volume-storage-name",
        level: Level::Error,
        why: "A file volume names a file share of the environment, and one of its own protocol.",
        source: MOUNTS,
        check: Check::Workload(|workload, report| {
            for volume in volumes(workload)
                .iter()
                .filter(|it| it.storage_type().get().is_some_and(|kind| kind.ends_with("AzureFile")))
            {
                let name = volume.storage_name();
                if name.is_blank() {
                    report.add(&name, "This file volume needs a `storageName`: one of the environment's file shares.");
                }
                if check_declared(&name, "file share", report).is_none() {
                    check_not_share_name(&name, report);
                }
                let Some(storage) = name.get().map(|name| workload.project().environment().storages().get(&name))
                else {
                    continue;
                };
                let kinds =
                    [("AzureFile", storage.azure_file().is_set()), ("NfsAzureFile", storage.nfs_azure_file().is_set())];
                if let Some((kind, _)) = kinds.iter().find(|(kind, is_it)| *is_it && !volume.storage_type().is(kind)) {
                    let message = format!("The file share `{}` needs the storage type `{kind}`.", storage.key());
                    report
                        .add(&volume.storage_type(), message)
                        .safe_fix(format!("Use {kind}"), [volume.storage_type().set(kind)]);
                }
            }
        }),
    },
    Rule {
        name: "volume-type-forgotten",
        level: Level::Warning,
        why: "A volume without a storage type is empty scratch space, whatever else it says. Its file share or its \
              secrets are ignored.",
        source: MOUNTS,
        check: Check::Workload(|workload, report| {
            for volume in volumes(workload) {
                let Some(kind) = volume.storage_type().get() else { continue };
                let is_nfs = volume
                    .storage_name()
                    .get()
                    .is_some_and(|it| workload.project().environment().storages().get(&it).nfs_azure_file().is_set());
                let (ignored, meant) = match (volume.storage_name().is_given(), !volume.secrets().items().is_empty()) {
                    (true, _) if !kind.ends_with("AzureFile") => {
                        ("storageName", if is_nfs { "NfsAzureFile" } else { "AzureFile" })
                    }
                    (_, true) if kind != "Secret" => ("secrets", "Secret"),
                    _ => continue,
                };
                let message = format!("This volume's `storageType` is {kind}, so its `{ignored}` is ignored.");
                let cause: &Place = if meant == "Secret" { &volume.secrets() } else { &volume.storage_name() };
                report
                    .add(&volume.storage_type(), message)
                    .shown_at(cause)
                    .fix(format!("Make it {meant}"), [volume.storage_type().set(meant)]);
            }
        }),
    },
    Rule {
        name: "secret-volume-mounts-all",
        level: Level::Note,
        why: "A secret volume without a list of secrets exposes all of them as files.",
        source: docs!("manage-secrets"),
        check: Check::Workload(|workload, report| {
            let count = workload.configuration().secrets().items().len();
            for volume in volumes(workload)
                .iter()
                .filter(|it| it.storage_type().is("Secret") && it.secrets().is_empty() && count > 1)
            {
                report.add(
                    volume,
                    format!("This volume exposes all {count} secrets as files. List the ones that it needs."),
                );
            }
        }),
    },
    Rule {
        name: "mount-options-ignored",
        level: Level::Warning,
        why: "Only SMB shares take mount options. Azure accepts them on an NFS volume, and passes none on.",
        source: report!("1667"),
        check: Check::Workload(|workload, report| {
            // A file share on a volume of another type has a finding of its own.
            let is_other = |it: &&At<Volume>| {
                it.storage_type().is("NfsAzureFile")
                    || it.storage_type().is_not("AzureFile") && it.storage_name().is_blank()
            };
            for options in volumes(workload).iter().filter(is_other).map(|volume| volume.mount_options()) {
                if options.is_surely_given() {
                    let message = "Azure ignores `mountOptions` on any volume but an `AzureFile` one.";
                    report.add(&options, message).fix("Remove them", [options.remove()]);
                }
            }
        }),
    },
    Rule {
        name: "database-on-smb",
        level: Level::Warning,
        why: "An SMB share is owned by root, refuses `chmod`, and makes byte-range locks mandatory. Databases fail on \
              it unless mount options say otherwise.",
        source: report!("520"),
        check: Check::Container(|workload, container, report| {
            for mount in container.volume_mounts().items() {
                let Some(path) = mount.mount_path().get() else { continue };
                let Some((option, trouble)) = option_needed_at(&path, workload, container) else { continue };
                let is_mounted = |it: &At<Volume>| {
                    it.storage_type().is("AzureFile")
                        && mount.volume_name().get().is_some_and(|name| it.name().is(&name))
                };
                let Some(options) = volumes(workload).into_iter().find(is_mounted).map(|it| it.mount_options()) else {
                    continue;
                };
                if options.is_blank() || options.get().is_some_and(|it| !it.contains(option)) {
                    let message = format!(
                        "`{path}` is on an SMB share, where {trouble}. Give the volume `mountOptions` with \
                         `{option}`, or use an NFS share."
                    );
                    report.add(&mount.mount_path(), message);
                }
            }
        }),
    },
    Rule {
        name: "nfs-needs-vnet",
        level: Level::Error,
        why: "An NFS share is reached through a subnet of your own, with ports 445 and 2049 open.",
        source: MOUNTS,
        check: Check::Project(|project, report| {
            let shares = project.environment().storages().values().into_iter().map(|storage| storage.nfs_azure_file());
            for share in shares.filter(|share| share.is_set() && project.environment().has_subnet() == Some(false)) {
                report
                    .add(&share, "An NFS share needs an environment with a subnet of your own.")
                    .fix("Add a network", [project.network().replace(Node::empty_map())]);
            }
        }),
    },
    Rule {
        name: "nfs-share-format",
        level: Level::Warning,
        why: "An NFS share is named `/<account>/<share>`, on the account's file host.",
        source: MOUNTS,
        check: Check::Project(|project, report| {
            for share in project.environment().storages().values().iter().map(|storage| storage.nfs_azure_file()) {
                let (Some(server), Some(name)) = (share.server().get(), share.share_name().get()) else { continue };
                let proper = format!(
                    "/{}/{}",
                    server.split('.').next().unwrap_or_default(),
                    name.rsplit('/').next().unwrap_or_default()
                );
                if name != proper && server.contains(".file.") {
                    report
                        .add(&share.share_name(), format!("The NFS share `{name}` should be written `{proper}`."))
                        .fix(format!("Use {proper}"), [share.share_name().set(&proper)]);
                }
            }
        }),
    },
];

fn volumes<'a>(workload: &At<'a, Workload>) -> Vec<At<'a, Volume>> {
    workload.template().volumes().items()
}

/// Reports a name that nothing declares, and returns the finding with that name.
/// An environment that exists may have more shares than are listed, but the name in the account gives the slip away.
fn check_not_share_name(reference: &At<Text>, report: &mut Report) {
    let storages = reference.project().environment().storages();
    let Some(name) = reference.get().filter(|name| !storages.contains(name)) else { return };
    if let Some(meant) = storages.values().iter().find(|storage| storage.azure_file().share_name().is(&name)) {
        let key = meant.key();
        let message = format!(
            "`{name}` is the share's name in its account. A volume needs the storage name that the environment gives \
             it, which is `{key}`."
        );
        report.add(reference, message).only_warn().fix(format!("Use {key}"), [reference.set(key)]);
    }
}

pub fn check_declared<'r>(
    reference: &At<Text>,
    noun: &str,
    report: &'r mut Report,
) -> Option<(&'r mut Finding, String)> {
    let name = reference.get().filter(|name| !name.is_empty())?;
    let choices = reference.choices().filter(|choices| choices.is_complete && !choices.has(&name))?;
    let meant =
        closest(&name, &choices.names).or(choices.names.first().filter(|_| choices.names.len() == 1)).map(|it| &**it);
    let finding = report.add(reference, format!("There is no {noun} `{name}`.{}", did_you_mean(meant)));
    if let Some(meant) = meant {
        finding.fix(format!("Use {meant}"), [reference.set(meant)]);
    }
    Some((finding, name.into_owned()))
}

fn check_relative<'a>(paths: impl Iterator<Item = At<'a, Text>>, report: &mut Report) {
    for path in paths {
        if let Some(text) = path.get().filter(|text| text.starts_with('/')) {
            let relative = text.trim_start_matches('/');
            let message = format!(
                "`{}` is `{text}`, but must be relative to the volume. The container may not start.",
                path.field.key
            );
            report.add(&path, message).safe_fix("Remove the slash", [path.set(relative)]);
        }
    }
}

/// The mount option without which the database in this folder fails on SMB, and how it fails.
fn option_needed_at(
    path: &str,
    workload: &At<Workload>,
    container: &At<BaseContainer>,
) -> Option<(&'static str, &'static str)> {
    const OWNED: [&str; 3] = ["/var/lib/postgresql", "/var/lib/mysql", "/bitnami/postgresql"];
    const SQLITE: [&str; 3] = ["/chroma/chroma", "/var/lib/grafana", "/home/node/.n8n"];
    let folder = format!("{}/", path.trim_end_matches('/'));
    let is_in = |homes: &[&str]| homes.iter().any(|home| folder.starts_with(&format!("{home}/")));
    let names_sqlite_file =
        |value: &str| value.contains(&folder) && (value.contains("sqlite") || value.ends_with(".db"));
    if is_in(&OWNED) {
        Some(("uid=", "the database cannot own its files and will not start"))
    } else if is_in(&SQLITE)
        || workload.env_of(container).iter().any(|var| var.value().raw().is_some_and(names_sqlite_file))
    {
        Some(("nobrl", "SQLite finds its database locked"))
    } else {
        None
    }
}
