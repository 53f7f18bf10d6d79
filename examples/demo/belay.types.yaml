# Folders stand in for volumes here, so deleting one is a loss of data.
belay:local:Directory:
  data: true
