title: Does a subgraph read and write its parent's state?
state:
  x: {default: 0}
nodes:
  a: {set: {x: 1}}
  sub:
    graph:
      nodes:
        inner: {compute: {x: x + 10}}
      edges:
        - START -> inner -> END
  b: {compute: {x: x * 2}}
edges:
  - START -> a -> sub -> b -> END
