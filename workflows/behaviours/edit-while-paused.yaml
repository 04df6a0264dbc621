title: Does a resumed node see an edit that was made during the pause?
state:
  x: {default: 0}
  y: {default: 0}
nodes:
  a: {set: {x: 1}}
  b: {compute: {y: x}, pause: before}
edges:
  - START -> a -> b -> END
steps: [run, {edit: {x: 5}}, inspect, resume]
