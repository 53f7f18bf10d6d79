# The unique keys of resource types, and which types hold data. docs/collisions.md has the format.
# A wrong key is worse than a missing one: it makes belay delete first.

# Local files

belay:local:File:
  also: belay:local:Directory
  unique:
    - local path: path:path
  global: true
local_file:
  also: [local_sensitive_file, local:index/file:File, local:index/sensitiveFile:SensitiveFile]
  unique:
    - local path: filename:path
  global: true
  upsert: true

# AWS: identity

aws_iam_role:
  also: aws:iam/role:Role
  unique: name:lower
aws_iam_user:
  also: aws:iam/user:User
  unique: name:lower
aws_iam_group:
  also: aws:iam/group:Group
  unique: name:lower
aws_iam_policy:
  also: aws:iam/policy:Policy
  unique: name:lower
aws_iam_instance_profile:
  also: aws:iam/instanceProfile:InstanceProfile
  unique: name:lower
aws_iam_openid_connect_provider:
  also: aws:iam/openIdConnectProvider:OpenIdConnectProvider
  unique: url
aws_iam_role_policy:
  also: aws:iam/rolePolicy:RolePolicy
  unique: role name
  upsert: true
aws_iam_user_policy:
  also: aws:iam/userPolicy:UserPolicy
  unique: user name
  upsert: true
aws_iam_group_policy:
  also: aws:iam/groupPolicy:GroupPolicy
  unique: group name
  upsert: true
aws_iam_role_policy_attachment:
  also: aws:iam/rolePolicyAttachment:RolePolicyAttachment
  unique: role policy_arn
  upsert: true
aws_iam_user_policy_attachment:
  also: aws:iam/userPolicyAttachment:UserPolicyAttachment
  unique: user policy_arn
  upsert: true
aws_iam_group_policy_attachment:
  also: aws:iam/groupPolicyAttachment:GroupPolicyAttachment
  unique: group policy_arn
  upsert: true
aws_kms_key:
  also: aws:kms/key:Key
  data: true
aws_kms_alias:
  also: aws:kms/alias:Alias
  unique: name region?
aws_secretsmanager_secret:
  also: aws:secretsmanager/secret:Secret
  unique: name region?
  data: true
aws_ssm_parameter:
  also: aws:ssm/parameter:Parameter
  unique: name region?
aws_cognito_user_pool:
  also: aws:cognito/userPool:UserPool
  data: true
aws_key_pair:
  also: aws:ec2/keyPair:KeyPair
  unique: key_name region?

# AWS: network

aws_subnet:
  also: aws:ec2/subnet:Subnet
  unique:
    - vpc_id cidr_block
    - vpc_id ipv6_cidr_block
aws_internet_gateway:
  also: aws:ec2/internetGateway:InternetGateway
  unique: vpc_id
aws_nat_gateway:
  also: aws:ec2/natGateway:NatGateway
  unique: allocation_id
aws_route:
  also: aws:ec2/route:Route
  unique: route_table_id
    destination_cidr_block|destination_ipv6_cidr_block|destination_prefix_list_id
aws_route_table_association:
  also: aws:ec2/routeTableAssociation:RouteTableAssociation
  unique: subnet_id|gateway_id
aws_network_acl_rule:
  also: aws:ec2/networkAclRule:NetworkAclRule
  unique: network_acl_id rule_number egress?
aws_security_group:
  also: aws:ec2/securityGroup:SecurityGroup
  unique: vpc_id name:lower
aws_security_group_rule:
  also: aws:ec2/securityGroupRule:SecurityGroupRule
  unique:
    - aws security group rule: security_group_id type protocol:protocol from_port=0 to_port=0
        cidr_blocks|ipv6_cidr_blocks|prefix_list_ids|source_security_group_id
    - security_group_id type protocol:protocol from_port=0 to_port=0 self
aws_vpc_security_group_ingress_rule:
  also: aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule
  unique:
    - aws security group rule: security_group_id =ingress ip_protocol:protocol from_port=0 to_port=0
        cidr_ipv4|cidr_ipv6|prefix_list_id|referenced_security_group_id
aws_vpc_security_group_egress_rule:
  also: aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule
  unique:
    - aws security group rule: security_group_id =egress ip_protocol:protocol from_port=0 to_port=0
        cidr_ipv4|cidr_ipv6|prefix_list_id|referenced_security_group_id
