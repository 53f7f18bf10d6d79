# The unique keys of resource types, and which types hold data. docs/collisions.md has the format.
# A wrong key is worse than a missing one: it makes belay delete first.

# Local files

belay:local:File:
  also: belay:local:Directory
  unique: {local path: "path:path"}
  global: true
local_file:
  also: [local_sensitive_file, "local:index:File", "local:index:SensitiveFile"]
  unique: {local path: "filename:path"}
  global: true
