$defs:
  RegistrarId: { type: string, pattern: "^[A-Za-z0-9_-]{1,40}$" }
  Code: { type: string, pattern: "^[A-Za-z0-9_-]{1,40}$" }
  Name: { type: string, pattern: "^[a-z][a-z0-9]{0,19}$" }
  NameOrNull: { oneOf: [{ $ref: "#/$defs/Name" }, { type: "null" }] }
  Amount: { type: integer, minimum: 1, maximum: 50000 }
  Years: { type: integer, minimum: 1, maximum: 10 }
  PageSize: { type: integer, minimum: 1, maximum: 20 }
  Registrar:
    type: object
    properties:
      id: { $ref: "#/$defs/RegistrarId" }
      credit: { type: integer }
    required: [id, credit]
    additionalProperties: false
  Domain:
    type: object
    properties:
      name: { $ref: "#/$defs/Name" }
      sponsor: { $ref: "#/$defs/RegistrarId" }
      status: { enum: [active, expired, transferring, redemption] }
      expiresAt: { type: integer }
      locked: { type: boolean }
      host: { $ref: "#/$defs/NameOrNull" }
    required: [name, sponsor, status, expiresAt, locked, host]
    additionalProperties: false
  TransferCode:
    type: object
    properties:
      code: { $ref: "#/$defs/Code" }
      validUntil: { type: integer }
    required: [code, validUntil]
    additionalProperties: false
  Page:
    type: object
    properties:
      names: { type: array, items: { $ref: "#/$defs/Name" } }
      next: { $ref: "#/$defs/NameOrNull" }
    required: [names, next]
    additionalProperties: false
  Refusal:
    type: object
    properties:
      error: { enum: [not_found, forbidden, taken, no_credit, limit, prohibited, bad_host, bad_code, in_use, too_soon] }
    required: [error]
    additionalProperties: false
  RegistrarReply: { oneOf: [{ $ref: "#/$defs/Registrar" }, { $ref: "#/$defs/Refusal" }] }
  DomainReply: { oneOf: [{ $ref: "#/$defs/Domain" }, { $ref: "#/$defs/Refusal" }] }
  CodeReply: { oneOf: [{ $ref: "#/$defs/TransferCode" }, { $ref: "#/$defs/Refusal" }] }
  PageReply: { oneOf: [{ $ref: "#/$defs/Page" }, { $ref: "#/$defs/Refusal" }] }
