# No colour at all. NO_COLOR selects it.
styles:
  text: default
  muted: dim
  strong: bold
  accent: bold
  type: dim
  source: underline
  edge: dim
  cause: bold
  blast: default
  same: dim
  create: default
  update: default
  replace: bold
  delete: bold
  read: default
  added: default
  removed: default
  added-word: reverse
  removed-word: reverse
  unknown: italic
  secret: italic
  ok: default
  running: bold
  warning: bold
  danger: bold
  border: dim
  focus: bold
  badge: bold reverse
  alarm: bold reverse
  selection: reverse
  echo: bold
  match: bold underline
