name: rename-and-swap
description: Firewall rules that are renamed, and that swap numbers
runtime:
  name: nodejs
  options:
    tsconfig: ../tsconfig.json
