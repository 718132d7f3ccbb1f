# Scheduled job
# Runs every night at 02:30 UTC, with a password that is given at deployment.
stowplan: 1
name: reports
location: westeurope

inputs:
  dbHost: { default: db.acme.example, description: Host name of the database. }
  dbPassword: { secret: true, description: Password of the reporting user. }

jobs:
  nightly:
    configuration:
      triggerType: Schedule
      scheduleTriggerConfig: { cronExpression: "30 2 * * *" }
      replicaTimeout: 1800
      replicaRetryLimit: 1
      secrets:
        - { name: database, value: "host=${{ inputs.dbHost }} user=reports password=${{ inputs.dbPassword }}" }
    template:
      containers:
        - name: report
          image: ghcr.io/acme/reports:3.0.1
          args: ["--period", yesterday]
          resources: { cpu: 1, memory: 2Gi }
          env:
            - { name: DATABASE, secretRef: database }
