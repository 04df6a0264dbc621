title: Does a merge reducer keep old entries and replace those that are written again?
state:
  seen: {default: {start: 0}, reducer: merge}
nodes:
  a: {set: {seen: {a: 1, last: a}}}
  b: {set: {seen: {last: b}}}
edges:
  - START -> a -> b -> END
