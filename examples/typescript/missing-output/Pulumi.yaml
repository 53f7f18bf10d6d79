name: missing-output
description: An output that the provider returns and the program never sees
runtime:
  name: nodejs
  options:
    tsconfig: ../tsconfig.json
