name: shop
runtime: yaml
description: A small web shop. Its services are pretend, but belay really deploys them.

config:
  cidr:
    type: string
  hostnames:
    type: List<string>

resources:
  network:
    type: belay:local:Command
    properties:
      create: ./service start network
      delete: ./service stop network
      triggers:
        cidr: ${cidr}
    options:
      deleteBeforeReplace: true

  data-subnet:
    type: belay:local:Command
    properties:
      create: ./service start data-subnet
      delete: ./service stop data-subnet
      triggers:
        network: ${network.stdout}

  app-subnet:
    type: belay:local:Command
    properties:
      create: ./service start app-subnet
      delete: ./service stop app-subnet
      triggers:
        network: ${network.stdout}

  orders-volume:
    type: belay:local:Directory
    properties:
      path: orders-on-${data-subnet.stdout}

  orders-db:
    type: belay:local:Command
    properties:
      create: ./service start orders-db
      delete: ./service stop orders-db
      triggers:
        volume: ${orders-volume.path}

  cache:
    type: belay:local:Command
    properties:
      create: ./service start cache
      delete: ./service stop cache
      triggers:
        subnet: ${data-subnet.stdout}

  api:
    type: belay:local:Command
    properties:
      create: ./service start api
      update: ./service reload api
      delete: ./service stop api
      environment:
        DATABASE: ${orders-db.stdout}
        CACHE: ${cache.stdout}
      triggers:
        subnet: ${app-subnet.stdout}

  load-balancer:
    type: belay:local:Command
    properties:
      create: ./service start load-balancer
      update: ./service reload load-balancer
      delete: ./service stop load-balancer
      environment:
        BACKEND: ${api.stdout}

  zone:
    type: belay:local:Directory
    properties:
      path: dns

  record:
    type: belay:local:File
    forEach: ${hostnames}
    properties:
      path: ${zone.path}/${each.key}.zone
      content: |
        ${each.key} 300 IN CNAME edge.shop.example.

  # A rule's number is its file's name, so two rules cannot share one.
  firewall:
    type: belay:local:Directory
    properties:
      path: firewall

  allow-https:
    type: belay:local:File
    properties:
      path: ${firewall.path}/100.rule
      content: allow tcp 443 from 0.0.0.0/0

  block-scanners:
    type: belay:local:File
    properties:
      path: ${firewall.path}/200.rule
      content: deny all from 203.0.113.0/24

  ssh-rule:
    type: belay:local:File
    properties:
      path: ${firewall.path}/300.rule
      content: allow tcp 22 from 198.51.100.7/32

  monitoring:
    type: belay:local:Directory
    properties:
      path: monitoring

  alerts:
    type: belay:local:File
    properties:
      path: ${monitoring.path}/alerts.json
      content: |
        {
          "notify": "on-call@shop.example",
          "rules": [
            {"name": "checkout-errors", "above": 0.02, "for": "5m", "page": true},
            {"name": "slow-search", "above": 800, "for": "15m", "page": false},
            {"name": "disk-full", "above": 0.9, "for": "10m", "page": true}
          ]
        }

  site-id:
    type: belay:random:String
    properties:
      length: 8

  dashboard:
    type: belay:local:File
    properties:
      path: ${monitoring.path}/dashboard.yaml
      content: |
        site: ${site-id.result}
        panels: [orders, latency, errors]

outputs:
  loadBalancer: ${load-balancer.stdout}
  database: ${orders-db.stdout}
