title: LangGraph vs vincent
# Every claim has run against the real system: vincent at commit f530c69, on Linux. There `lanes-take-needs` and
# `retry-backoff` are refuted, for unknown fields. That commit is 18 days older than the article, so this is version drift,
# and no error of its author's. Each daemon claim starts its own daemon on loopback, and none runs an agent.
targets:
  langgraph: {install: langgraph==1.3.6, as-of: 2026-12-24}
  vincent:
    executable: vincent
    optional: true
    hint: Install vincent from github.com/lezli01/vincent, and put it on PATH or give --target vincent=PROGRAM

definitions:
  page: &page https://github.com/lezli01/vincent ("LangGraph vs vincent", 2026-09-09)
  langgraph: &of-langgraph {group: LangGraph, source: *page, target: langgraph}
  language: &of-language {group: "vincent's workflow language", source: *page, target: vincent}
  daemon: &of-daemon {group: "vincent's daemon", source: *page, target: vincent}
  validate: &validate
    run: [$target, workflow, validate, flow.yaml, --json]
    env: {VINCENT_CONFIG_DIR: $scratch/config, VINCENT_DATA_DIR: $scratch/data}
    expect: {json: {valid: true}}
  # tasks.py starts a daemon on loopback, adds a task for each workflow named, and prints how they settled.
  with-daemon: &with-daemon
    no-verdict: [1]
    run: [$python, tasks.py, $target, flow]
  driver: &driver {tasks.py: {from: vincent/tasks.py}}
  gate: &gate |
    name: flow
    steps:
      - {id: gate, type: manual, instructions: Go on}
      - {id: after, type: command, run: "true"}

