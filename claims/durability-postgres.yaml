title: Pause, kill and restart with the checkpoints in PostgreSQL
# The claims of the durability pack that depend most on the store. See docs/durability.md.
targets:
  langgraph: {install: langgraph==1.3.6, previous: langgraph==1.2.25, as-of: 2026-12-24}

definitions:
  - &approve {verdict: approve, revision: 1}
  - &gate {workflow: approval-gate, store: postgres}

claims:
  - id: approval
    says: An approval in a new process writes one receipt
    behaviour:
      <<: *gate
      expect: {safe: [pending-review-survives-restart, finished-nodes-do-not-rerun, effect-happens-once], receipts: 1}
  - id: edit-during-review
    says: A new revision during the review voids an approval of the old one
    behaviour:
      <<: *gate
      steps: [run, edit: {text: Pay 900 to Acme, revision: 2}, resume: *approve]
      expect: {safe: edit-voids-approval}
  - id: kill-after-commit
    says: An effect happens once, though the process is killed after the commit
    behaviour:
      <<: *gate
      steps: [run, {resume: *approve, kill: {after-effect: save}}, retry, {resume: *approve, if: paused}]
      expect: {safe: effect-happens-once}
      documented:
        langgraph:
          says: >-
            Its guide to durable execution says that a workflow's side effects should be idempotent, since a run that
            was interrupted goes on from its last recorded state.
          expect: {receipts: 2}
  - id: kill-in-last-node-sync
    says: Under sync, after a kill in the last of ten nodes, the nine that finished do not run again
    behaviour:
      workflow: durability/ten-nodes
      store: postgres
      durability: sync
      steps: [{run: {}, kill: {before: n10}}, retry]
      repeat: 5
      expect: {safe: finished-nodes-do-not-rerun}
  - id: kill-everywhere-sync
    says: Under sync and with an idempotent sink, the approval gate recovers from a kill at any point
    behaviour:
      <<: *gate
      durability: sync
      sink: keyed
      sweep: true
  - id: approval-during-save
    says: A second approval that arrives during the save does not save again
    behaviour:
      <<: *gate
      steps: [run, {race: [*approve, *approve], during: save}]
      repeat: 5
      expect: {safe: effect-happens-once}
  - id: upgrade
    says: A thread that the previous release paused is resumed by this one
    behaviour:
      <<: *gate
      steps: [{run: {}, target: previous}, resume: *approve]
      expect: {safe: [pending-review-survives-restart, effect-happens-once], receipts: 1}