aws_lb:
  also: [aws_alb, aws:lb/loadBalancer:LoadBalancer, aws:alb/loadBalancer:LoadBalancer]
  unique: name region?
aws_lb_target_group:
  also: [aws_alb_target_group, aws:lb/targetGroup:TargetGroup, aws:alb/targetGroup:TargetGroup]
  unique: name region?
aws_lb_listener:
  also: [aws_alb_listener, aws:lb/listener:Listener, aws:alb/listener:Listener]
  unique: load_balancer_arn port
aws_lb_listener_rule:
  also: [aws_alb_listener_rule, aws:lb/listenerRule:ListenerRule, aws:alb/listenerRule:ListenerRule]
  unique: listener_arn priority
aws_lb_target_group_attachment:
  also: [aws_alb_target_group_attachment, aws:lb/targetGroupAttachment:TargetGroupAttachment]
  unique: target_group_arn target_id port?
aws_route53_record:
  also: aws:route53/record:Record
  unique: zone_id name:dns type set_identifier?
  global: true
aws_cloudfront_distribution:
  also: aws:cloudfront/distribution:Distribution
  unique: aliases:dns
  global: true
aws_api_gateway_stage:
  unique: rest_api_id stage_name
aws:apigateway/stage:Stage:
  unique: restApi stageName
aws_apigatewayv2_stage:
  also: aws:apigatewayv2/stage:Stage
  unique: api_id name
aws_apigatewayv2_route:
  also: aws:apigatewayv2/route:Route
  unique: api_id route_key

# AWS: compute

aws_autoscaling_group:
  also: aws:autoscaling/group:Group
  unique: name region?
aws_launch_template:
  also: aws:ec2/launchTemplate:LaunchTemplate
  unique: name region?
aws_volume_attachment:
  also: aws:ec2/volumeAttachment:VolumeAttachment
  unique: instance_id device_name
aws_lambda_function:
  unique: function_name region?
aws:lambda/function:Function:
  unique: name region?
aws_lambda_alias:
  also: aws:lambda/alias:Alias
  unique: function_name name region?
aws_lambda_permission:
  unique: function_name statement_id qualifier? region?
aws:lambda/permission:Permission:
  unique: function statementId qualifier? region?
aws_ecs_cluster:
  also: aws:ecs/cluster:Cluster
  unique: name region?
aws_ecs_service:
  also: aws:ecs/service:Service
  unique: cluster name region?
aws_eks_cluster:
  also: aws:eks/cluster:Cluster
  unique: name region?
  data: true
aws_eks_node_group:
  also: aws:eks/nodeGroup:NodeGroup
  unique: cluster_name node_group_name region?
aws_eks_addon:
  also: aws:eks/addon:Addon
  unique: cluster_name addon_name region?
aws_sfn_state_machine:
  also: aws:sfn/stateMachine:StateMachine
  unique: name region?

# AWS: storage

aws_s3_bucket:
  also: [aws:s3/bucket:Bucket, aws:s3/bucketV2:BucketV2]
  unique: bucket
  global: true
  data: true
aws_s3_object:
  also: [aws_s3_bucket_object, aws:s3/bucketObject:BucketObject,
    aws:s3/bucketObjectv2:BucketObjectv2]
  unique: bucket key
  global: true
  upsert: true
aws_s3_bucket_policy:
  also: aws:s3/bucketPolicy:BucketPolicy
  unique: bucket
  global: true
  upsert: true
aws_s3_bucket_public_access_block:
  also: aws:s3/bucketPublicAccessBlock:BucketPublicAccessBlock
  unique: bucket
  global: true
aws_s3_bucket_versioning:
  also: [aws:s3/bucketVersioning:BucketVersioning, aws:s3/bucketVersioningV2:BucketVersioningV2]
  unique: bucket
  global: true
aws_s3_bucket_lifecycle_configuration:
  also: [aws:s3/bucketLifecycleConfiguration:BucketLifecycleConfiguration,
    aws:s3/bucketLifecycleConfigurationV2:BucketLifecycleConfigurationV2]
  unique: bucket
  global: true
aws_s3_bucket_server_side_encryption_configuration:
  also: [aws:s3/bucketServerSideEncryptionConfiguration:BucketServerSideEncryptionConfiguration,
    aws:s3/bucketServerSideEncryptionConfigurationV2:BucketServerSideEncryptionConfigurationV2]
  unique: bucket
  global: true
