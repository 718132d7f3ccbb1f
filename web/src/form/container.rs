//! A container's size, from those that its hardware offers.

use stowplan_core::azure::sizes::{Hardware, Size, amount, hardware, size_of, total};
use stowplan_core::editing::Change;
use stowplan_core::schema::{At, BaseContainer, Resources};
use yew::prelude::*;

use super::{Control, Form};
use crate::widgets::{Choice, div, prose};

pub fn size(form: &Form, resources: &At<Resources>) -> Html {
    let (cpu, memory) = (resources.cpu(), resources.memory());
    let (mut cores, mut gibibytes) = (Control::new(form, &cpu), Control::new(form, &memory));
    let room = Capacity::of(resources);
    if let Some(room) = room.as_ref().filter(|_| cores.choices.is_empty() && gibibytes.choices.is_empty()) {
        let sizes = room.sizes();
        cores.choices = sizes.iter().map(|size| Choice::plain(&size.cpu_text())).collect();
        gibibytes.choices = sizes.iter().map(|size| Choice::plain(&size.memory_text())).collect();
        (cores.help, gibibytes.help) = ("Cores for each replica.", "Any amount that fits the node.");
        if matches!(room.hardware, Hardware::Consumption { .. }) {
            gibibytes.help = "On Consumption, the CPU decides the memory.";
            let pairs: Vec<_> = sizes.iter().map(|size| Change::Resize(resources.path.clone(), *size)).collect();
            (cores.changes, gibibytes.changes) = (pairs.clone(), pairs);
        }
    }
    let summary = room.and_then(|room| room.in_words()).map(|words| prose("help whole", &words)).unwrap_or_default();
    div("contents", [cores.view(), gibibytes.view(), form.findings(&resources.path), summary])
}

/// What a workload's hardware leaves for one container.
struct Capacity {
    hardware: Hardware,
    others: Size,
    total: Option<Size>,
}

impl Capacity {
    fn of(resources: &At<Resources>) -> Option<Self> {
        let workload = resources.workload()?;
        let containers: Vec<At<BaseContainer>> = workload.template().containers().children();
        let is_main = containers.iter().any(|container| resources.path.starts_with(&container.path));
        let others = containers.iter().filter(|container| is_main && !resources.path.starts_with(&container.path));
        Some(Self {
            hardware: hardware(&workload)?,
            others: others.filter_map(size_of).fold(Size::default(), |sum, size| sum + size),
            total: total(&workload).filter(|_| is_main && containers.len() > 1),
        })
    }

    fn limit(&self) -> Size {
        let (Hardware::Consumption { limit, .. } | Hardware::Node { limit, .. }) = self.hardware;
        limit
    }

    fn sizes(&self) -> Vec<Size> {
        let limit = self.limit();
        // Large nodes are offered in halves, quarters and so on, to keep the list short.
        let steps = (1..=limit.cpu / 25).filter(|step| *step <= 16 || step % 8 == 0);
        let totals = steps.map(|step| Size { cpu: step * 25, memory: limit.memory * step * 25 / limit.cpu / 25 * 25 });
        totals.map(|total| total - self.others).filter(|size| size.cpu > 0 && size.memory > 0).collect()
    }

    fn in_words(&self) -> Option<String> {
        let limit = self.limit();
        Some(format!(
            "All containers together take {}, of at most {} CPU with {}.",
            self.total?,
            amount(limit.cpu),
            limit.memory_text()
        ))
    }
}
