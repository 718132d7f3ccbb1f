environment  = "prod"
min_replicas = 2
with_reports = true
