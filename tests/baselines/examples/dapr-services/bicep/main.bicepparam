using 'main.bicep'

param unique = readEnvironmentVariable('PARAM_UNIQUE')
param frontendExists = bool(readEnvironmentVariable('PARAM_FRONTEND_EXISTS'))
param cartExists = bool(readEnvironmentVariable('PARAM_CART_EXISTS'))
