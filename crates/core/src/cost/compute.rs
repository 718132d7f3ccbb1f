//! Apps, jobs and the dedicated nodes under them.

use super::prices::{self, SECONDS};
use super::{Bill, CostItem, Monthly, is_off};
use crate::azure::sizes::{self, Hardware, Size};
use crate::document::Path;
use crate::schema::{App, At, Job, Place, Project, Workload, WorkloadProfile};
use crate::simulate::schedule::Schedule;
use crate::words::{count, duration};

const FREE_CORE_SECONDS: f64 = 180_000.0;
const FREE_MEMORY_SECONDS: f64 = 360_000.0;

/// What one replica costs for a whole month.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReplicaPrice {
    pub idle: f64,
    pub active: f64,
}

impl ReplicaPrice {
    /// None on dedicated nodes, where a replica has no price of its own, and while its size is not known.
    pub fn of(workload: &At<Workload>) -> Option<Self> {
        let size = sizes::total(workload)?;
        let (cores, memory) = (size.cpu as f64 / 100.0, size.memory as f64 / 100.0);
        let active = cores * prices::of("vcpu-active") + memory * prices::of("memory-active");
        match sizes::hardware(workload)? {
            Hardware::Consumption { .. } => {
                Some(Self { idle: cores * prices::of("vcpu-idle") + memory * prices::of("memory-idle"), active })
            }
            // A replica with a GPU is never idle.
            Hardware::Node { kind, .. } if sizes::is_serverless(kind) => {
                let with_gpu = active + prices::find(&format!("gpu-{}", kind.rsplit('-').next()?))?;
                Some(Self { idle: with_gpu, active: with_gpu })
            }
            Hardware::Node { .. } => None,
        }
    }
}

/// How many replicas a workload has on average, in the idle, active and ceiling case.
struct Demand {
    replicas: [f64; 3],
    /// How many it has at once.
    peak: [f64; 3],
    /// How many of the idle case are billed at the idle rate.
    resting: f64,
    words: String,
    settings: Vec<Path>,
}

/// The seconds of Consumption in each case, against which the free grant is set.
#[derive(Default)]
pub struct ConsumptionSeconds {
    idle_cores: f64,
    active_cores: [f64; 3],
    memory: [f64; 3],
}

impl ConsumptionSeconds {
    fn add(&mut self, size: Size, demand: &Demand) {
        for (case, replicas) in demand.replicas.into_iter().enumerate() {
            let seconds = |replicas: f64, hundredths: i64| replicas * hundredths as f64 / 100.0 * SECONDS;
            let resting = if case == 0 { demand.resting } else { 0.0 };
            self.idle_cores += seconds(resting, size.cpu);
            self.active_cores[case] += seconds(replicas - resting, size.cpu);
            self.memory[case] += seconds(replicas, size.memory);
        }
    }

    /// Azure does not say which seconds the grant pays for, so it goes to the cheaper ones first.
    pub fn free_grant(&self) -> Option<CostItem> {
        let worth = |case: usize| {
            let idle = if case == 0 { self.idle_cores.min(FREE_CORE_SECONDS) } else { 0.0 };
            let active = self.active_cores[case].min(FREE_CORE_SECONDS - idle);
            let memory = self.memory[case].min(FREE_MEMORY_SECONDS);
            let cores = idle * prices::of("vcpu-idle") + active * prices::of("vcpu-active");
            -(cores + memory * prices::of("memory-active")) / SECONDS
        };
        let monthly = Monthly::new([0, 1, 2].map(worth));
        let description = "Free grant: 180,000 vCPU-seconds and 360,000 GiB-seconds".to_owned();
        (monthly.ceiling < 0.0).then(|| CostItem { path: Path::root(), description, monthly, settings: Vec::new() })
    }
}

