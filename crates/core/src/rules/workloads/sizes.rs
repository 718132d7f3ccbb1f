//! CPU and memory.

use crate::azure::sizes::{Hardware, Size, amount, hardware, has_gpu, hundredths, parse_memory, size_of, total};
use crate::document::{Edit, Node};
use crate::inputs::{Scope, free_key, input_key};
use crate::reference::{Part, has_reference};
use crate::rules::*;
use crate::schema::Any;

pub const RULES: &[Rule] = &[
    Rule {
        name: "cpu-precision",
        level: Level::Error,
        why: "CPU must be above 0, with at most two decimals.",
        source: docs!("containers"),
        check: Check::Container(|_, container, report| {
            let cpu = container.resources().cpu();
            if let Some(cores) = cpu.get().filter(|cores| hundredths(*cores).is_none()) {
                report.add(&cpu, format!("`cpu` is {cores}, but must be above 0, with at most two decimals."));
            }
        }),
    },
    Rule {
        name: "cpu-minimum",
        level: Level::AzurermOnly,
        why: "azurerm refuses a container with less than 0.1 CPU.",
        source: AZURERM,
        check: Check::Container(|_, container, report| {
            let cpu = container.resources().cpu();
            if let Some(cores) = cpu.get().and_then(hundredths).filter(|cores| *cores < 10) {
                crate::rules::deployment::targets::offer_azapi(
                    &cpu,
                    report.add(&cpu, format!("`cpu` is {}, and azurerm takes no less than 0.1.", amount(cores))),
                );
            }
        }),
    },
    Rule {
        name: "memory-format",
        level: Level::Error,
        why: "Azure takes memory only in `Gi`, with at most two decimals. Terraform accepts any text, `512Mi` too.",
        source: docs!("containers"),
        check: Check::Container(|_, container, report| {
            let memory = container.resources().memory();
            let Some(text) = memory.get().filter(|text| parse_memory(text).is_none()) else { return };
            let finding = report
                .add(&memory, format!("`memory` is `{text}`, but Azure takes only an amount in Gi, such as `0.5Gi`."))
                .only_warn_if(memory.has_empty_input());
            let (number, unit) =
                text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
            // Nobody means hundreds of gibibytes by a bare number.
            let is_mebibytes = unit.trim().to_lowercase().starts_with('m')
                || unit.is_empty() && number.parse::<u32>().is_ok_and(|it| it >= 128);
            let divisor = if is_mebibytes { 1024.0 } else { 1.0 };
            let is_known_unit =
                ["", "g", "gb", "gi", "gib", "m", "mb", "mi", "mib"].contains(&unit.trim().to_lowercase().as_str());
            if let Some(amount) =
                number.parse().ok().and_then(|number: f64| hundredths(number / divisor)).filter(|_| is_known_unit)
            {
                let spelt = Size { cpu: 0, memory: amount }.memory_text();
                let (title, edits) = (format!("Use {spelt}"), [memory.set(&spelt)]);
                if unit.is_empty() {
                    finding.fix(title, edits)
                } else {
                    finding.safe_fix(title, edits)
                };
            }
        }),
    },
    Rule {
        name: "consumption-total-pair",
        level: Level::Error,
        why: "On Consumption, the containers of a replica must add up to a step of 0.25 CPU with twice as many Gi: at \
              most 4 CPU, or 2 in a Consumption-only environment. Terraform and Bicep accept any size.",
        source: docs!("containers"),
        check: Check::Workload(|workload, report| {
            let (Some(Hardware::Consumption { limit, is_whole_environment }), Some(sum)) =
                (hardware(workload), total(workload))
            else {
                return;
            };
            if sum.is_consumption_pair() && sum.fits(limit) {
                return;
            }
            let first = workload.template().containers().items().remove(0).base();
            let with_init =
                workload.all_containers().iter().try_fold(Size::default(), |sum, it| Some(sum + size_of(it)?));
            let place = if is_whole_environment { "An environment without workload profiles" } else { "Consumption" };
            let message = format!(
                "The containers total {sum} of memory. {place} takes only steps of 0.25 CPU with twice as many Gi, up \
                 to {limit}."
            );
            let finding = report.add(&first.resources(), message);
            let is_cpu_fine = sum.cpu % 25 == 0 && sum.cpu <= limit.cpu;
            if is_cpu_fine {
                finding.shown_at(&first.resources().memory())
            } else {
                finding.shown_at(&first.resources().cpu())
            };
            // A new environment that names no profile may get the Consumption profile all the same.
            finding.only_warn_if(sum.is_consumption_pair() && sum.fits(Size::consumption_step(16)));
            // The documentation counts init containers, and an error of the service does not.
            finding.only_warn_if(with_init.is_none_or(|it| it.is_consumption_pair() && it.fits(limit)));
            if let Some((title, edits)) = pair_in_every_stage(workload, &first) {
                finding.fix(title, edits);
                return;
            }
            let mut steps = vec![(sum.cpu + 24) / 25, (sum.memory + 49) / 50];
            steps.iter_mut().for_each(|step| *step = (*step).min(limit.cpu / 25));
            steps.dedup();
            for pair in steps.into_iter().map(Size::consumption_step) {
                if let Some(own) =
                    size_of(&first).map(|own| own + pair - sum).filter(|own| own.cpu >= 10 && own.memory > 0)
                {
                    finding.fix(format!("Use {pair} in all"), resize(&first, own));
                }
            }
        }),
    },
    Rule {
        name: "profile-total-max",
        level: Level::Error,
        why: "A replica must fit on one node of its workload profile. The runtime keeps a share of each dedicated \
              node, so a replica of the full size may never be placed.",
        source: docs!("workload-profiles-overview"),
        check: Check::Workload(|workload, report| {
            let (Some(Hardware::Node { kind, limit }), Some(sum)) = (hardware(workload), total(workload)) else {
                return;
            };
            let place = workload.template().containers().items().remove(0).base().resources();
            if !sum.fits(limit) {
                report.add(
                    &place,
                    format!(
                        "The containers total {sum}, and a {kind} node has {limit}. Shrink them, or choose a larger \
                         profile."
                    ),
                );
            } else if !has_gpu(kind) && (sum.cpu == limit.cpu || sum.memory == limit.memory) {
                let message = format!(
                    "The containers total {sum}, which fills a {kind} node. The runtime needs some of it, so the \
                     replica may never start."
                );
                report.add(&place, message).only_warn();
            }
        }),
    },
    Rule {
        name: "init-over-total",
        level: Level::Warning,
        why: "Azure has refused an init container with more CPU than all the main containers together. Memory \
              probably has the same limit.",
        source: report!("1189"),
        check: Check::Workload(|workload, report| {
            let Some(sum) = total(workload) else { return };
            for init in workload.template().init_containers().items() {
                if let Some(size) = size_of(&init).filter(|size| !size.fits(sum)) {
                    let fitting = Size { cpu: size.cpu.min(sum.cpu), memory: size.memory.min(sum.memory) };
                    let message = format!(
                        "This init container has {size}, more than the {sum} of the main containers. Azure may refuse \
                         it."
                    );
                    report
                        .add(&init.resources(), message)
                        .shown_at(&init.resources().cpu())
                        .fix(format!("Use {fitting}"), resize(&init, fitting));
                }
            }
        }),
    },
    Rule {
        name: "gpu-first-container-only",
        level: Level::Note,
        why: "On a GPU profile, only the first container of a replica gets the GPU.",
        source: docs!("gpu-serverless-overview"),
        check: Check::Workload(|workload, report| {
            if let Some(second) = workload.template().containers().items().get(1)
                && matches!(hardware(workload), Some(Hardware::Node { kind, .. }) if has_gpu(kind))
            {
                report.add(second, "This container gets no GPU. Only the first does.");
            }
        }),
    },
];

