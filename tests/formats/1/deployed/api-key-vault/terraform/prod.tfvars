# Values for the stage prod.

min_replicas = 2
stage        = "prod"