pub fn add_workloads(project: &At<Project>, bill: &mut Bill) -> ConsumptionSeconds {
    let mut usage = ConsumptionSeconds::default();
    let mut takes_requests = false;
    for workload in project.workloads().iter().filter(|workload| !is_off(workload)) {
        let hardware = sizes::hardware(workload);
        if matches!(hardware, Some(Hardware::Node { kind, .. }) if !sizes::is_serverless(kind)) {
            if project.environment().base().is_existing() {
                bill.lacks_price(workload, "its share of the nodes of an existing environment");
            } else if workload.as_job().is_some() {
                bill.depends_on_use(workload, "the nodes that start for its runs");
            }
            continue;
        }
        let job = workload.as_job();
        if job.as_ref().is_some_and(|job| job.configuration().trigger_type().is("Manual")) {
            bill.depends_on_use(workload, "each run that someone starts");
            continue;
        } else if job.is_some_and(|job| job.configuration().trigger_type().is("Event")) {
            bill.depends_on_use(workload, "each run that an event starts");
        }
        let known = (demand_of(workload), sizes::total(workload), ReplicaPrice::of(workload));
        let (Some(demand), Some(size), Some(price)) = known else {
            bill.lacks_value(workload);
            continue;
        };
        let [idle, active, ceiling] = demand.replicas;
        let idle = demand.resting * price.idle + (idle - demand.resting) * price.active;
        if matches!(hardware, Some(Hardware::Consumption { .. })) {
            usage.add(size, &demand);
            takes_requests |= workload.as_app().is_some_and(|app| app.ingress().is_set());
        }
        let containers = workload.template().containers().items();
        let sizes = containers.iter().map(|container| container.base().resources().cpu().path.clone());
        bill.items.push(CostItem {
            path: workload.path.clone(),
            description: format!("{}, of {size}", demand.words),
            monthly: Monthly::new([idle, active * price.active, ceiling * price.active]),
            settings: demand.settings.into_iter().chain(sizes).collect(),
        });
    }
    if takes_requests {
        let each = super::dollars(prices::of("requests"));
        bill.not_priced.push(format!("Requests from outside cost {each} a million, after the first two million."));
    }
    usage
}

fn demand_of(workload: &At<Workload>) -> Option<Demand> {
    match (workload.as_app(), workload.as_job()) {
        (Some(app), _) => demand_of_app(&app),
        (None, job) => demand_of_job(&job?),
    }
}

fn demand_of_app(app: &At<App>) -> Option<Demand> {
    let (least, most) = (app.template().scale().min_replicas(), app.template().scale().max_replicas());
    let (minimum, maximum) = (least.get()?, most.get()?);
    // Each revision that traffic names has replicas of its own.
    let revisions = match app.is_multi_revision()? {
        _ if app.blue_green().is_on() => 2,
        true => app.ingress().traffic().items().iter().filter(|entry| !is_off(entry)).count().max(1),
        false => 1,
    };
    let mut words = if minimum == maximum {
        count(minimum as usize, "replica")
    } else {
        format!("{minimum} to {maximum} replicas")
    };
    if revisions > 1 {
        words += &format!(" in each of {revisions} revisions");
    }
    let (idle, ceiling) = (minimum * revisions as i64, maximum.max(minimum) * revisions as i64);
    let mut peak = [idle, idle.max(1), ceiling].map(|count| count as f64);
    let mut replicas = peak;
    // A cron rule keeps replicas running whatever the load, and above the minimum none is idle.
    let windows = cron_windows(app, minimum, maximum)?;
    let shares: f64 = windows.iter().map(|(share, _)| share).sum();
    let open = shares.min(1.0);
    for case in [0, 1] {
        replicas[case] *= 1.0 - open;
        for (share, wanted) in &windows {
            let wanted = (wanted * revisions as i64) as f64;
            replicas[case] += share * open / shares * wanted;
            peak[case] = peak[case].max(wanted);
        }
    }
    if !windows.is_empty() {
        words += &format!(", raised by a cron rule {:.0}% of the time", open * 100.0);
    }
    let mut settings = vec![least.path.clone(), most.path.clone()];
    if app.blue_green().is_on() {
        settings.push(app.blue_green().path.clone());
    }
    Some(Demand { replicas, peak, resting: idle as f64 * (1.0 - open), words, settings })
}

/// For each cron rule that asks for more than the minimum: the share of time for which it does, and how many.
fn cron_windows(app: &At<App>, minimum: i64, maximum: i64) -> Option<Vec<(f64, i64)>> {
    let mut windows = Vec::new();
    for rule in app.template().scale().rules().items() {
        if is_off(&rule) || !rule.custom().kind().is("cron") {
            continue;
        }
        let setting = |key: &str| rule.custom().metadata().get(key).get();
        let wanted = setting("desiredReplicas")?.parse::<i64>().ok()?.min(maximum);
        let share = Schedule::parse(&setting("start")?)?.share_until(&Schedule::parse(&setting("end")?)?);
        if wanted > minimum && share > 0.0 {
            windows.push((share, wanted));
        }
    }
    Some(windows)
}

