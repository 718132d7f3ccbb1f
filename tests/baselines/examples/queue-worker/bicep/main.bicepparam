using 'main.bicep'

param busId = readEnvironmentVariable('PARAM_BUS_ID')
