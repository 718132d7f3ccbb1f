using 'main.bicep'

param minReplicas = 2
param stage = 'prod'
