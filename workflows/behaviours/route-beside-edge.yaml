title: Does a static edge still fire when its node also has a route?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  always: {set: {log: [always]}}
  routed: {set: {log: [routed]}}
edges:
  - START -> a -> always -> END
  - routed -> END
routes:
  a:
    - {to: routed}
