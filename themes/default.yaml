# Mid-tones that are readable on both dark and light terminals.
styles:
  text: default
  muted: 244
  strong: bold
  accent: bold 32
  type: 244
  source: 31
  edge: 244
  cause: bold 166
  blast: 134
  same: 244
  create: 28
  update: 136
  replace: bold 134
  delete: bold 167
  read: 31
  added: 28
  removed: 167
  added-word: 231 on 22
  removed-word: 231 on 88
  unknown: italic 31
  secret: italic 134
  ok: 28
  running: bold 32
  warning: 136
  danger: bold 167
  border: 242
  focus: 32
  badge: bold 231 on 25
  alarm: bold 231 on 124
  selection: 231 on 24
  echo: bold
  match: 16 on 221
