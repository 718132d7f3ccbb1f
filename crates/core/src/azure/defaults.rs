//! What a resource has where its file says nothing. With these, a setting that is only spelt out is no difference.

/// The end of an ARM type, or nothing for any, and then each setting with its default.
///
/// A setting is named by its path among azurerm's arguments, or in the resource's JSON without `properties`.
const DEFAULTS: &[(&str, &str)] = &[
    ("", "public_network_access_enabled=true public_network_access=Enabled publicNetworkAccess=Enabled"),
    ("", "identity.type=None zoneRedundant=false zone_redundancy_enabled=false zoneRedundancy=Disabled"),
    ("", "disableLocalAuth=false local_auth_enabled=true local_authentication_enabled=true"),
    ("", "local_authentication_disabled=false networkAcls.defaultAction=Allow networkAcls.bypass=AzureServices"),
    ("", "network_acls.default_action=Allow network_acls.bypass=AzureServices createMode=Default create_mode=Default"),
    ("", "publicNetworkAccessForIngestion=Enabled publicNetworkAccessForQuery=Enabled"),
    ("", "internet_ingestion_enabled=true internet_query_enabled=true"),
    ("", "minimum_tls_version=1.2 minimumTlsVersion=1.2 minimalTlsVersion=1.2"),
    ("/workspaces", "sku=PerGB2018 sku.name=PerGB2018 retention_in_days=30 retentionInDays=30 daily_quota_gb=-1"),
    ("/workspaces", "features.searchVersion=1 features.legacy=0 workspaceCapping.dailyQuotaGb=-1"),
    ("/workspaces", "features.enableLogAccessUsingOnlyResourcePermissions=true allow_resource_only_permissions=true"),
    ("/components", "retention_in_days=90 RetentionInDays=90 IngestionMode=LogAnalytics Flow_Type=Bluefield"),
    ("/components", "Request_Source=rest sampling_percentage=100 DisableIpMasking=false disable_ip_masking=false"),
    ("/managedEnvironments", "internal_load_balancer_enabled=false vnetConfiguration.internal=false"),
    ("/managedEnvironments", "mutual_tls_enabled=false peerAuthentication.mtls.enabled=false"),
    ("/managedEnvironments", "peerTrafficConfiguration.encryption.enabled=false logs_destination=log-analytics"),
    ("/managedEnvironments", "workload_profile.minimum_count=0 workload_profile.maximum_count=0"),
    ("/managedEnvironments", "workloadProfiles.minimumCount=0 workloadProfiles.maximumCount=0 sku.name=Consumption"),
    ("/registries", "admin_enabled=false adminUserEnabled=false roleAssignmentMode=LegacyRegistryPermissions"),
    ("/registries", "anonymous_pull_enabled=false anonymousPullEnabled=false data_endpoint_enabled=false"),
    ("/registries", "dataEndpointEnabled=false encryption.status=disabled networkRuleBypassOptions=AzureServices"),
    (
        "/registries",
        "network_rule_bypass_option=AzureServices metadataSearch=Disabled networkRuleSet.defaultAction=Allow",
    ),
    ("/registries", "policies.quarantinePolicy.status=disabled policies.retentionPolicy.status=disabled"),
    (
        "/registries",
        "policies.retentionPolicy.days=7 policies.trustPolicy.status=disabled policies.trustPolicy.type=Notary",
    ),
    ("/registries", "policies.exportPolicy.status=enabled policies.softDeletePolicy.status=disabled"),
    ("/registries", "policies.softDeletePolicy.retentionDays=7"),
    ("/vaults", "purge_protection_enabled=false enablePurgeProtection=false enableSoftDelete=true"),
    ("/vaults", "soft_delete_retention_days=90 softDeleteRetentionInDays=90 rbac_authorization_enabled=false"),
    ("/vaults", "enableRbacAuthorization=false enabled_for_deployment=false enabledForDeployment=false"),
    ("/vaults", "enabled_for_disk_encryption=false enabledForDiskEncryption=false"),
    ("/vaults", "enabled_for_template_deployment=false enabledForTemplateDeployment=false"),
    ("/secrets", "attributes.enabled=true attributes.exp=0 attributes.nbf=0"),
    ("/subnets", "private_endpoint_network_policies=Disabled privateEndpointNetworkPolicies=Disabled"),
    ("/subnets", "private_link_service_network_policies_enabled=true privateLinkServiceNetworkPolicies=Enabled"),
    ("/privateEndpoints", "private_service_connection.is_manual_connection=false"),
    ("/virtualNetworks", "enableDdosProtection=false"),
    ("/virtualNetworkLinks", "registration_enabled=false registrationEnabled=false"),
    ("/flexibleServers", "backup_retention_days=7 backup.backupRetentionDays=7 geo_redundant_backup_enabled=false"),
    ("/flexibleServers", "backup.geoRedundantBackup=Disabled highAvailability.mode=Disabled storage_mb=32768"),
    ("/flexibleServers", "network.publicNetworkAccess=Enabled auto_grow_enabled=false storage.autoGrow=Disabled"),
    ("/flexibleServers", "authentication.password_auth_enabled=true authConfig.passwordAuth=Enabled"),
    ("/flexibleServers", "authentication.active_directory_auth_enabled=false authConfig.activeDirectoryAuth=Disabled"),
    ("/flexibleServers/databases", "charset=UTF8 collation=en_US.utf8"),
    ("/storageAccounts", "account_kind=StorageV2 access_tier=Hot accessTier=Hot min_tls_version=TLS1_2"),
    ("/storageAccounts", "https_traffic_only_enabled=true supportsHttpsTrafficOnly=true allowBlobPublicAccess=false"),
    (
        "/storageAccounts",
        "allow_nested_items_to_be_public=true shared_access_key_enabled=true allowSharedKeyAccess=true",
    ),
    ("/storageAccounts", "is_hns_enabled=false isHnsEnabled=false network_rules.default_action=Allow"),
    ("/storageAccounts", "cross_tenant_replication_enabled=false allowCrossTenantReplication=false"),
    (
        "/storageAccounts",
        "defaultToOAuthAuthentication=false dnsEndpointType=Standard encryption.keySource=Microsoft.Storage",
    ),
    ("/storageAccounts", "encryption.services.blob.enabled=true encryption.services.file.enabled=true"),
    ("/blobServices/containers", "container_access_type=private publicAccess=None"),
    (
        "/shares",
        "enabled_protocol=SMB enabledProtocols=SMB access_tier=TransactionOptimized accessTier=TransactionOptimized",
    ),
    ("/namespaces", "capacity=0"),
    ("/queues", "max_delivery_count=10 maxDeliveryCount=10 lock_duration=PT1M lockDuration=PT1M"),
    ("/queues", "requires_session=false requiresSession=false partitioning_enabled=false enablePartitioning=false"),
    ("/queues", "requiresDuplicateDetection=false requires_duplicate_detection=false"),
    ("/queues", "deadLetteringOnMessageExpiration=false dead_lettering_on_message_expiration=false"),
    ("/subscriptions", "maxDeliveryCount=10"),
    ("/databaseAccounts", "kind=GlobalDocumentDB consistencyPolicy.defaultConsistencyLevel=Session"),
    (
        "/databaseAccounts",
        "locations.isZoneRedundant=false enableAutomaticFailover=false enableMultipleWriteLocations=false",
    ),
    ("/databaseAccounts", "automatic_failover_enabled=false multiple_write_locations_enabled=false"),
    (
        "/databaseAccounts",
        "analytical_storage_enabled=false enableAnalyticalStorage=false burst_capacity_enabled=false",
    ),
    ("/databaseAccounts", "free_tier_enabled=false enableFreeTier=false geo_location.zone_redundant=false"),
    ("/sqlDatabases/containers", "indexing_policy.indexing_mode=consistent indexing_policy.included_path.path=/*"),
    (
        "/sqlDatabases/containers",
        "resource.indexingPolicy.indexingMode=consistent resource.indexingPolicy.automatic=true",
    ),
    ("/sqlDatabases/containers", "resource.indexingPolicy.includedPaths.path=/*"),
    (
        "/redisEnterprise/databases",
        "deferUpgrade=NotDeferred persistence.aofEnabled=false persistence.rdbEnabled=false",
    ),
    ("/servers", "version=12.0"),
    ("/storageAccounts", "network_rules.bypass=AzureServices"),
    ("/topics", "maxSizeInMegabytes=1024 maxMessageSizeInKilobytes=256 enablePartitioning=false"),
    ("/queues", "maxSizeInMegabytes=1024 max_size_in_megabytes=1024 enableBatchedOperations=true"),
    ("/namespaces", "premiumMessagingPartitions=1"),
    ("/components", "ip_masking_enabled=true"),
    ("/sqlDatabases/containers", "partition_key_kind=Hash resource.partitionKey.kind=Hash"),
    ("/authConfigs", "identityProviders.azureActiveDirectory.enabled=true login.tokenStore.enabled=false"),
    ("/authConfigs", "httpSettings.requireHttps=true globalValidation.redirectToProvider=azureactivedirectory"),
];

/// The default of a setting whose path has no names or numbers of items in it.
pub fn of(arm_type: &str, setting: &str) -> Option<&'static str> {
    let arm_type = arm_type.to_lowercase();
    let own = DEFAULTS.iter().filter(|(end, _)| arm_type.ends_with(&end.to_lowercase()));
    let mut pairs = own.flat_map(|(_, settings)| settings.split(' ')).filter_map(|pair| pair.split_once('='));
    pairs.find(|(path, _)| path.eq_ignore_ascii_case(setting)).map(|(_, default)| default)
}
