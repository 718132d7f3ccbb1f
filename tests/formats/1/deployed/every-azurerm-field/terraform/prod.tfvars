# Values for the stage prod.

cpu          = 1
memory       = "2Gi"
max_replicas = 20
has_tools    = false
stage        = "prod"
