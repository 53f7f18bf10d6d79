config:
  shop:cidr: 10.0.0.0/16
  shop:hostnames: [www, api]
