job-one-trigger:
  - error: { trigger.triggerType: Schedule }
    near: { trigger.scheduleTriggerConfig.cronExpression: 0 2 * * * }
    fixes: [Run every night]
  - error: { trigger.triggerType: Event, trigger.scheduleTriggerConfig.cronExpression: 0 2 * * * }
    near: { trigger.triggerType: schedule }
    fixes: [Make the trigger Schedule]
  - warning: { trigger.scheduleTriggerConfig.cronExpression: 0 2 * * * }
    near: { trigger.triggerType: Schedule }
    fixes: [Remove it, Make the trigger Schedule]
  - warning:
      trigger.triggerType: Schedule
      trigger.scheduleTriggerConfig.cronExpression: 0 2 * * *
      trigger.eventTriggerConfig.scale.rules: [{ name: load, type: http }]
    near: { trigger.eventTriggerConfig: ~ }
    fixes: [Remove it]

job-cron-format:
  - error: { trigger.triggerType: Schedule, trigger.scheduleTriggerConfig.cronExpression: 30 6 * * 1- }
    near: { trigger.scheduleTriggerConfig.cronExpression: 30 6 * * 1-5 }
  - error: { trigger.triggerType: Schedule, trigger.scheduleTriggerConfig.cronExpression: "30 6 ** * *" }
    near: { trigger.scheduleTriggerConfig.cronExpression: 30 6 */2 * * }
  - error: { trigger.triggerType: Schedule, trigger.scheduleTriggerConfig.cronExpression: 0 30 2 * * * }
    near: { trigger.scheduleTriggerConfig.cronExpression: 30 2 * * * }
    fixes: ["Use 30 2 * * *"]
  - error: { trigger.triggerType: Schedule, trigger.scheduleTriggerConfig.cronExpression: 0 24 * * * }
    near: { trigger.scheduleTriggerConfig.cronExpression: 0 23 * * * }
  - error: { trigger.triggerType: Schedule, trigger.scheduleTriggerConfig.cronExpression: "*/0 * * * *" }
    near: { trigger.scheduleTriggerConfig.cronExpression: 0/30 1-5 * * * }

job-cron-extension:
  - warning: { trigger.triggerType: Schedule, trigger.scheduleTriggerConfig.cronExpression: 0 22-2 * * * }
    near: { trigger.scheduleTriggerConfig.cronExpression: "0 22-23,0-2 * * *" }
  - warning: { trigger.triggerType: Schedule, trigger.scheduleTriggerConfig.cronExpression: 0 2 * * MON }
    near: { trigger.scheduleTriggerConfig.cronExpression: "0 2 * * 0,1" }
  - warning: { trigger.triggerType: Schedule, trigger.scheduleTriggerConfig.cronExpression: "@daily" }
    near: { trigger.scheduleTriggerConfig.cronExpression: 0 0 * * * }

job-cron-never-fires:
  - warning: { trigger.triggerType: Schedule, trigger.scheduleTriggerConfig.cronExpression: 0 0 30 2 * }
    near: { trigger.scheduleTriggerConfig.cronExpression: 0 0 29 2 * }

job-cron-day-and-weekday:
  - warning: { trigger.triggerType: Schedule, trigger.scheduleTriggerConfig.cronExpression: 0 2 */2 * 1 }
    near: { trigger.scheduleTriggerConfig.cronExpression: 0 2 */2 * * }
  - warning: { trigger.triggerType: Schedule, trigger.scheduleTriggerConfig.cronExpression: 0 2 1-7 * 1 }
    near: { trigger.scheduleTriggerConfig.cronExpression: 0 2 * * 1 }

job-schedule-overlap:
  - warning: { trigger.triggerType: Schedule, trigger.scheduleTriggerConfig.cronExpression: "*/5 * * * *" }
    near: { trigger.scheduleTriggerConfig.cronExpression: "*/10 * * * *" }
    fixes: [Stop a run after 5 min]

job-completions-over-parallelism:
  - warning: { trigger.manualTriggerConfig.replicaCompletionCount: 2 }
    near: { trigger.manualTriggerConfig.parallelism: 2 }
    fixes: [Start 2]

job-executions-min-over-max:
  - warning:
      trigger.triggerType: Event
      trigger.eventTriggerConfig.scale.rules: [{ name: work, type: mysql }]
      trigger.eventTriggerConfig.scale.minExecutions: 101
    near: { trigger.eventTriggerConfig.scale.minExecutions: 100 }
    fixes: [Raise the maximum to 101]

job-event-without-rule:
  - warning: { trigger.triggerType: Event, trigger.eventTriggerConfig: {} }
    near: { trigger.triggerType: Event, trigger.eventTriggerConfig.scale.rules: [{ name: work, type: mysql }] }

job-rule-type:
  - error:
      trigger.triggerType: Event
      trigger.eventTriggerConfig.scale.rules: [{ name: work, type: mysql }]
      trigger.eventTriggerConfig.scale.rules.0.type: http
    near: { trigger.triggerType: Event, trigger.eventTriggerConfig.scale.rules: [{ name: work, type: mysql }] }
