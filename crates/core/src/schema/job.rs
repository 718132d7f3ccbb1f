//! Jobs and their triggers.

use super::*;

shape!(Job: Workload {
    configuration: JobConfiguration = field("configuration", "Configuration", "When the job runs, and for how long.")
        .required().flattened();
    run_before: List<Text> = field(
        "runBefore",
        "Run before",
        "The apps and jobs that the pipeline deploys only once a run of this job has succeeded.",
    )
    .literal()
    .one_or_many()
    .ours()
    .refers(Names::Workload);
    run_seconds: Integer = field(
        "runSeconds",
        "Usual length (s)",
        "How long a scheduled run takes. Only the cost estimate reads it.",
    )
    .range(1, UNLIMITED)
    .ours();
});

shape!(JobConfiguration: Configuration {
    trigger_type: Text = field("triggerType", "Trigger", "What starts a run.")
        .one_of(&["Manual", "Schedule", "Event"]).required().literal().reshaped();
    replica_timeout: Integer = field(
        "replicaTimeout",
        "Timeout (s)",
        "A run is stopped after this long, retries included.",
    ).required().range(1, UNLIMITED).azurerm("replica_timeout_in_seconds");
    replica_retry_limit: Integer = field("replicaRetryLimit", "Retries", "How often a failed replica is tried again.")
        .written("0").range(0, UNLIMITED);
    manual: Trigger = field("manualTriggerConfig", "Manual trigger", "Runs when someone starts it.");
    schedule: ScheduleTrigger = field("scheduleTriggerConfig", "Schedule", "Runs at set times.");
    event: EventTrigger = field(
        "eventTriggerConfig",
        "Event trigger",
        "Runs when there is work in a queue or other source.",
    );
});

shape!(Trigger {
    parallelism: Integer = field("parallelism", "Replicas per run", "How many replicas each run starts.")
        .written("1").range(1, UNLIMITED).advanced();
    completions: Integer = field(
        "replicaCompletionCount",
        "Replicas that must succeed",
        "The run succeeds once this many replicas have succeeded.",
    ).written("1").range(1, UNLIMITED).advanced();
});

shape!(ScheduleTrigger: Trigger {
    cron_expression: Text = field("cronExpression", "Cron expression", "Minute, hour, day, month and weekday, in UTC.")
        .required();
});

shape!(EventTrigger: Trigger {
    scale: JobScale = field("scale", "Scale", "How many runs start, and when.");
});

shape!(JobScale {
    min_executions: Integer = field("minExecutions", "Minimum runs", "Runs that are kept going even without work.")
        .default("0").likely_range(0, UNLIMITED);
    max_executions: Integer = field("maxExecutions", "Maximum runs", "The most runs that one poll starts.")
        .default("100").likely_range(1, UNLIMITED);
    polling_interval: Integer = field("pollingInterval", "Polling interval (s)", "How often the source is checked.")
        .default("30").likely_range(1, UNLIMITED).azurerm("polling_interval_in_seconds");
    rules: List<JobRule> = field("rules", "Scale rules", "The sources of work.");
});

impl<'a> At<'a, JobConfiguration> {
    /// Each trigger type with its settings, set or not.
    pub fn triggers(&self) -> [(&'static str, At<'a, Trigger>); 3] {
        [("Manual", self.manual()), ("Schedule", self.schedule().base()), ("Event", self.event().base())]
    }
}
