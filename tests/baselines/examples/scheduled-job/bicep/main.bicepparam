using 'main.bicep'

param dbPassword = readEnvironmentVariable('PARAM_DB_PASSWORD')
