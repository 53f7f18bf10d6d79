# Blue against orange, never red against green. For dark and light terminals.
styles:
  create: 32
  added: 32
  ok: 32
  added-word: 231 on 25
  update: 136
  replace: bold 169
  blast: 169
  secret: italic 169
  delete: bold 166
  removed: 166
  removed-word: 231 on 130
  danger: bold 166
  warning: 136
  cause: bold 136
  accent: bold
  running: bold
  alarm: bold 16 on 214
