using 'main.bicep'

param queueConnection = readEnvironmentVariable('PARAM_QUEUE_CONNECTION')