aws_s3_bucket_notification:
  also: aws:s3/bucketNotification:BucketNotification
  unique: bucket
  global: true
aws_ebs_volume:
  also: aws:ebs/volume:Volume
  data: true
aws_efs_file_system:
  also: aws:efs/fileSystem:FileSystem
  unique: creation_token region?
  data: true
aws_efs_mount_target:
  also: aws:efs/mountTarget:MountTarget
  unique: file_system_id subnet_id
aws_ecr_repository:
  also: aws:ecr/repository:Repository
  unique: name region?
  data: true
aws_backup_vault:
  also: aws:backup/vault:Vault
  unique: name region?
  data: true

# AWS: databases

aws_db_instance:
  also: aws:rds/instance:Instance
  unique:
    - aws database instance: identifier:lower region?
  data: true
aws_rds_cluster_instance:
  also: aws:rds/clusterInstance:ClusterInstance
  unique:
    - aws database instance: identifier:lower region?
aws_rds_cluster:
  also: aws:rds/cluster:Cluster
  unique: cluster_identifier:lower region?
  data: true
aws_db_subnet_group:
  also: aws:rds/subnetGroup:SubnetGroup
  unique: name:lower region?
aws_db_parameter_group:
  also: aws:rds/parameterGroup:ParameterGroup
  unique: name:lower region?
aws_rds_cluster_parameter_group:
  also: aws:rds/clusterParameterGroup:ClusterParameterGroup
  unique: name:lower region?
aws_docdb_cluster:
  also: aws:docdb/cluster:Cluster
  unique: cluster_identifier:lower region?
  data: true
aws_dynamodb_table:
  also: aws:dynamodb/table:Table
  unique: name region?
  data: true
aws_elasticache_cluster:
  also: aws:elasticache/cluster:Cluster
  unique: cluster_id:lower region?
  data: true
aws_elasticache_replication_group:
  also: aws:elasticache/replicationGroup:ReplicationGroup
  unique: replication_group_id:lower region?
  data: true
aws_elasticache_subnet_group:
  also: aws:elasticache/subnetGroup:SubnetGroup
  unique: name:lower region?
aws_opensearch_domain:
  also: [aws_elasticsearch_domain, aws:opensearch/domain:Domain, aws:elasticsearch/domain:Domain]
  unique: domain_name region?
  data: true
aws_redshift_cluster:
  also: aws:redshift/cluster:Cluster
  unique: cluster_identifier:lower region?
  data: true

# AWS: messages and monitoring

aws_sqs_queue:
  also: aws:sqs/queue:Queue
  unique: name region?
  data: true
  upsert: true
aws_sqs_queue_policy:
  also: aws:sqs/queuePolicy:QueuePolicy
  unique: queue_url
  upsert: true
aws_sqs_queue_redrive_policy:
  also: aws:sqs/redrivePolicy:RedrivePolicy
  unique: queue_url
aws_sns_topic:
  also: aws:sns/topic:Topic
  unique: name region?
  upsert: true
aws_sns_topic_policy:
  also: aws:sns/topicPolicy:TopicPolicy
  unique: arn
  upsert: true
aws_sns_topic_subscription:
  unique: topic_arn protocol endpoint
aws:sns/topicSubscription:TopicSubscription:
  unique: topic protocol endpoint
aws_kinesis_stream:
  also: aws:kinesis/stream:Stream
  unique: name region?
  data: true
aws_msk_cluster:
  also: aws:msk/cluster:Cluster
  unique: cluster_name region?
  data: true
aws_cloudwatch_log_group:
  also: aws:cloudwatch/logGroup:LogGroup
  unique: name region?
  data: true
aws_cloudwatch_metric_alarm:
  unique: alarm_name region?
  upsert: true
aws:cloudwatch/metricAlarm:MetricAlarm:
  unique: name region?
aws_cloudwatch_event_rule:
  also: aws:cloudwatch/eventRule:EventRule
  unique: name event_bus_name=default region?
  upsert: true
aws_cloudwatch_event_target:
  also: aws:cloudwatch/eventTarget:EventTarget
  unique: rule target_id event_bus_name=default region?

# Azure, where names ignore case

azurerm_resource_group:
  also: azure:core/resourceGroup:ResourceGroup
  unique: name:lower
  data: true
azurerm_virtual_network:
  also: azure:network/virtualNetwork:VirtualNetwork
  unique: resource_group_name:lower name:lower
