//! Triggers and schedules.

use crate::document::Node;
use crate::rules::*;
use crate::simulate::schedule::{FIELDS, Schedule};
use crate::words::duration;

const JOBS: &str = docs!("jobs");

pub const RULES: &[Rule] = &[
    Rule {
        name: "job-one-trigger",
        level: Level::Error,
        why: "A job has one trigger: `triggerType` chooses it, and only its own settings may be there.",
        source: JOBS,
        check: Check::Job(|job, report| {
            let configuration = job.configuration();
            let Some(chosen) = configuration.trigger_type().get() else { return };
            let triggers = configuration.triggers();
            let strays: Vec<_> = triggers.iter().filter(|(kind, it)| *kind != chosen && it.is_set()).collect();
            let own = triggers.iter().find(|(kind, _)| *kind == chosen).map(|(_, it)| it);
            let lacks_own = own.filter(|own| own.is_absent() && chosen != "Manual");
            for (kind, stray) in &strays {
                let finding =
                    report.add(stray, format!("The trigger is {chosen}, so `{}` has no place here.", stray.field.key));
                if lacks_own.is_none() {
                    // Azure ignores a stray block; azurerm refuses a second one.
                    finding.only_warn().fix("Remove it", [stray.remove()]);
                }
                if own.is_some_and(|own| own.is_absent()) && strays.len() == 1 {
                    finding.fix(format!("Make the trigger {kind}"), [configuration.trigger_type().set(kind)]);
                }
            }
            if let Some(own) = lacks_own.filter(|_| strays.is_empty()) {
                let finding =
                    report.add(own, format!("The trigger is {chosen}, so the job needs `{}`.", own.field.key));
                if chosen == "Schedule" {
                    finding.fix(
                        "Run every night",
                        [own.replace(Node::map([("cronExpression", Node::text("0 2 * * *"))]))],
                    );
                }
            }
        }),
    },
    Rule {
        name: "job-cron-format",
        level: Level::Error,
        why: "A schedule has five fields: minute, hour, day of the month, month and weekday. There are no seconds or \
              years. Terraform accepts any text.",
        source: JOBS,
        check: Check::Job(|job, report| {
            let Some((place, text)) = cron(job).filter(|(_, text)| !text.starts_with('@')) else { return };
            let fields: Vec<_> = text.split_whitespace().collect();
            if fields.len() != 5 {
                let finding = report.add(
                    &place,
                    format!(
                        "The cron expression `{text}` has {}, and Azure takes five.",
                        crate::words::count(fields.len(), "field")
                    ),
                );
                if let Some(rest) = fields
                    .get(1..6)
                    .map(|rest| rest.join(" ").replace('?', "*"))
                    .filter(|it| Schedule::parse(it).is_some())
                {
                    finding.fix(format!("Use {rest}"), [place.set(&rest)]);
                }
            } else if let Some(problem) =
                fields.iter().zip(FIELDS).find_map(|(field, limits)| field_problem(field, limits))
            {
                report.add(&place, format!("In the cron expression `{text}`, {problem}."));
            }
        }),
    },
    Rule {
        name: "job-cron-extension",
        level: Level::Warning,
        why: "Azure documents numbers, `*`, lists, ranges and steps. Whether it takes names, macros, `?`, `L`, `W`, \
              `#`, Sunday as 7 or a range that wraps around is not known.",
        source: JOBS,
        check: Check::Job(|job, report| {
            let Some((place, text)) = cron(job) else { return };
            let fields: Vec<_> = text.split_whitespace().collect();
            let is_plain =
                text.chars().all(|c| c.is_ascii_digit() || "*/,- \t".contains(c)) && fields.last() != Some(&"7");
            let wraps = |range: &&str| {
                let ends = range.split_once('-').map(|(from, to)| [from, to].map(|end| end.parse::<u32>().ok()));
                matches!(ends, Some([Some(from), Some(to)]) if from > to)
            };
            if let Some(range) = text.split([' ', ',', '/']).find(wraps) {
                report.add(
                    &place,
                    format!(
                        "The range `{range}` runs backwards, which cron may refuse. Write two ranges, with a comma."
                    ),
                );
            } else if !is_plain && (text.starts_with('@') || fields.len() == 5) {
                report.add(
                    &place,
                    format!(
                        "The cron expression `{text}` uses syntax that Azure does not document. Use numbers, with \
                         Sunday as 0."
                    ),
                );
            }
        }),
    },
    Rule {
        name: "job-cron-never-fires",
        level: Level::Warning,
        why: "A date such as 30 February never comes, so the job never runs.",
        source: JOBS,
        check: Check::Job(|job, report| {
            const DAYS: [u32; 12] = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
            let Some((place, text)) = cron(job) else { return };
            let [_, _, days, months, "*"] = text.split_whitespace().collect::<Vec<_>>()[..] else { return };
            let first_day = days.split(',').map(|it| it.split('-').next()?.parse::<u32>().ok()).min().flatten();
            let lengths: Option<Vec<_>> =
                months.split(',').map(|it| DAYS.get(it.parse::<usize>().ok()?.checked_sub(1)?)).collect();
            if first_day
                .zip(lengths)
                .is_some_and(|(day, lengths)| day <= 31 && lengths.iter().all(|length| day > **length))
            {
                report.add(&place, format!("No date matches the cron expression `{text}`, so the job never runs."));
            }
        }),
    },
    Rule {
        name: "job-cron-day-and-weekday",
        level: Level::Warning,
        why: "With both a day of the month and a weekday, cron runs when either matches, not when both do.",
        source: report!("1660"),
        check: Check::Job(|job, report| {
            let Some((place, text)) = cron(job) else { return };
            if let [_, _, day, _, weekday] = text.split_whitespace().collect::<Vec<_>>()[..]
                && [day, weekday].iter().all(|field| !matches!(*field, "*" | "*/1" | "?"))
            {
                report.add(
                    &place,
                    format!(
                        "The cron expression `{text}` runs on that day of the month and also on that day of the week. \
                         Leave one as `*`."
                    ),
                );
            }
        }),
    },
    Rule {
        name: "job-schedule-overlap",
        level: Level::Warning,
        why: "Azure starts each scheduled run whether or not the last has ended. A parallelism of 1 does not prevent \
              it.",
        source: report!("1271"),
        check: Check::Job(|job, report| {
            let timeout = job.configuration().replica_timeout();
            let gap = cron(job).and_then(|(_, text)| Schedule::parse(&text)?.shortest_gap());
            if let Some((seconds, gap)) = timeout.get().zip(gap).filter(|(seconds, gap)| seconds > gap) {
                let message = format!(
                    "Runs start every {} and the timeout is {}, so slow runs will overlap. Shorten the timeout, or \
                     run less often.",
                    duration(gap),
                    duration(seconds)
                );
                report.add(&timeout, message).fix(format!("Stop a run after {}", duration(gap)), [timeout.set(gap)]);
            }
        }),
    },
    Rule {
        name: "job-completions-over-parallelism",
        level: Level::Warning,
        why: "Azure's documentation wants no more completions than replicas. Others report that the rest run in waves.",
        source: JOBS,
        check: Check::Job(|job, report| {
            for (_, trigger) in job.configuration().triggers() {
                if let Some((needed, started)) = trigger
                    .completions()
                    .get()
                    .zip(trigger.parallelism().get())
                    .filter(|(needed, started)| needed > started)
                {
                    let message = format!("{needed} replicas must succeed, but `parallelism` starts only {started}.");
                    report
                        .add(&trigger.completions(), message)
                        .fix(format!("Start {needed}"), [trigger.parallelism().set(needed)]);
                }
            }
        }),
    },
    Rule {
        name: "job-executions-min-over-max",
        level: Level::Warning,
        why: "The minimum number of runs cannot be above the maximum, which is 100 unless set.",
        source: JOBS,
        check: Check::Job(|job, report| {
            let scale = job.configuration().event().scale();
            if let Some((min, max)) = scale
                .min_executions()
                .get()
                .zip(scale.max_executions().get())
                .filter(|(min, max)| min > max && *max > 0)
            {
                let message = format!("`minExecutions` is {min}, above the `maxExecutions` of {max}.");
                report
                    .add(&scale.min_executions(), message)
                    .fix(format!("Raise the maximum to {min}"), [scale.max_executions().set(min)]);
            }
        }),
    },
    Rule {
        name: "job-event-without-rule",
        level: Level::Warning,
        why: "An event job is started by its scale rules. Without one, it never runs.",
        source: JOBS,
        check: Check::Job(|job, report| {
            let event = job.configuration().event();
            if job.configuration().trigger_type().is("Event") && event.is_set() && event.scale().rules().is_empty() {
                report.add(
                    &event.scale().rules(),
                    "This event job has no scale rule, so nothing ever starts it. Add one.",
                );
            }
        }),
    },
    Rule {
        name: "job-rule-type",
        level: Level::Error,
        why: "A job has no ingress and no running replica to measure, so HTTP, TCP, CPU and memory rules cannot start \
              it.",
        source: docs!("scale-app"),
        check: Check::Job(|job, report| {
            if job.configuration().trigger_type().is_not("Event") {
                return;
            }
            for kind in job.base().scalers().iter().map(|scaler| scaler.kind()) {
                if let Some(text @ ("http" | "tcp" | "cpu" | "memory")) = kind.get().as_deref() {
                    report.add(&kind, format!("Jobs do not support `{text}` rules. Use an event source, or an app."));
                }
            }
        }),
    },
];

/// The schedule of a job that runs on one. Under another trigger, Azure does not read it.
fn cron<'a>(job: &At<'a, Job>) -> Option<(At<'a, Text>, String)> {
    let place = job.configuration().schedule().cron_expression();
    let text = place.get().filter(|_| !job.configuration().trigger_type().is_not("Schedule"))?;
    Some((place, text.into_owned()))
}

fn field_problem(field: &str, (noun, min, max): (&str, i64, i64)) -> Option<String> {
    field.split(',').find_map(|item| {
        let (range, step) = item.split_once('/').unwrap_or((item, "1"));
        let ends: Vec<&str> = range.split('-').collect();
        let is_stray = |end: &&str| end.is_empty() || end.contains('*') && range != "*";
        if !step.parse::<u32>().is_ok_and(|step| step > 0) || ends.len() > 2 || ends.iter().any(is_stray) {
            return Some(format!("the {noun} `{field}` is malformed"));
        }
        let number =
            range.split('-').filter_map(|end| end.parse::<i64>().ok()).find(|number| !(min..=max).contains(number))?;
        Some(format!("the {noun} is {number}, but must be from {min} to {max}"))
    })
}
