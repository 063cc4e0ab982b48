sequences:
  - id: a-retry-charges-once
    steps:
      - { call: charge, args: [order-1, 500], as: first, expect: { status: 201 } }
      - { call: charge, args: [order-1, 500], expect: { status: 200, id: { $from: first.id } } }
      - { call: refund, args: [{ $from: first.id }, 501], rule: refund.too-much }
