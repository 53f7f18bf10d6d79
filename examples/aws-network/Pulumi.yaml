name: network
runtime: yaml
description: A VPC with public and private subnets, for a web service that keeps logs in S3

config:
  cidr:
    type: string

variables:
  octets:
    fn::split: [".", "${cidr}"]
  prefix: ${octets[0]}.${octets[1]}

resources:
  vpc:
    type: aws_vpc
    properties:
      cidr_block: ${cidr}
      tags:
        Name: shop

  gateway:
    type: aws_internet_gateway
    properties:
      vpc_id: ${vpc.id}

  public:
    type: aws_subnet
    forEach: {a: 1, b: 2}
    properties:
      vpc_id: ${vpc.id}
      cidr_block: ${prefix}.${each.value}.0/24
      availability_zone: us-east-1${each.key}

  private:
    type: aws_subnet
    properties:
      vpc_id: ${vpc.id}
      cidr_block: ${prefix}.10.0/24
      availability_zone: us-east-1a

  routes:
    type: aws_route_table
    properties:
      vpc_id: ${vpc.id}

  default-route:
    type: aws_route
    properties:
      route_table_id: ${routes.id}
      destination_cidr_block: 0.0.0.0/0
      gateway_id: ${gateway.id}

  public-routes:
    type: aws_route_table_association
    forEach: ${public}
    properties:
      route_table_id: ${routes.id}
      subnet_id: ${each.value.id}

  web:
    type: aws_security_group
    properties:
      name: web
      description: Web servers
      vpc_id: ${vpc.id}

  https:
    type: aws_vpc_security_group_ingress_rule
    properties:
      security_group_id: ${web.id}
      ip_protocol: tcp
      from_port: 443
      to_port: 443
      cidr_ipv4: 0.0.0.0/0

  ssh:
    type: aws_vpc_security_group_ingress_rule
    properties:
      security_group_id: ${web.id}
      ip_protocol: tcp
      from_port: 22
      to_port: 22
      cidr_ipv4: ${private.cidr_block}

  logs:
    type: aws_s3_bucket
    properties:
      bucket: shop-web-logs

  web-role:
    type: aws_iam_role
    properties:
      name: web
      assume_role_policy:
        fn::toJSON:
          Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action: sts:AssumeRole
              Principal:
                Service: ec2.amazonaws.com

  write-logs:
    type: aws_iam_role_policy
    properties:
      name: write-logs
      role: ${web-role.name}
      policy:
        fn::toJSON:
          Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action: s3:PutObject
              Resource: ${logs.arn}/*

outputs:
  vpc: ${vpc.id}
  securityGroup: ${web.id}
  logs: ${logs.bucket}
