pulumi-nodejs:dynamic/firewall:Rule:
  unique: number