claims:
  - <<: *of-langgraph
    id: nodes-and-conditional-edges
    says: LangGraph has nodes and conditional edges
    behaviour: {workflow: behaviours/route-on-state, expect: {runs: {a: 1, fresh: 1, stale: 0}}}
  - <<: *of-langgraph
    id: cycles
    says: LangGraph has cycles
    behaviour: {workflow: behaviours/cycle, expect: {outcome: completed, runs: {a: 3, b: 3}}}
  - <<: *of-langgraph
    id: subgraphs
    says: LangGraph has subgraphs
    behaviour: {workflow: behaviours/subgraph, expect: {state: {x: 22}, runs: {sub/inner: 1}}}
  - <<: *of-langgraph
    id: concurrent-nodes
    says: LangGraph runs nodes concurrently
    # Each of the two nodes goes on only once the other has begun.
    snippet: |
      import operator, threading
      from typing import Annotated, TypedDict
      from langgraph.graph import START, StateGraph

      both = threading.Barrier(2, timeout=30)
      builder = StateGraph(TypedDict("State", {"met": Annotated[list, operator.add]}))
      for name in ("a", "b"):
          builder.add_node(name, lambda state: {"met": [both.wait()]})
          builder.add_edge(START, name)
      assert sorted(builder.compile().invoke({"met": []})["met"]) == [0, 1]
  - <<: *of-langgraph
    id: interrupts
    says: LangGraph has interrupts
    behaviour:
      workflow: behaviours/resume-with-answer
      expect: {steps: [{outcome: paused}], outcome: completed, state: {answer: approved}}
  - <<: *of-langgraph
    id: checkpoints
    says: LangGraph has checkpoints
    behaviour:
      workflow: behaviours/pause-inside
      steps: [run, inspect]
      expect: {state: {log: [a]}, runs: {a: 1, b: 0}}
  - <<: *of-langgraph
    id: totally-generic
    says: LangGraph is "totally generic"
    manual: It is a judgement, with no measure.

  - <<: *of-language
    id: nine-step-types
    says: "There are the step types agent, command, manual, parallel, fan_out, loop, condition, break and include"
    command:
      <<: *validate
      files:
        flow.yaml: |
          name: flow
          steps:
            - {id: ask, type: agent, prompt: Say nothing}
            - {id: do, type: command, run: "true"}
            - {id: gate, type: manual, instructions: Go on}
            - {id: both, type: parallel, steps: [{id: one, type: command, run: "true"}]}
            - {id: split, type: fan_out, lanes: [{id: lane, steps: [{id: two, type: command, run: "true"}]}]}
            - id: again
              type: loop
              count: 2
              steps: [{id: three, type: command, run: "true"}, {id: stop, type: break, if: "true"}]
            - {id: go-on, type: condition, if: "true"}
            - {id: more, type: include, workflow: adhoc}
  - <<: *of-language
    id: no-tenth-step-type
    says: Those nine are all
    command:
      <<: *validate
      files: {flow.yaml: "{name: flow, steps: [{id: a, type: tenth}]}"}
      expect:
        exit: 1
        stdout:
          matches: 'one of (?:(?:agent|command|manual|parallel|fan_out|loop|condition|break|include)(?:, )?){9}\)'
  - <<: *of-language
    id: lanes-take-needs
    says: Lanes take `needs:` (a vincent older than the article may not)
    command:
      <<: *validate
      files:
        flow.yaml: |
          name: flow
          steps:
            - id: split
              type: fan_out
              lanes:
                - {id: first, steps: [{id: one, type: command, run: "true"}]}
                - {id: second, needs: [first], steps: [{id: two, type: command, run: "true"}]}
  - <<: *of-language
    id: retry-backoff
    says: Steps take `retry_backoff` (a vincent older than the article may not)
    command:
      <<: *validate
      files: {flow.yaml: "{name: flow, steps: [{id: a, type: command, run: 'true', retry_backoff: 1s}]}"}
  - <<: *of-language
    id: retries-timeout-check
    says: Steps take `max_retries`, `timeout` and `check`
    command:
      <<: *validate
      files:
        flow.yaml: "{name: flow, steps: [{id: a, type: command, run: 'true', max_retries: 2, timeout: 1m, check: 'true'}]}"
  - <<: *of-language
    id: no-arbitrary-edges
    says: There are no arbitrary edges, so a workflow that lists `edges` is refused
    command:
      <<: *validate
      files: {flow.yaml: "{name: flow, steps: [{id: a, type: command, run: 'true'}], edges: [[a, a]]}"}
      expect: {exit: 1, stdout: {matches: 'unknown field\W+edges'}, json: {valid: false}}

  - <<: *of-daemon
    id: failed-check
    says: A failed `check` fails the attempt
    command:
      <<: *with-daemon
      files:
        <<: *driver
        flow.yaml: "{name: flow, steps: [{id: a, type: command, run: 'true', check: 'false', max_retries: 0}]}"
      expect:
        json: {flow.state: blocked, "flow.steps[*].state": [failed], "flow.steps[0].failure_reason": check_failed}
  - <<: *of-daemon
    id: rejected-gate
    says: A rejected gate leaves the task `blocked`
    command:
      <<: *with-daemon
      run: [$python, tasks.py, $target, "flow:reject"]
      files: {<<: *driver, flow.yaml: *gate}
      expect: {json: {flow.before: awaiting_gate, flow.state: blocked, "flow.steps[*].step_id": [gate]}}
  - <<: *of-daemon
    id: gate-frees-its-slot
    says: A waiting gate frees its slot
    command:
      <<: *with-daemon
      run: [$python, tasks.py, $target, flow, other]
      files:
        <<: *driver
        config/config.yaml: "{listen: '127.0.0.1:0', max_parallel_tasks: 1}"
        flow.yaml: *gate
        other.yaml: "{name: other, steps: [{id: a, type: command, run: 'true'}]}"
      expect: {json: {config.max_parallel_tasks: 1, flow.state: awaiting_gate, other.state: done}}
  - <<: *of-daemon
    id: skip-reason
    says: 'A step that its guard skips carries `skip_reason: "condition"`'
    command:
      <<: *with-daemon
      files: {<<: *driver, flow.yaml: "{name: flow, steps: [{id: a, type: command, run: 'true', if: 'false'}]}"}
      expect: {json: {"flow.steps[0].state": skipped, "flow.steps[0].skip_reason": condition}}
  - <<: *of-daemon
    id: fan-out-limits
    says: By default `max_depth` is 3 and `max_tasks` is 64
    command:
      <<: *with-daemon
      # Each is a depth, and a number of lanes.
      run: [$python, tasks.py, $target, --fan-out, 3x1, 4x1, 1x64, 1x65]
      files: *driver
      expect: {json: {accepted: [3x1, 1x64]}}
  - <<: *of-daemon
    id: research-loop
    says: The research loop runs its nodes in the same order as on LangGraph
    command:
      <<: *with-daemon
      uses: langgraph
      env: &research-env {LANGGRAPH_PYTHON: $langgraph, RESEARCH: $scratch/research.py, LANGSMITH_TRACING: "false"}
      before: [[$langgraph, research.py, graph, langgraph.txt]]
      run: [$python, tasks.py, $target, flow, --lines, langgraph.txt]
      files:
        <<: *driver
        research.py: &research {from: vincent/research.py}
        flow.yaml: |
          name: flow
          defaults: {max_retries: 0}
          steps:
            - id: rounds
              type: loop
              count: 5
              steps:
                - {id: research, type: command, run: '"$LANGGRAPH_PYTHON" "$RESEARCH" research'}
                - {id: write, type: command, run: '"$LANGGRAPH_PYTHON" "$RESEARCH" write'}
                - {id: review, type: command, run: '"$LANGGRAPH_PYTHON" "$RESEARCH" review'}
                - {id: enough, type: break, if: '{{ eq .Steps.review.Result "stop" }}'}
      expect:
        json:
          flow.state: done
          flow.commands: &order [research, write, review, research, write, review, research, write, review]
          lines: *order
  - <<: *of-daemon
    id: the-two-compose
    says: A command step can run a LangGraph program
    command:
      <<: *with-daemon
      uses: langgraph
      env: *research-env
      run: [$python, tasks.py, $target, flow, --lines, order.txt]
      files:
        <<: *driver
        research.py: *research
        flow.yaml: |
          name: flow
          steps: [{id: graph, type: command, run: '"$LANGGRAPH_PYTHON" "$RESEARCH" graph "$HOME/order.txt"'}]
      expect: {json: {flow.state: done, lines: *order}}
