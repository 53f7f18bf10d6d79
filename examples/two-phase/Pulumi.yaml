name: two-phase
runtime: yaml
description: Two security groups whose inline rules refer to each other

resources:
  vpc:
    type: aws_vpc
    properties:
      cidr_block: 10.0.0.0/16

  # Phase one: `app` is created with no rule about `database`, which does not exist yet.
  app:
    type: aws_security_group
    properties:
      name: app
      vpc_id: ${vpc.id}

  database:
    type: aws_security_group
    properties:
      name: database
      vpc_id: ${vpc.id}
      ingress:
        - protocol: tcp
          from_port: 5432
          to_port: 5432
          security_groups: ["${app.id}"]

  # Phase two: `app` is updated in the same run.
  app-to-database:
    type: belay:index:Patch
    properties:
      target: ${app}
      set:
        egress:
          - protocol: tcp
            from_port: 5432
            to_port: 5432
            security_groups: ["${database.id}"]

outputs:
  app: ${app.id}
  database: ${database.id}