/// Where stages vary only one of CPU and memory, a literal for the other would just move the error to another stage.
fn pair_in_every_stage(workload: &At<Workload>, container: &At<BaseContainer>) -> Option<(&'static str, Vec<Edit>)> {
    let (project, resources) = (workload.project(), container.resources());
    let follows_cpu = resources.cpu().sole_input().is_some();
    let (leader, follower): (At<Any>, At<Any>) = if follows_cpu {
        (resources.cpu().cast(), resources.memory().cast())
    } else {
        (resources.memory().cast(), resources.cpu().cast())
    };
    let leader = project.inputs().get(leader.sole_input()?);
    if follower.raw().is_some_and(has_reference) || project.stages().keys().is_empty() {
        return None;
    }
    let needed = |stage: Option<&str>| {
        let scope = Scope::new(project.scope.document, stage);
        let (workload, container) =
            (scope.project().descend(&workload.path)?, scope.project().descend(&container.path)?);
        let (sum, own) = (total(&workload.cast())?, size_of(&container.cast())?);
        let pair = Size::consumption_step(if follows_cpu { sum.cpu / 25 } else { sum.memory / 50 });
        let is_possible = if follows_cpu { pair.cpu == sum.cpu } else { pair.memory == sum.memory };
        let own = Some(own + pair - sum).filter(|own| is_possible && own.cpu > 0 && own.memory > 0)?;
        Some(if follows_cpu { Node::text(own.memory_text()) } else { Node::plain(&own.cpu_text()) })
    };
    let key =
        free_key(&input_key(&format!("{} {}", workload.key(), follower.key())), |key| project.inputs().contains(key));
    let default = leader.default().is_set().then(|| needed(None)).flatten();
    let mut edits =
        vec![project.inputs().get(&key).replace(Node::map(default.clone().map(|it| ("default", it))).inline())];
    for stage in project.stages().values() {
        let value = needed(Some(stage.key()))?;
        if Some(&value) != default.as_ref() {
            edits.push(stage.inputs().get(&key).replace(value));
        }
    }
    edits.push(follower.replace(Node::text(Part::Input(&key).to_string())));
    Some((
        if follows_cpu {
            "Let memory follow the CPU in every stage"
        } else {
            "Let CPU follow the memory in every stage"
        },
        edits,
    ))
}

fn resize(container: &At<BaseContainer>, size: Size) -> Vec<Edit> {
    let (resources, old) = (container.resources(), size_of(container).unwrap_or_default());
    let cpu = (size.cpu != old.cpu).then(|| resources.cpu().set(size.cpu_text()));
    cpu.into_iter().chain((size.memory != old.memory).then(|| resources.memory().set(size.memory_text()))).collect()
}