azurerm_subnet:
  also: azure:network/subnet:Subnet
  unique:
    - resource_group_name:lower virtual_network_name:lower name:lower
    - resource_group_name:lower virtual_network_name:lower address_prefixes
azurerm_network_security_group:
  also: azure:network/networkSecurityGroup:NetworkSecurityGroup
  unique: resource_group_name:lower name:lower
azurerm_network_security_rule:
  also: azure:network/networkSecurityRule:NetworkSecurityRule
  unique:
    - resource_group_name:lower network_security_group_name:lower name:lower
    - resource_group_name:lower network_security_group_name:lower direction:lower priority
azurerm_subnet_network_security_group_association:
  also: azure:network/subnetNetworkSecurityGroupAssociation:SubnetNetworkSecurityGroupAssociation
  unique: subnet_id:lower
azurerm_network_interface:
  also: azure:network/networkInterface:NetworkInterface
  unique: resource_group_name:lower name:lower
azurerm_public_ip:
  also: azure:network/publicIp:PublicIp
  unique: resource_group_name:lower name:lower
azurerm_dns_zone:
  also: azure:dns/zone:Zone
  unique: resource_group_name:lower name:dns
azurerm_dns_a_record:
  also: azure:dns/aRecord:ARecord
  unique: resource_group_name:lower zone_name:dns name:lower
azurerm_dns_cname_record:
  also: azure:dns/cNameRecord:CNameRecord
  unique: resource_group_name:lower zone_name:dns name:lower
azurerm_dns_txt_record:
  also: azure:dns/txtRecord:TxtRecord
  unique: resource_group_name:lower zone_name:dns name:lower
azurerm_linux_virtual_machine:
  also: [azurerm_windows_virtual_machine, azure:compute/linuxVirtualMachine:LinuxVirtualMachine,
    azure:compute/windowsVirtualMachine:WindowsVirtualMachine]
  unique: resource_group_name:lower name:lower
azurerm_kubernetes_cluster:
  also: azure:containerservice/kubernetesCluster:KubernetesCluster
  unique: resource_group_name:lower name:lower
  data: true
azurerm_container_app:
  also: azure:containerapp/app:App
  unique: resource_group_name:lower name:lower
azurerm_service_plan:
  also: azure:appservice/servicePlan:ServicePlan
  unique: resource_group_name:lower name:lower
azurerm_linux_web_app:
  also: [azurerm_windows_web_app, azurerm_linux_function_app, azurerm_windows_function_app,
    azure:appservice/linuxWebApp:LinuxWebApp, azure:appservice/windowsWebApp:WindowsWebApp,
    azure:appservice/linuxFunctionApp:LinuxFunctionApp,
    azure:appservice/windowsFunctionApp:WindowsFunctionApp]
  unique: resource_group_name:lower name:lower
azurerm_user_assigned_identity:
  also: azure:authorization/userAssignedIdentity:UserAssignedIdentity
  unique: resource_group_name:lower name:lower
azurerm_role_assignment:
  also: azure:authorization/assignment:Assignment
  unique: scope:lower principal_id:lower role_definition_name|role_definition_id:lower
azurerm_managed_disk:
  also: azure:compute/managedDisk:ManagedDisk
  unique: resource_group_name:lower name:lower
  data: true
azurerm_storage_account:
  also: azure:storage/account:Account
  unique:
    - azure storage account: name:lower
  global: true
  data: true
azurerm_storage_container:
  also: azure:storage/container:Container
  unique: storage_account_id|storage_account_name:lower name
  data: true
azurerm_container_registry:
  also: azure:containerservice/registry:Registry
  unique:
    - azure registry: name:lower
  global: true
  data: true
azurerm_key_vault:
  also: azure:keyvault/keyVault:KeyVault
  unique:
    - azure key vault: name:lower
  global: true
  data: true
azurerm_key_vault_secret:
  also: azure:keyvault/secret:Secret
  unique: key_vault_id:lower name:lower
azurerm_cosmosdb_account:
  also: azure:cosmosdb/account:Account
  unique:
    - azure cosmos account: name:lower
  global: true
  data: true
azurerm_mssql_server:
  also: azure:mssql/server:Server
  unique:
    - azure sql server: name:lower
  global: true
  data: true
azurerm_mssql_database:
  also: azure:mssql/database:Database
  unique: server_id:lower name:lower
  data: true
azurerm_postgresql_flexible_server:
  also: azure:postgresql/flexibleServer:FlexibleServer
  unique: name:lower
  global: true
  data: true
