//! A monthly estimate of one stage, from list prices. What it cannot price, it names.
//!
//! It reads the definition and not a plan, so that the page and a policy can ask on every keystroke.

mod bill;
mod compute;
mod networking;
pub mod prices;

pub use bill::Bill;
pub use compute::ReplicaPrice;
use serde::{Serialize, Serializer};

use crate::document::Path;
use crate::resources::Owner;
use crate::schema::{At, Flag, Place, Project};

/// US dollars a month.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Monthly {
    /// Every app is at its minimum, and has nothing to do.
    #[serde(serialize_with = "in_cents")]
    pub idle: f64,
    /// Every app is at its minimum, or at one replica, and is busy all month.
    #[serde(serialize_with = "in_cents")]
    pub active: f64,
    /// Everything is at its maximum all month.
    #[serde(serialize_with = "in_cents")]
    pub ceiling: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CostItem {
    /// The part of the definition that is paid for. It is empty for the free grant.
    pub path: Path,
    pub description: String,
    pub monthly: Monthly,
    /// The fields that decide the amount.
    #[serde(skip)]
    pub settings: Vec<Path>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Cost {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<String>,
    pub monthly: Monthly,
    pub items: Vec<CostItem>,
    /// What is not in the sum, in whole sentences.
    pub not_priced: Vec<String>,
    /// The day on which the prices were gathered.
    pub prices_of: &'static str,
    /// The region whose list prices they are.
    pub region: &'static str,
    pub assumptions: Vec<String>,
    /// In a sum of stages, the estimate of each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<Cost>,
    /// The parts that have a fixed price which is not in the sum.
    #[serde(skip)]
    pub without_price: Vec<Unpriced>,
    /// False if part of the definition cannot be understood.
    #[serde(skip)]
    pub is_complete: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unpriced {
    pub path: Path,
    /// It names the size, so that a change of size shows.
    pub(crate) reason: String,
}

/// What one stage costs before and after a change.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CostChange {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<String>,
    pub before: Monthly,
    pub after: Monthly,
    /// The parts on either side that have no price, and so are in neither sum.
    pub not_priced: Vec<Path>,
    /// False if one of those has changed, so that the sums do not tell the change.
    pub is_known: bool,
}

fn in_cents<S: Serializer>(amount: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(cents(*amount) as f64 / 100.0)
}

fn cents(amount: f64) -> i64 {
    (amount * 100.0).round() as i64
}

/// Such as `$1,234.50`.
pub fn dollars(amount: f64) -> String {
    let (sign, cents) = (if cents(amount) < 0 { "-" } else { "" }, cents(amount).unsigned_abs());
    let mut whole = (cents / 100).to_string();
    for position in (1..whole.len()).rev().skip(2).step_by(3) {
        whole.insert(position, ',');
    }
    format!("{sign}${whole}.{:02}", cents % 100)
}

impl Monthly {
    pub(crate) fn new([idle, active, ceiling]: [f64; 3]) -> Self {
        Self { idle, active, ceiling }
    }

    pub(crate) fn always(amount: f64) -> Self {
        Self::new([amount; 3])
    }

    #[doc(hidden)]
    pub fn amounts(self) -> [f64; 3] {
        [self.idle, self.active, self.ceiling]
    }

    #[doc(hidden)]
    pub fn sum(all: impl IntoIterator<Item = Self>) -> Self {
        let add =
            |sum: Self, it: Self| Self::new([sum.idle + it.idle, sum.active + it.active, sum.ceiling + it.ceiling]);
        all.into_iter().fold(Self::default(), add)
    }

    /// Such as "$4.29 idle, $14.31 active and $191.70 at the ceiling".
    pub fn in_words(self) -> String {
        match self.amounts().map(dollars) {
            [idle, active, ceiling] if idle == active && active == ceiling => idle,
            [idle, active, ceiling] => format!("{idle} idle, {active} active and {ceiling} at the ceiling"),
        }
    }
}

impl Cost {
    pub(crate) fn sum(stages: Vec<Self>) -> Self {
        let (prices_of, region) = prices::date_and_region();
        let mut sum = Self { prices_of, region, ..Self::default() };
        sum.is_complete = stages.iter().all(|stage| stage.is_complete);
        sum.monthly = Monthly::sum(stages.iter().map(|stage| stage.monthly));
        for stage in &stages {
            let name = stage.stage.as_deref().unwrap_or_default();
            let named =
                |item: &CostItem| CostItem { description: format!("{} (in {name})", item.description), ..item.clone() };
            sum.items.extend(stage.items.iter().map(named));
            add_missing(&mut sum.not_priced, &stage.not_priced);
            add_missing(&mut sum.assumptions, &stage.assumptions);
            add_missing(&mut sum.without_price, &stage.without_price);
        }
        Self { stages, ..sum }
    }

    #[doc(hidden)]
    pub fn add_not_priced(&mut self, sentence: &str) {
        self.not_priced.push(sentence.to_owned());
        self.stages.iter_mut().for_each(|stage| stage.add_not_priced(sentence));
    }
}

fn add_missing<T: Clone + PartialEq>(all: &mut Vec<T>, more: &[T]) {
    for item in more {
        if !all.contains(item) {
            all.push(item.clone());
        }
    }
}

impl CostChange {
    /// None if the two cost the same.
    pub(crate) fn between(stage: Option<&str>, before: &Cost, after: &Cost) -> Option<Self> {
        let is_alike = before.monthly.amounts().map(cents) == after.monthly.amounts().map(cents);
        let is_known = before.without_price == after.without_price;
        if is_alike && is_known {
            return None;
        }
        let parts: Vec<_> = before.without_price.iter().chain(&after.without_price).map(|it| it.path.clone()).collect();
        let mut not_priced = Vec::new();
        add_missing(&mut not_priced, &parts);
        let (stage, before, after) = (stage.map(String::from), before.monthly, after.monthly);
        Some(Self { stage, before, after, not_priced, is_known })
    }

    /// One or two sentences.
    pub fn in_words(&self) -> String {
        let step = |(word, (before, after)): (&str, (f64, f64))| {
            let sign = if cents(after) < cents(before) { "" } else { "+" };
            let change = dollars((cents(after) - cents(before)) as f64 / 100.0);
            format!("{word} {} ({sign}{change})", dollars(after))
        };
        let amounts = self.before.amounts().into_iter().zip(self.after.amounts());
        let steps: Vec<_> = ["idle", "active", "ceiling"].into_iter().zip(amounts).map(step).collect();
        let stage = self.stage.as_ref().map_or(String::new(), |stage| format!(" in {stage}"));
        let parts: Vec<_> = self.not_priced.iter().map(|part| format!("`{part}`")).collect();
        let parts = crate::words::series(&parts, "and");
        if !self.is_known {
            format!("The change in cost{stage} is not known, for lack of a price for {parts}.")
        } else if self.not_priced.is_empty() {
            format!("A month{stage}: {}.", steps.join(", "))
        } else {
            format!("A month{stage}: {}. That is without {parts}, for lack of a price.", steps.join(", "))
        }
    }
}

/// The estimate of the stage in which `project` is read.
pub fn estimate(project: &At<Project>) -> Cost {
    let mut bill = Bill::default();
    let usage = compute::add_workloads(project, &mut bill);
    compute::add_profiles(project, &mut bill);
    networking::add(project, &mut bill);
    let mut found = Vec::new();
    for owner in project.owners().into_iter().filter(|owner| !owner.kind().is_workload()) {
        let place = project.place_of(owner);
        if place.is_existing() {
            if is_billed_elsewhere(owner) {
                found.push(format!("`{owner}`"));
            }
        } else if !is_off(&place) {
            (project.kind_of(owner).declaration().price)(&place, &mut bill);
        }
    }
    if !found.is_empty() {
        bill.not_priced.push(format!("What exists already is left out: {}.", crate::words::series(&found, "and")));
    }
    bill.items.extend(usage.free_grant());
    let (prices_of, region) = prices::date_and_region();
    Cost {
        stage: project.scope.stage().map(String::from),
        monthly: Monthly::sum(bill.items.iter().map(|item| item.monthly)),
        items: bill.items,
        not_priced: bill.not_priced,
        prices_of,
        region,
        assumptions: assumptions(project),
        stages: Vec::new(),
        without_price: bill.without_price,
        is_complete: true,
    }
}

fn is_billed_elsewhere(owner: Owner) -> bool {
    use crate::resources::ResourceKind::{Group, Identity};
    !matches!(owner.kind(), Group | Identity)
}

/// A switch that has no value counts as on.
fn is_off(part: &Place) -> bool {
    part.field_at("enabled").is_some_and(|switch| switch.cast::<Flag>().is_off())
}

fn assumptions(project: &At<Project>) -> Vec<String> {
    let (date, region) = prices::date_and_region();
    let mut all = vec![format!(
        "These are list prices in US dollars for {region}, gathered on {date}, without tax or discounts. A month has \
         730 hours."
    )];
    if let Some(own) = project.location().get().filter(|own| own != region) {
        let difference = if own == "westeurope" { "a core costs about 40% more" } else { "prices may be higher" };
        all.push(format!("The project is in {own}, where {difference}."));
    }
    if !prices::are_from_api() {
        all.push("The prices come from public sources, of which some are older or for another region.".to_owned());
    }
    let rest = [
        "Idle has every app at its minimum with nothing to do. Active has every app at its minimum, or at one replica, \
         and busy all month. The ceiling has everything at its maximum.",
        "The free grant is given once for each subscription, and is counted here as if each stage had its own.",
    ];
    all.extend(rest.map(String::from));
    all
}
