title: Ten nodes that take no time, with a pause before the last
state:
  done: {default: 0}
nodes:
  n1: {count: done}
  n2: {count: done}
  n3: {count: done}
  n4: {count: done}
  n5: {count: done}
  n6: {count: done}
  n7: {count: done}
  n8: {count: done}
  n9: {count: done}
  n10: {count: done, pause: before}
edges:
  - START -> n1 -> n2 -> n3 -> n4 -> n5 -> n6 -> n7 -> n8 -> n9 -> n10 -> END
