title: A draft is saved once, and only if that revision of it was approved
state:
  text: {default: ""}
  revision: {default: 0}
  decision: {}
  receipt: {}
  recorded: {}
nodes:
  prepare: {set: {text: Pay 100 to Acme, revision: 1}}
  review: {pause: {ask: Approve this draft?, into: decision}}
  save: {effect: {id: "draft-{revision}", write: [text, revision], into: receipt}}
  record: {compute: {recorded: receipt}}
edges:
  - START -> prepare -> review
  - save -> record -> END
routes:
  review:
    - {if: 'decision == {"verdict": "approve", "revision": revision}', to: save}
    - {to: END}
steps:
  - run
  - resume: {verdict: approve, revision: 1}