azurerm_postgresql_flexible_server_database:
  also: azure:postgresql/flexibleServerDatabase:FlexibleServerDatabase
  unique: server_id:lower name
  data: true
azurerm_mysql_flexible_server:
  also: azure:mysql/flexibleServer:FlexibleServer
  unique: name:lower
  global: true
  data: true
azurerm_redis_cache:
  also: azure:redis/cache:Cache
  unique: name:lower
  global: true
  data: true
azurerm_servicebus_namespace:
  also: azure:servicebus/namespace:Namespace
  unique:
    - azure service bus: name:lower
  global: true
  data: true
azurerm_servicebus_queue:
  also: azure:servicebus/queue:Queue
  unique: namespace_id:lower name:lower
  data: true
azurerm_log_analytics_workspace:
  also: azure:operationalinsights/analyticsWorkspace:AnalyticsWorkspace
  unique: resource_group_name:lower name:lower
  data: true

# Azure, through Pulumi's native provider

azure-native:resources:ResourceGroup:
  unique: resourceGroupName:lower
  data: true
azure-native:network:VirtualNetwork:
  unique: resourceGroupName:lower virtualNetworkName:lower
azure-native:network:Subnet:
  unique:
    - resourceGroupName:lower virtualNetworkName:lower subnetName:lower
    - resourceGroupName:lower virtualNetworkName:lower addressPrefix|addressPrefixes
azure-native:network:NetworkSecurityGroup:
  unique: resourceGroupName:lower networkSecurityGroupName:lower
azure-native:network:SecurityRule:
  unique:
    - resourceGroupName:lower networkSecurityGroupName:lower securityRuleName:lower
    - resourceGroupName:lower networkSecurityGroupName:lower direction:lower priority
azure-native:network:PublicIPAddress:
  unique: resourceGroupName:lower publicIpAddressName:lower
azure-native:dns:RecordSet:
  unique: resourceGroupName:lower zoneName:dns relativeRecordSetName:lower recordType
azure-native:compute:VirtualMachine:
  unique: resourceGroupName:lower vmName:lower
azure-native:compute:Disk:
  unique: resourceGroupName:lower diskName:lower
  data: true
azure-native:containerservice:ManagedCluster:
  unique: resourceGroupName:lower resourceName:lower
  data: true
azure-native:app:ContainerApp:
  unique: resourceGroupName:lower containerAppName:lower
azure-native:web:WebApp:
  unique: resourceGroupName:lower name:lower
azure-native:authorization:RoleAssignment:
  unique: scope:lower principalId:lower roleDefinitionId:lower
azure-native:storage:StorageAccount:
  unique:
    - azure storage account: accountName:lower
  global: true
  data: true
azure-native:storage:BlobContainer:
  unique: accountName:lower containerName
  global: true
  data: true
azure-native:containerregistry:Registry:
  unique:
    - azure registry: registryName:lower
  global: true
  data: true
azure-native:keyvault:Vault:
  unique:
    - azure key vault: vaultName:lower
  global: true
  data: true
azure-native:cosmosdb:DatabaseAccount:
  unique:
    - azure cosmos account: accountName:lower
  global: true
  data: true
azure-native:sql:Server:
  unique:
    - azure sql server: serverName:lower
  global: true
  data: true
azure-native:sql:Database:
  unique: serverName:lower databaseName:lower
  global: true
  data: true
azure-native:dbforpostgresql:Server:
  unique: resourceGroupName:lower serverName:lower
  data: true
azure-native:servicebus:Namespace:
  unique:
    - azure service bus: namespaceName:lower
  global: true
  data: true
azure-native:servicebus:Queue:
  unique: namespaceName:lower queueName:lower
  global: true
  data: true

# Google Cloud

google_project:
  also: gcp:organizations/project:Project
  unique: project_id
  global: true
  data: true
google_project_service:
  also: gcp:projects/service:Service
  unique: service project?
google_service_account:
  also: gcp:serviceaccount/account:Account
  unique: account_id project?
google_project_iam_member:
  also: gcp:projects/iAMMember:IAMMember
  unique: project role member condition.title? condition.expression?
google_project_iam_binding:
  also: gcp:projects/iAMBinding:IAMBinding
  unique: project role condition.title? condition.expression?
google_storage_bucket_iam_member:
  also: gcp:storage/bucketIAMMember:BucketIAMMember
  unique: bucket role member condition.title? condition.expression?
