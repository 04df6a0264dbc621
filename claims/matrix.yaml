title: The research loop
targets:
  langgraph: {install: langgraph==1.3.6, as-of: &day 2026-12-24}
  locus: {install: locus-sdk==3.0.1, as-of: *day}
include: [behaviours]
claims:
  - id: research-loop
    equivalent: research-loop
