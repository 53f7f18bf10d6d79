name: unexplained-replace
description: A message bus that nobody touched is to be replaced
runtime:
  name: nodejs
  options:
    tsconfig: ../tsconfig.json
