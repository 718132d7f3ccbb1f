//! CPU and memory. Amounts are whole hundredths of a core or gibibyte, so that sums are exact.

use crate::schema::{At, BaseContainer, Workload};

pub const CONSUMPTION: &str = "Consumption";

/// Each profile type whose size is documented, with the cores and gibibytes of one node.
const PROFILES: [(&str, i64, i64); 14] = [
    (CONSUMPTION, 4, 8),
    ("D4", 4, 16),
    ("D8", 8, 32),
    ("D16", 16, 64),
    ("D32", 32, 128),
    ("E4", 4, 32),
    ("E8", 8, 64),
    ("E16", 16, 128),
    ("E32", 32, 256),
    ("NC24-A100", 24, 220),
    ("NC48-A100", 48, 440),
    ("NC96-A100", 96, 880),
    ("Consumption-GPU-NC8as-T4", 8, 56),
    ("Consumption-GPU-NC24-A100", 24, 220),
];

pub const PROFILE_TYPES: &[&str] = &{
    let mut names = [""; PROFILES.len()];
    let mut index = 0;
    while index < names.len() {
        names[index] = PROFILES[index].0;
        index += 1;
    }
    names
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub cpu: i64,
    pub memory: i64,
}

impl Size {
    /// The nth of the sizes that Consumption offers, counting from 1.
    pub fn consumption_step(step: i64) -> Self {
        Self { cpu: step * 25, memory: step * 50 }
    }

    pub fn is_consumption_pair(self) -> bool {
        self.cpu > 0 && self.cpu % 25 == 0 && self.memory == self.cpu * 2
    }

    pub fn fits(self, limit: Self) -> bool {
        self.cpu <= limit.cpu && self.memory <= limit.memory
    }

    pub fn cpu_text(self) -> String {
        amount(self.cpu)
    }

    pub fn memory_text(self) -> String {
        amount(self.memory) + "Gi"
    }
}

impl std::ops::Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { cpu: self.cpu + other.cpu, memory: self.memory + other.memory }
    }
}

impl std::ops::Sub for Size {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { cpu: self.cpu - other.cpu, memory: self.memory - other.memory }
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} CPU with {}", self.cpu_text(), self.memory_text())
    }
}

pub fn amount(hundredths: i64) -> String {
    (hundredths as f64 / 100.0).to_string()
}

/// A positive amount with at most two decimals.
pub fn hundredths(number: f64) -> Option<i64> {
    let scaled = number * 100.0;
    ((0.5..1e9).contains(&scaled) && (scaled - scaled.round()).abs() < 1e-6).then_some(scaled.round() as i64)
}

pub fn parse_memory(text: &str) -> Option<i64> {
    let number =
        text.strip_suffix("Gi").filter(|number| number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'));
    hundredths(number?.parse().ok()?)
}

pub fn size_of(container: &At<BaseContainer>) -> Option<Size> {
    let resources = container.resources();
    Some(Size { cpu: hundredths(resources.cpu().get()?)?, memory: parse_memory(&resources.memory().get()?)? })
}

/// The sum over the main containers, if all of it is known.
pub fn total(workload: &At<Workload>) -> Option<Size> {
    let containers = workload.template().containers();
    let sum = containers.items().iter().try_fold(Size::default(), |sum, it| Some(sum + size_of(&it.base())?));
    sum.filter(|sum| containers.is_complete() && sum.cpu > 0)
}

/// What a workload runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hardware {
    /// The total must be one of the Consumption pairs.
    Consumption { limit: Size, is_whole_environment: bool },
    /// Any size that fits a node will do.
    Node { kind: &'static str, limit: Size },
}

pub fn hardware(workload: &At<Workload>) -> Option<Hardware> {
    let environment = workload.project().environment();
    let name = workload.workload_profile_name();
    if environment.consumption_only().is_on() {
        let hardware = Hardware::Consumption { limit: Size::consumption_step(8), is_whole_environment: true };
        // Naming another profile here is the mistake, and the size may suit that profile.
        return (name.is_blank() || name.is(CONSUMPTION)).then_some(hardware);
    }
    let kind = if name.is_blank() || name.is(CONSUMPTION) {
        CONSUMPTION.into()
    } else {
        let name = name.get()?;
        environment.workload_profiles().items().iter().find(|profile| profile.name().is(&name))?.kind().get()?
    };
    let (kind, cores, gibibytes) = *PROFILES.iter().find(|(known, ..)| *known == kind)?;
    let limit = Size { cpu: cores * 100, memory: gibibytes * 100 };
    Some(match kind {
        CONSUMPTION => Hardware::Consumption { limit, is_whole_environment: false },
        _ => Hardware::Node { kind, limit },
    })
}

/// The cores and memory of one node.
pub fn node_of(profile_type: &str) -> Option<Size> {
    let (_, cores, gibibytes) = PROFILES.iter().find(|(known, ..)| *known == profile_type)?;
    Some(Size { cpu: cores * 100, memory: gibibytes * 100 })
}

pub fn is_serverless(profile_type: &str) -> bool {
    profile_type.starts_with(CONSUMPTION)
}

pub fn has_gpu(profile_type: &str) -> bool {
    profile_type.contains("GPU") || profile_type.starts_with("NC")
}
