name: hidden-records
description: DNS records that are made inside apply()
runtime:
  name: nodejs
  options:
    tsconfig: ../tsconfig.json
