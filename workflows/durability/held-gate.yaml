title: An approval gate that pauses again between the approval and the save
state:
  text: {default: ""}
  revision: {default: 0}
  decision: {}
nodes:
  prepare: {set: {text: Pay 100 to Acme, revision: 1}}
  review: {pause: {ask: Approve this draft?, into: decision}}
  save: {pause: before}
edges:
  - START -> prepare -> review
  - save -> END
routes:
  review:
    - {if: 'decision == {"verdict": "approve", "revision": revision}', to: save}
    - {to: END}
