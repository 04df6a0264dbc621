title: The research loop
# What `verify-claims matrix` runs. `previous` is the last release of the minor version before, for the row `upgrade`.
# Locus's, 0.2.0, cannot pause, so a patch release stands in.
targets:
  langgraph: {install: langgraph==1.3.6, previous: langgraph==1.2.25, as-of: &day 2026-12-24}
  locus: {install: locus-sdk==3.0.1, previous: locus-sdk==3.0.0, as-of: *day}
  agent-framework: {install: agent-framework-core==1.26.0, previous: agent-framework-core==1.23.0, as-of: *day}
  google-adk: {install: google-adk==2.17.1, previous: google-adk==2.16.1, as-of: *day}
  burr: {install: apache-burr==0.43.0, previous: apache-burr==0.42.0, as-of: *day}
  pydantic-graph: {install: pydantic-graph==2.82.0, as-of: *day}
  llama-index-workflows: {install: llama-index-workflows==2.26.1, previous: llama-index-workflows==2.25.0, as-of: *day}
  langgraph-js: {install: "@langchain/langgraph@1.7.5", previous: "@langchain/langgraph@1.6.0", as-of: *day}
include: [behaviours, durability]
claims:
  - id: research-loop
    equivalent: research-loop
