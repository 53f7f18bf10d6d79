# Fifteen resources like those of examples/aws-network, in the part of YAML that OpenTofu can share.
vpc: {type: aws_vpc, properties: {cidr_block: 10.0.0.0/16}}
gateway: {type: aws_internet_gateway, properties: {vpc_id: "${vpc.id}"}}
public_a: {type: aws_subnet, properties: {vpc_id: "${vpc.id}", cidr_block: 10.0.1.0/24}}
public_b: {type: aws_subnet, properties: {vpc_id: "${vpc.id}", cidr_block: 10.0.2.0/24}}
private: {type: aws_subnet, properties: {vpc_id: "${vpc.id}", cidr_block: 10.0.10.0/24}}
routes: {type: aws_route_table, properties: {vpc_id: "${vpc.id}"}}
route:
  type: aws_route
  properties:
    {route_table_id: "${routes.id}", destination_cidr_block: 0.0.0.0/0, gateway_id: "${gateway.id}"}
routes_a:
  type: aws_route_table_association
  properties: {route_table_id: "${routes.id}", subnet_id: "${public_a.id}"}
routes_b:
  type: aws_route_table_association
  properties: {route_table_id: "${routes.id}", subnet_id: "${public_b.id}"}
web: {type: aws_security_group, properties: {name: web, vpc_id: "${vpc.id}"}}
ingress:
  type: aws_vpc_security_group_ingress_rule
  properties:
    {security_group_id: "${web.id}", ip_protocol: tcp, from_port: 443, to_port: 443, cidr_ipv4: 0.0.0.0/0}
egress:
  type: aws_vpc_security_group_egress_rule
  properties:
    {security_group_id: "${web.id}", ip_protocol: tcp, from_port: 443, to_port: 443, cidr_ipv4: 10.0.0.0/16}
logs: {type: aws_s3_bucket, properties: {bucket: logs}}
role:
  type: aws_iam_role
  properties:
    name: web
    assume_role_policy: >-
      {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole",
      "Principal": {"Service": "ec2.amazonaws.com"}}]}
policy:
  type: aws_iam_role_policy
  properties:
    name: logs
    role: ${role.name}
    policy: >-
      {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:PutObject",
      "Resource": "${logs.arn}/*"}]}
