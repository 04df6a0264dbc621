targets:
  old: {install: "pydantic-ai-slim[openai]==1.20.0", as-of: 2025-12-20}
  new: {install: "pydantic-ai-slim[openai]==1.30.0", as-of: 2025-12-20}
claims:
  - id: ticket
    equivalent:
      call: app.py:serve
      input: {customer: Ada, text: "Where is order A-1001?"}
      replies:
        - after-tool: look_up_order
          tool-calls:
            - {name: final_result, arguments: {reply: It was delivered., solved: true}}
        - user: order
          tool-calls:
            - {name: look_up_order, arguments: {order_id: A-1001}}
