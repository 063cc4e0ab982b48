$defs:
  Coupon:
    type: object
    properties:
      code: { type: string, minLength: 1, maxLength: 40 }
      percent: { type: integer, minimum: 1, maximum: 90 }
      minSubtotal: { type: integer, minimum: 0, maximum: 100000 }
      maxUses: { type: integer, minimum: 1, maximum: 1000 }
      expiresAt: { type: integer, minimum: 0 }
    required: [code, percent, minSubtotal, maxUses]
    additionalProperties: false
  Line:
    type: object
    properties:
      sku: { type: string, minLength: 1, maxLength: 40 }
      quantity: { type: integer, minimum: 1, maximum: 20 }
      price: { type: integer, minimum: 0 }
      shipped: { type: integer, minimum: 0 }
    required: [sku, quantity, price, shipped]
    additionalProperties: false
  Totals:
    type: object
    properties:
      subtotal: { type: integer, minimum: 0 }
      discount: { type: integer, minimum: 0 }
      postage: { type: integer, minimum: 0 }
      total: { type: integer, minimum: 0 }
    required: [subtotal, discount, postage, total]
    additionalProperties: false
  Order:
    type: object
    properties:
      id: { type: string, minLength: 1, maxLength: 40 }
      status: { enum: [unpaid, expired, paid, shipped, cancelled] }
      lines: { type: array, items: { $ref: "#/$defs/Line" } }
      totals: { $ref: "#/$defs/Totals" }
      refunded: { type: integer, minimum: 0 }
      payBy: { type: integer, minimum: 0 }
    required: [id, status, lines, totals, refunded, payBy]
    additionalProperties: false
  Tender:
    type: object
    properties:
      method: { enum: [card, gift-card] }
      cents: { type: integer, minimum: 1 }
    required: [method, cents]
    additionalProperties: false
  Done:
    type: object
    properties:
      ok: { const: true }
    required: [ok]
    additionalProperties: false
  Stock:
    type: object
    properties:
      ok: { const: true }
      onHand: { type: integer, minimum: 0 }
      available: { type: integer, minimum: 0 }
    required: [ok, onHand, available]
    additionalProperties: false
  Priced:
    type: object
    properties:
      ok: { const: true }
      totals: { $ref: "#/$defs/Totals" }
    required: [ok, totals]
    additionalProperties: false
  Ordered:
    type: object
    properties:
      ok: { const: true }
      order: { $ref: "#/$defs/Order" }
    required: [ok, order]
    additionalProperties: false
  ReturnOpened:
    type: object
    properties:
      ok: { const: true }
      rma: { type: string, minLength: 1, maxLength: 40 }
    required: [ok, rma]
    additionalProperties: false
  ReturnClosed:
    type: object
    properties:
      ok: { const: true }
      refund: { type: integer, minimum: 0 }
    required: [ok, refund]
    additionalProperties: false
  Failure:
    type: object
    properties:
      ok: { const: false }
      reason: { enum: [unknown, exists, out-of-stock, empty-cart, coupon, wrong-status, wrong-amount, too-late] }
    required: [ok, reason]
    additionalProperties: false
