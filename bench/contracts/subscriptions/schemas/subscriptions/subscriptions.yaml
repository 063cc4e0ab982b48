$defs:
  Uuid: { type: string, format: uuid }
  Customer: { type: string, format: email, maxLength: 100 }
  PlanCode: { type: string, pattern: "^[a-z][a-z0-9_]{0,19}$" }
  EventId: { type: string, minLength: 1, maxLength: 36 }
  Units: { type: integer, minimum: 1, maximum: 10000 }
  Amount: { type: integer, minimum: 1, maximum: 10000000 }
  Cap: { oneOf: [{ type: integer, minimum: 0, maximum: 1000000 }, { type: "null" }] }
  InvoiceNumber: { type: integer, minimum: 1 }
  Before: { oneOf: [{ $ref: "#/$defs/InvoiceNumber" }, { type: "null" }] }
  PageSize: { type: integer, minimum: 1, maximum: 25 }
  Plan:
    type: object
    properties:
      code: { $ref: "#/$defs/PlanCode" }
      fee: { type: integer, minimum: 0, maximum: 100000 }
      included: { type: integer, minimum: 0, maximum: 10000 }
      blockPrice: { type: integer, minimum: 0, maximum: 1000 }
      trialDays: { type: integer, minimum: 1, maximum: 30 }
    required: [code, fee, included, blockPrice]
    additionalProperties: false
  Settings:
    type: object
    properties:
      cap: { $ref: "#/$defs/Cap" }
      renews: { type: boolean }
    required: []
    additionalProperties: false
  Subscription:
    type: object
    properties:
      id: { $ref: "#/$defs/Uuid" }
      status: { enum: [trial, active, past_due, ended] }
      plan: { $ref: "#/$defs/PlanCode" }
      nextPlan: { oneOf: [{ $ref: "#/$defs/PlanCode" }, { type: "null" }] }
      renews: { type: boolean }
      cap: { $ref: "#/$defs/Cap" }
      used: { type: integer, minimum: 0 }
      periodEnd: { type: string, format: date-time }
    required: [id, status, plan, nextPlan, renews, cap, used, periodEnd]
    additionalProperties: false
  Invoice:
    type: object
    properties:
      id: { $ref: "#/$defs/Uuid" }
      subscription: { $ref: "#/$defs/Uuid" }
      number: { $ref: "#/$defs/InvoiceNumber" }
      fee: { type: integer, minimum: 0 }
      overage: { type: integer, minimum: 0 }
      credit: { type: integer, minimum: 0 }
      paid: { type: integer, minimum: 0 }
      refunded: { type: integer, minimum: 0 }
      dueAt: { type: string, format: date-time }
    required: [id, subscription, number, fee, overage, credit, paid, refunded, dueAt]
    additionalProperties: false
  Rejection:
    type: object
    properties:
      rejected: { enum: [not_found, conflict, wrong_period, past_due, over_limit] }
    required: [rejected]
    additionalProperties: false
  SubscriptionReply: { oneOf: [{ $ref: "#/$defs/Subscription" }, { $ref: "#/$defs/Rejection" }] }
  InvoiceReply: { oneOf: [{ $ref: "#/$defs/Invoice" }, { $ref: "#/$defs/Rejection" }] }
