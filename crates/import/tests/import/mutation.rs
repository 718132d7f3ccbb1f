//! Seeded mutations of the samples go through import, check and every renderer.
//!
//! With `STOWPLAN_FUZZ_SECONDS` each test runs for that long, from a fresh seed. It keeps its latest input in
//! `target/tmp`, because a stack overflow prints none.

use std::panic::catch_unwind;
use std::time::{Duration, Instant, SystemTime};

use stowplan_core::{Definition, Options, Target, render};

use crate::limits::on_small_stack;
use crate::samples::{self, borrowed, examples, rendered};
use crate::support::sources;

type Project = Vec<(String, String)>;

const ROUNDS: u64 = 300;
/// Far more than any input of this size needs, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);
const ODD_TEXTS: &str =
    "( ) [ ] { } \" ' ${ ${{ }} %{ \\ \n \r \t , : = ? . ... * & ! - / /* # $ @ é 🦀 \u{feff} __ < |";
const ODD_VALUES: &str =
    "null true 0 -1 0.5 1e308 99999999999999999999 [] {} \"\" '' \"é\" 'é' \"...\" [[]] [null] [{}] system";
const FUNCTIONS: &str = "length first last flatten toset keys items string json jsonencode range empty not try max sum \
                         split substr take skip slice element format join replace concat union merge lookup zipmap reference \
                         resourceId coalesce contains div mod title createObject copyIndex";

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound.max(1) as u64) as usize
    }

    fn pick<'t>(&mut self, items: impl Iterator<Item = &'t str>) -> &'t str {
        let items: Vec<_> = items.collect();
        items.get(self.below(items.len())).copied().unwrap_or_default()
    }
}

/// What follows a line's key, without a closing comma.
fn value_of(line: &str) -> Option<&str> {
    let value = line[line.find([':', '='])? + 1..].trim().trim_end_matches(',');
    Some(value).filter(|value| !value.is_empty() && !value.ends_with(['{', '[']))
}

/// Most mutations keep the syntax whole, so that they reach what lies behind the parser.
fn mutate(text: &mut String, random: &mut Random) {
    let old = text.clone();
    let words = || old.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let values = || old.lines().filter_map(value_of);
    let at = old.floor_char_boundary(random.below(old.len()));
    let (part, new) = match random.below(10) {
        0 => (&old[at..at], random.pick(ODD_TEXTS.split(' ')).to_owned()),
        1 => (&old[at..old.floor_char_boundary(at + random.below(20))], String::new()),
        2 => (random.pick(old.split_inclusive('\n')), String::new()),
        3 => (&random.pick(old.split_inclusive('\n'))[..0], random.pick(old.split_inclusive('\n')).to_owned()),
        4 => (random.pick(words()), random.pick(words()).to_owned()),
        5 => (random.pick(words()), random.pick(FUNCTIONS.split(' ').chain(ODD_VALUES.split(' '))).to_owned()),
        6 => (random.pick(values()), random.pick(ODD_VALUES.split(' ')).to_owned()),
        7 => (random.pick(values()), random.pick(values()).to_owned()),
        8 => {
            let count = 1 + random.below(3);
            let arguments: Vec<_> = (0..count).map(|_| random.pick(values().chain(ODD_VALUES.split(' ')))).collect();
            (random.pick(values()), format!("{}({})", random.pick(FUNCTIONS.split(' ')), arguments.join(", ")))
        }
        _ => (&old[at..at], "é".repeat(random.below(80))),
    };
    let start = (part.as_ptr() as usize).wrapping_sub(old.as_ptr() as usize);
    if start <= old.len() {
        text.replace_range(start..start + part.len(), &new);
    }
}

/// Whether the project could be imported. What is imported must be readable again.
fn exercise(project: &Project, target: Target) -> bool {
    let sources = sources(&borrowed(project));
    let checked = sources.check(&Options::for_target(target));
    let Ok(imported) = sources.import(None) else { return false };
    assert!(checked.is_ok(), "it can be imported but not checked: {checked:?}");
    let yaml = imported.definition.to_yaml();
    let definition = Definition::parse("stowplan.yaml", &yaml).unwrap_or_else(|error| panic!("{error} in\n{yaml}"));
    definition.check(&Options::for_target(target));
    assert!(!render::preview(&definition.document, target).is_empty());
    true
}

/// Half of the mutants come from the first project.
fn survives(name: &'static str, projects: Vec<Project>) {
    on_small_stack(move || {
        let seconds = std::env::var("STOWPLAN_FUZZ_SECONDS").ok().map(|it| it.parse().expect("a number of seconds"));
        let first_seed = seconds.map_or(0, |_| SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64);
        let (start, mut rounds, mut imported) = (Instant::now(), 0, 0);
        while seconds.map_or(rounds < ROUNDS, |seconds| start.elapsed().as_secs() < seconds) {
            let mut random = Random(first_seed + rounds);
            let mut project = projects[random.below(2) * random.below(projects.len())].clone();
            for _ in 0..=random.below(3) {
                let file = random.below(project.len());
                mutate(&mut project[file].1, &mut random);
            }
            if seconds.is_some() {
                std::fs::write(format!("{}/{name}.txt", env!("CARGO_TARGET_TMPDIR")), format!("{project:#?}")).unwrap();
            }
            let (target, before) = (Target::ALL[random.below(Target::ALL.len())], Instant::now());
            match catch_unwind(|| exercise(&project, target)) {
                Ok(is_imported) if before.elapsed() < PATIENCE => imported += u64::from(is_imported),
                _ => panic!("seed {} fails for {target:?}: {project:#?}", first_seed + rounds),
            }
            rounds += 1;
        }
        println!("{name}: {rounds} inputs in {:.0?}, of which {imported} were imported", start.elapsed());
        assert!(imported * 10 > rounds, "only {imported} of {rounds} mutants got past the parser");
    });
}

fn projects((path, text): (&str, &str), targets: &[Target]) -> Vec<Project> {
    let mut projects = vec![vec![(path.to_owned(), text.to_owned())]];
    for (_, example) in examples() {
        projects.extend(targets.iter().map(|target| rendered(&example, *target)).filter(|files| !files.is_empty()));
    }
    projects
}

#[test]
fn terraform() {
    survives("Terraform", projects(samples::TERRAFORM, &[Target::Terraform, Target::Azapi, Target::CloudAstro]));
}

#[test]
fn bicep() {
    survives("Bicep", projects(samples::BICEP, &[Target::Bicep, Target::AzdBicep]));
}

#[test]
fn arm() {
    survives("ARM", projects(samples::ARM, &[Target::Arm]));
}

#[test]
fn az() {
    survives("az YAML", projects(samples::AZ, &[]));
}

#[test]
fn compose() {
    survives("Compose", projects(samples::COMPOSE, &[]));
}

#[test]
fn definitions() {
    survives("Definitions", examples().into_iter().map(|example| vec![example]).collect());
}
