$defs:
  AccountId: { type: string, pattern: "^[A-Za-z0-9_-]{1,40}$" }
  TransferId: { type: string, pattern: "^[A-Za-z0-9_-]{1,40}$" }
  HoldId: { type: string, pattern: "^[A-Za-z0-9_-]{1,40}$" }
  Key: { type: string, minLength: 1, maxLength: 32 }
  Currency: { enum: [EUR, USD, GBP] }
  Amount: { type: integer, minimum: 1, maximum: 100000 }
  Overdraft: { type: integer, minimum: 0, maximum: 100000 }
  Duration: { type: integer, minimum: 1000, maximum: 86400000 }
  Seq: { type: integer, minimum: 0 }
  Account:
    type: object
    properties:
      id: { $ref: "#/$defs/AccountId" }
      currency: { $ref: "#/$defs/Currency" }
      overdraft: { $ref: "#/$defs/Overdraft" }
      status: { enum: [open, frozen, closed] }
      balance: { type: integer }
      available: { type: integer }
    required: [id, currency, overdraft, status, balance, available]
    additionalProperties: false
  Transfer:
    type: object
    properties:
      id: { $ref: "#/$defs/TransferId" }
      from: { $ref: "#/$defs/AccountId" }
      to: { $ref: "#/$defs/AccountId" }
      amount: { $ref: "#/$defs/Amount" }
      reversed: { type: boolean }
    required: [id, from, to, amount, reversed]
    additionalProperties: false
  Hold:
    type: object
    properties:
      id: { $ref: "#/$defs/HoldId" }
      payer: { $ref: "#/$defs/AccountId" }
      payee: { $ref: "#/$defs/AccountId" }
      amount: { $ref: "#/$defs/Amount" }
      captured: { type: integer, minimum: 0 }
      status: { enum: [active, captured, released, expired] }
      expiresAt: { type: integer }
    required: [id, payer, payee, amount, captured, status, expiresAt]
    additionalProperties: false
  Entry:
    type: object
    properties:
      seq: { $ref: "#/$defs/Seq" }
      amount: { type: integer }
      balance: { type: integer }
    required: [seq, amount, balance]
    additionalProperties: false
  Statement:
    type: object
    properties:
      entries: { type: array, items: { $ref: "#/$defs/Entry" } }
      next: { oneOf: [{ $ref: "#/$defs/Seq" }, { type: "null" }] }
    required: [entries, next]
    additionalProperties: false
  Refusal:
    type: object
    properties:
      error: { enum: [not_found, inactive, mismatch, insufficient, limit, key_reused, ended, too_late, in_use] }
    required: [error]
    additionalProperties: false
  AccountReply: { oneOf: [{ $ref: "#/$defs/Account" }, { $ref: "#/$defs/Refusal" }] }
  TransferReply: { oneOf: [{ $ref: "#/$defs/Transfer" }, { $ref: "#/$defs/Refusal" }] }
  HoldReply: { oneOf: [{ $ref: "#/$defs/Hold" }, { $ref: "#/$defs/Refusal" }] }
  StatementReply: { oneOf: [{ $ref: "#/$defs/Statement" }, { $ref: "#/$defs/Refusal" }] }
