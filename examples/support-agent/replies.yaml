format: 1
replies:
  - user: Where are my orders
    tool-calls:
      - {name: look_up_order, arguments: {order_id: A-1001}}
      - {name: look_up_order, arguments: {order_id: A-1002}}
  - user: toaster
    tool-calls:
      - {name: issue_refund, arguments: {order_id: A-1002, amount: 1234.5}}
  - user: refund
    tool-calls:
      - {name: issue_refund, arguments: {order_id: A-1001, amount: 49.9}}
  - after-tool: look_up_order
    text: The kettle was delivered, and the toaster is on its way.
  - after-tool: issue_refund
    when: Declined
    text: I am sorry, that refund was not approved.
  - after-tool: issue_refund
    text: Your refund is on its way.
