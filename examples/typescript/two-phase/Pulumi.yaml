name: two-phase
description: An app that is bound to a certificate that needs the app
runtime:
  name: nodejs
  options:
    tsconfig: ../tsconfig.json
