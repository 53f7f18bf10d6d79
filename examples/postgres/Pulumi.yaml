name: postgres
runtime: yaml
description: Roles, databases, schemas and grants on a PostgreSQL server

config:
  reportsEncoding:
    type: string
  ordersReader:
    type: string

resources:
  app-password:
    type: belay:random:String
    properties:
      length: 24
      secret: true

  app:
    type: postgresql_role
    properties:
      name: app
      login: true
      password: ${app-password.result}

  team:
    type: postgresql_role
    forEach: [analysts, support]
    properties:
      name: ${each.key}

  shop:
    type: postgresql_database
    properties:
      name: shop
      owner: ${app.name}

  orders:
    type: postgresql_schema
    properties:
      name: orders
      database: ${shop.name}
      owner: ${app.name}

  read-orders:
    type: postgresql_grant
    properties:
      role: ${ordersReader}
      database: ${shop.name}
      schema: ${orders.name}
      object_type: schema
      privileges: [USAGE]
    options:
      dependsOn: ["${team}"]

  reports:
    type: postgresql_database
    properties:
      name: reports
      owner: ${app.name}
      encoding: ${reportsEncoding}
      lc_collate: C
      lc_ctype: C

  monthly:
    type: postgresql_schema
    properties:
      name: monthly
      database: ${reports.name}
      owner: ${app.name}

  read-monthly:
    type: postgresql_grant
    properties:
      role: ${team["analysts"].name}
      database: ${reports.name}
      schema: ${monthly.name}
      object_type: schema
      privileges: [USAGE]

outputs:
  appPassword: ${app-password.result}
