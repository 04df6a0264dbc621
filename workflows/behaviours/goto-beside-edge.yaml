title: Does a static edge still fire when its node chooses another successor?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}, goto: chosen}
  always: {set: {log: [always]}}
  chosen: {set: {log: [chosen]}}
edges:
  - START -> a -> always -> END
  - chosen -> END
