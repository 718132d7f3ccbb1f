# Values for the stage dev.

stage = "dev"
