$defs:
  Key: { type: string, pattern: "^[A-Za-z0-9_-]{1,64}$" }
  Id: { type: string, pattern: "^[A-Za-z0-9_-]{1,64}$" }
  Amount: { type: integer, minimum: 1, maximum: 1000000 }
  Payment:
    type: object
    properties:
      status: { const: 200 }
      id: { $ref: "#/$defs/Id" }
      amount: { $ref: "#/$defs/Amount" }
      refunded: { type: integer, minimum: 0 }
    required: [status, id, amount, refunded]
    additionalProperties: false
  Charged:
    type: object
    properties:
      status: { enum: [200, 201] }
      id: { $ref: "#/$defs/Id" }
    required: [status, id]
    additionalProperties: false
  Refusal:
    type: object
    properties:
      status: { enum: [404, 409, 422] }
      error: { enum: [not_found, too_much, key_reused] }
    required: [status, error]
    additionalProperties: false
  ChargeReply: { oneOf: [$ref: "#/$defs/Charged", $ref: "#/$defs/Refusal"] }
  PaymentReply: { oneOf: [$ref: "#/$defs/Payment", $ref: "#/$defs/Refusal"] }
