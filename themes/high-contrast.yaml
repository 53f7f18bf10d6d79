# Bright colours and no greys, for a dark background.
extends: monochrome
styles:
  muted: default
  type: default
  edge: default
  same: default
  border: default
  accent: bold 51
  source: 51
  cause: bold 226
  blast: bold 213
  create: bold 46
  update: bold 226
  replace: bold 213
  delete: bold 210
  read: bold 51
  added: 46
  removed: 210
  added-word: bold 16 on 46
  removed-word: bold 16 on 210
  ok: bold 46
  running: bold 51
  warning: bold 226
  danger: bold 210
  focus: bold 51
  alarm: bold 16 on 210
  match: bold 16 on 226
