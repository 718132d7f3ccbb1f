using 'main.bicep'

param webRelease = readEnvironmentVariable('PARAM_WEB_RELEASE')
param webBlue = readEnvironmentVariable('PARAM_WEB_BLUE')