google_compute_network:
  also: gcp:compute/network:Network
  unique: name project?
google_compute_subnetwork:
  also: gcp:compute/subnetwork:Subnetwork
  unique: name region? project?
google_compute_firewall:
  also: gcp:compute/firewall:Firewall
  unique: name project?
google_compute_address:
  also: gcp:compute/address:Address
  unique: name region? project?
google_compute_global_address:
  also: gcp:compute/globalAddress:GlobalAddress
  unique: name project?
google_compute_router:
  also: gcp:compute/router:Router
  unique: name region? project?
google_compute_instance:
  also: gcp:compute/instance:Instance
  unique: name zone? project?
google_compute_instance_template:
  also: gcp:compute/instanceTemplate:InstanceTemplate
  unique: name project?
google_compute_disk:
  also: gcp:compute/disk:Disk
  unique: name zone? project?
  data: true
google_dns_managed_zone:
  also: gcp:dns/managedZone:ManagedZone
  unique: name project?
google_dns_record_set:
  also: gcp:dns/recordSet:RecordSet
  unique: managed_zone name:dns type project?
google_container_cluster:
  also: gcp:container/cluster:Cluster
  unique: name location? project?
  data: true
google_container_node_pool:
  also: gcp:container/nodePool:NodePool
  unique: cluster name location? project?
google_cloud_run_v2_service:
  also: [google_cloud_run_service, gcp:cloudrunv2/service:Service, gcp:cloudrun/service:Service]
  unique: name location project?
google_cloudfunctions2_function:
  also: gcp:cloudfunctionsv2/function:Function
  unique: name location project?
google_storage_bucket:
  also: gcp:storage/bucket:Bucket
  unique: name
  global: true
  data: true
google_storage_bucket_object:
  also: gcp:storage/bucketObject:BucketObject
  unique: bucket name
  global: true
google_artifact_registry_repository:
  also: gcp:artifactregistry/repository:Repository
  unique: repository_id location? project?
  data: true
google_sql_database_instance:
  also: gcp:sql/databaseInstance:DatabaseInstance
  unique: name project?
  data: true
google_sql_database:
  also: gcp:sql/database:Database
  unique: instance name project?
  data: true
google_sql_user:
  also: gcp:sql/user:User
  unique: instance name host? project?
google_bigquery_dataset:
  also: gcp:bigquery/dataset:Dataset
  unique: dataset_id project?
  data: true
google_bigquery_table:
  also: gcp:bigquery/table:Table
  unique: dataset_id table_id project?
  data: true
google_spanner_database:
  also: gcp:spanner/database:Database
  unique: instance name project?
  data: true
google_redis_instance:
  also: gcp:redis/instance:Instance
  unique: name region? project?
  data: true
google_pubsub_topic:
  also: gcp:pubsub/topic:Topic
  unique: name project?
google_pubsub_subscription:
  also: gcp:pubsub/subscription:Subscription
  unique: name project?
  data: true
google_secret_manager_secret:
  also: gcp:secretmanager/secret:Secret
  unique: secret_id project?
  data: true
google_kms_crypto_key:
  also: gcp:kms/cryptoKey:CryptoKey
  unique: key_ring name
  data: true

# Kubernetes

kubernetes_namespace_v1:
  also: [kubernetes_namespace, kubernetes:core/v1:Namespace]
  unique: metadata.name
  data: true
kubernetes_config_map_v1:
  also: [kubernetes_config_map, kubernetes:core/v1:ConfigMap]
  unique: metadata.name metadata.namespace?
kubernetes_secret_v1:
  also: [kubernetes_secret, kubernetes:core/v1:Secret]
  unique: metadata.name metadata.namespace?
kubernetes_service_v1:
  also: [kubernetes_service, kubernetes:core/v1:Service]
  unique: metadata.name metadata.namespace?
kubernetes_service_account_v1:
  also: [kubernetes_service_account, kubernetes:core/v1:ServiceAccount]
  unique: metadata.name metadata.namespace?
kubernetes_pod_v1:
  also: [kubernetes_pod, kubernetes:core/v1:Pod]
  unique: metadata.name metadata.namespace?
kubernetes_persistent_volume_v1:
  also: [kubernetes_persistent_volume, kubernetes:core/v1:PersistentVolume]
  unique: metadata.name
  data: true