fn demand_of_job(job: &At<Job>) -> Option<Demand> {
    let configuration = job.configuration();
    let (kind, trigger) =
        configuration.triggers().into_iter().find(|(kind, _)| configuration.trigger_type().is(kind))?;
    let width = trigger.parallelism().get()? as f64;
    let paths = |places: &[&Place]| places.iter().map(|place| place.path.clone()).collect();
    if kind == "Event" {
        let (least, most) =
            (configuration.event().scale().min_executions(), configuration.event().scale().max_executions());
        let (minimum, maximum) = (least.get()?, most.get()?);
        let replicas = [minimum, minimum, maximum].map(|runs| runs as f64 * width);
        let words = format!("{minimum} to {maximum} runs at once");
        return Some(Demand { replicas, peak: replicas, resting: 0.0, words, settings: paths(&[&least, &most]) });
    } else if kind == "Manual" {
        let (replicas, words) = ([0.0, 0.0, width], String::new());
        return Some(Demand { replicas, peak: replicas, resting: 0.0, words, settings: Vec::new() });
    }
    let (cron, timeout) = (configuration.schedule().cron_expression(), configuration.replica_timeout().get()?);
    let runs = Schedule::parse(&cron.get()?)?.runs_a_month();
    let usual = job.run_seconds().get().map(|seconds| seconds.min(timeout));
    let [typical, longest] = [usual.unwrap_or(timeout), timeout].map(|seconds| runs * seconds as f64 * width / SECONDS);
    let length = usual.map_or(format!("its whole timeout of {}", duration(timeout)), duration);
    Some(Demand {
        replicas: [typical, typical, longest],
        peak: [0.0, 0.0, width],
        resting: 0.0,
        words: format!("{} runs, each for {length}", (runs * 10.0).round() / 10.0),
        settings: paths(&[&cron, &job.run_seconds()]),
    })
}

pub fn add_profiles(project: &At<Project>, bill: &mut Bill) {
    let environment = project.environment();
    let is_dedicated =
        |it: &At<WorkloadProfile>| !is_off(it) && it.kind().get().is_none_or(|it| !sizes::is_serverless(&it));
    let profiles: Vec<_> = environment.workload_profiles().items().into_iter().filter(is_dedicated).collect();
    if profiles.is_empty() || environment.base().is_existing() {
        return;
    }
    for profile in &profiles {
        match profile.kind().get() {
            Some(kind) if sizes::has_gpu(&kind) || sizes::node_of(&kind).is_none() => {
                bill.lacks_price(profile, &format!("nodes of the type {kind}"));
            }
            _ => match price_of_nodes(profile) {
                Some((description, monthly)) => {
                    let (least, most) = (profile.minimum_count(), profile.maximum_count());
                    bill.add(profile, description, monthly, &[&profile.kind(), &least, &most]);
                }
                None => bill.lacks_value(profile),
            },
        }
    }
    let fee = Monthly::always(prices::of("management"));
    bill.add(&environment, "Management fee for dedicated profiles".to_owned(), fee, &[&profiles[0].name()]);
}

/// The nodes in words, and their price. A node is billed whole, whatever runs on it.
fn price_of_nodes(profile: &At<WorkloadProfile>) -> Option<(String, Monthly)> {
    let (kind, name) = (profile.kind().get()?, profile.name().get()?);
    let node = sizes::node_of(&kind)?;
    let mut filled = [0.0; 3];
    for workload in
        profile.project().workloads().iter().filter(|it| !is_off(it) && it.workload_profile_name().is(&name))
    {
        let (size, demand) = (sizes::total(workload)?, demand_of(workload)?);
        // A replica cannot be split between two nodes.
        let on_one_node = (node.cpu / size.cpu.max(1)).min(node.memory / size.memory.max(1)).max(1);
        for (case, replicas) in demand.peak.into_iter().enumerate() {
            filled[case] += replicas / on_one_node as f64;
        }
    }
    let (least, most) = (profile.minimum_count(), profile.maximum_count());
    let minimum = if least.is_absent() { 0.0 } else { least.get()? as f64 };
    let needed = filled.map(|nodes: f64| nodes.ceil().max(minimum));
    let maximum = if most.is_absent() { needed[2] } else { (most.get()? as f64).max(minimum) };
    let nodes = [needed[0].min(maximum), needed[1].min(maximum), maximum];
    let each =
        (node.cpu as f64 * prices::of("dedicated-vcpu") + node.memory as f64 * prices::of("dedicated-memory")) / 100.0;
    let description = format!("{} to {maximum} nodes of the type {kind}", nodes[0]);
    Some((description, Monthly::new(nodes.map(|count| count * each))))
}
