# The default in a red frame, so that this stack looks like no other.
styles:
  badge: bold 231 on 160
  border: 131
  focus: bold 196
  selection: 231 on 88