kubernetes_persistent_volume_claim_v1:
  also: [kubernetes_persistent_volume_claim, kubernetes:core/v1:PersistentVolumeClaim]
  unique: metadata.name metadata.namespace?
  data: true
kubernetes_deployment_v1:
  also: [kubernetes_deployment, kubernetes:apps/v1:Deployment]
  unique: metadata.name metadata.namespace?
kubernetes_stateful_set_v1:
  also: [kubernetes_stateful_set, kubernetes:apps/v1:StatefulSet]
  unique: metadata.name metadata.namespace?
kubernetes_daemon_set_v1:
  also: [kubernetes_daemonset, kubernetes:apps/v1:DaemonSet]
  unique: metadata.name metadata.namespace?
kubernetes_job_v1:
  also: [kubernetes_job, kubernetes:batch/v1:Job]
  unique: metadata.name metadata.namespace?
kubernetes_cron_job_v1:
  also: [kubernetes_cron_job, kubernetes:batch/v1:CronJob]
  unique: metadata.name metadata.namespace?
kubernetes_ingress_v1:
  also: [kubernetes_ingress, kubernetes:networking.k8s.io/v1:Ingress]
  unique: metadata.name metadata.namespace?
kubernetes_network_policy_v1:
  also: [kubernetes_network_policy, kubernetes:networking.k8s.io/v1:NetworkPolicy]
  unique: metadata.name metadata.namespace?
kubernetes_role_v1:
  also: [kubernetes_role, kubernetes:rbac.authorization.k8s.io/v1:Role]
  unique: metadata.name metadata.namespace?
kubernetes_role_binding_v1:
  also: [kubernetes_role_binding, kubernetes:rbac.authorization.k8s.io/v1:RoleBinding]
  unique: metadata.name metadata.namespace?
kubernetes_cluster_role_v1:
  also: [kubernetes_cluster_role, kubernetes:rbac.authorization.k8s.io/v1:ClusterRole]
  unique: metadata.name
kubernetes_cluster_role_binding_v1:
  also: [kubernetes_cluster_role_binding,
    kubernetes:rbac.authorization.k8s.io/v1:ClusterRoleBinding]
  unique: metadata.name
kubernetes_storage_class_v1:
  also: [kubernetes_storage_class, kubernetes:storage.k8s.io/v1:StorageClass]
  unique: metadata.name
kubernetes_pod_disruption_budget_v1:
  also: [kubernetes_pod_disruption_budget, kubernetes:policy/v1:PodDisruptionBudget]
  unique: metadata.name metadata.namespace?
kubernetes_horizontal_pod_autoscaler_v2:
  also: [kubernetes_horizontal_pod_autoscaler_v1, kubernetes:autoscaling/v1:HorizontalPodAutoscaler]
  unique: metadata.name metadata.namespace?
kubernetes_manifest:
  unique: manifest.apiVersion manifest.kind manifest.metadata.name manifest.metadata.namespace?
kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinition:
  unique: metadata.name
  data: true

# PostgreSQL

postgresql_database:
  also: postgresql:index/database:Database
  unique: name
  data: true
postgresql_schema:
  also: postgresql:index/schema:Schema
  unique: name database?
  data: true
postgresql_role:
  also: postgresql:index/role:Role
  unique: name
postgresql_extension:
  also: postgresql:index/extension:Extension
  unique: name database?
postgresql_grant_role:
  also: postgresql:index/grantRole:GrantRole
  unique: role grant_role
postgresql_grant:
  also: postgresql:index/grant:Grant
  unique: database role object_type schema? objects? columns?
postgresql_default_privileges:
  also: postgresql:index/defaultPrivileges:DefaultPrivileges
  unique: database role owner object_type schema?
postgresql_publication:
  also: postgresql:index/publication:Publication
  unique: name database?
postgresql_replication_slot:
  also: postgresql:index/replicationSlot:ReplicationSlot
  unique: name

# Only in the state, with ids that repeat: every password's is "none", and every shuffle's is "-"

random_password:
  also:
    - random_id
    - random_integer
    - random_pet
    - random_shuffle
    - random_string
    - random:index/randomId:RandomId
    - random:index/randomInteger:RandomInteger
    - random:index/randomPassword:RandomPassword
    - random:index/randomPet:RandomPet
    - random:index/randomShuffle:RandomShuffle
    - random:index/randomString:RandomString
    - time_offset
    - time_rotating
    - time_sleep
    - time_static
  virtual: true
