$defs:
  MemberNumber: { type: string, pattern: "^[1-9][0-9]{9}$", description: Printed on the member's card. }
  Email: { type: string, maxLength: 80, pattern: "^[A-Za-z0-9._+-]+@[A-Za-z0-9-]+(\\.[A-Za-z0-9-]+)+$" }
  CardNumber: { type: string, pattern: "^6035[0-9]{12}$" }
  Pin: { type: string, pattern: "^[0-9]{4}$" }
  Sku: { type: string, pattern: "^[A-Z]{3}-[0-9]{3,5}$" }
  VoucherCode: { type: string, pattern: "^[A-HJ-NP-Z2-9]{4}-[A-HJ-NP-Z2-9]{4}$", description: "No I, O, 0 or 1." }
  Cents: { type: integer, minimum: 0 }
  Charge: { type: integer, minimum: 1, maximum: 1000000, description: In cents. }
  CardValue: { type: integer, minimum: 500, maximum: 50000, description: In cents. }
  Points: { type: integer, minimum: 0 }
  Price: { type: integer, minimum: 1, maximum: 50000, description: In points. }
  Gift: { type: integer, minimum: 50, maximum: 50000, description: The points of one transfer. }
  Day: { type: string, format: date, description: A calendar day in UTC. }
  Instant: { type: string, format: date-time, description: "In UTC, with milliseconds." }
  Tier: { type: string, enum: [bronze, silver, gold] }

  Receipt:
    description: Each store numbers its own receipts.
    type: object
    additionalProperties: false
    required: [store, number]
    properties:
      store: { type: string, pattern: "^S[0-9]{3}$" }
      number: { type: integer, minimum: 1, maximum: 999999 }

  Batch:
    description: Points that can be spent up to and including one day.
    type: object
    additionalProperties: false
    required: [points, validThrough]
    properties:
      points: { type: integer, minimum: 1 }
      validThrough: { $ref: "#/$defs/Day" }

  Member:
    type: object
    additionalProperties: false
    required: [memberNumber, email, tier, spendThisYear, balance, expiring]
    properties:
      memberNumber: { $ref: "#/$defs/MemberNumber" }
      email: { $ref: "#/$defs/Email" }
      tier: { $ref: "#/$defs/Tier" }
      spendThisYear: { $ref: "#/$defs/Cents" }
      balance: { type: integer, description: Negative after a refund of points that were already spent. }
      expiring: { type: array, items: { $ref: "#/$defs/Batch" }, description: Soonest first. }

  NewGiftCard:
    type: object
    additionalProperties: false
    required: [cardNumber, pin, balance, validThrough]
    properties:
      cardNumber: { $ref: "#/$defs/CardNumber" }
      pin: { $ref: "#/$defs/Pin" }
      balance: { $ref: "#/$defs/Cents" }
      validThrough: { $ref: "#/$defs/Day" }

  GiftCardBalance:
    type: object
    additionalProperties: false
    required: [balance, validThrough]
    properties:
      balance: { $ref: "#/$defs/Cents" }
      validThrough: { $ref: "#/$defs/Day" }

  Tender:
    description: The part of a sale that a gift card pays.
    type: object
    additionalProperties: false
    required: [cardNumber, pin, amount]
    properties:
      cardNumber: { $ref: "#/$defs/CardNumber" }
      pin: { $ref: "#/$defs/Pin" }
      amount: { $ref: "#/$defs/Charge" }

  Sale:
    type: object
    additionalProperties: false
    required: [receipt, memberNumber, total]
    properties:
      receipt: { $ref: "#/$defs/Receipt" }
      memberNumber: { $ref: "#/$defs/MemberNumber" }
      total: { $ref: "#/$defs/Charge" }
      giftCard: { $ref: "#/$defs/Tender" }

  Purchase:
    type: object
    additionalProperties: false
    required: [receipt, total, paidByGiftCard, pointsEarned, refundableThrough]
    properties:
      receipt: { $ref: "#/$defs/Receipt" }
      total: { $ref: "#/$defs/Charge" }
      paidByGiftCard: { $ref: "#/$defs/Cents" }
      pointsEarned: { $ref: "#/$defs/Points" }
      refundableThrough: { $ref: "#/$defs/Day" }

  Refund:
    type: object
    additionalProperties: false
    required: [toGiftCard, toCustomer, pointsClawedBack, stillRefundable]
    properties:
      toGiftCard: { $ref: "#/$defs/Cents" }
      toCustomer: { $ref: "#/$defs/Cents" }
      pointsClawedBack: { $ref: "#/$defs/Points" }
      stillRefundable: { $ref: "#/$defs/Cents" }

  Delivery:
    type: object
    additionalProperties: false
    required: [sku, price, quantity]
    properties:
      sku: { $ref: "#/$defs/Sku" }
      price: { $ref: "#/$defs/Price" }
      quantity: { type: integer, minimum: 0, maximum: 500, description: 0 changes only the terms. }
      minimumTier: { $ref: "#/$defs/Tier" }

  Reward:
    type: object
    additionalProperties: false
    required: [sku, price, minimumTier, available]
    properties:
      sku: { $ref: "#/$defs/Sku" }
      price: { $ref: "#/$defs/Price" }
      minimumTier: { $ref: "#/$defs/Tier" }
      available: { type: integer, minimum: 0 }

  Voucher:
    type: object
    additionalProperties: false
    required: [code, memberNumber, sku, points, status, lapsesAt]
    properties:
      code: { $ref: "#/$defs/VoucherCode" }
      memberNumber: { $ref: "#/$defs/MemberNumber" }
      sku: { $ref: "#/$defs/Sku" }
      points: { $ref: "#/$defs/Price" }
      status: { type: string, enum: [reserved, redeemed, cancelled, lapsed] }
      lapsesAt: { $ref: "#/$defs/Instant" }

  Transfer:
    type: object
    additionalProperties: false
    required: [senderBalance, allowanceLeft]
    properties:
      senderBalance: { $ref: "#/$defs/Points" }
      allowanceLeft: { $ref: "#/$defs/Points" }

  StatementQuery:
    description: Both days are included. By default, the first page of 10 lines of the whole history.
    type: object
    additionalProperties: false
    properties:
      from: { $ref: "#/$defs/Day" }
      to: { $ref: "#/$defs/Day" }
      page: { type: integer, minimum: 1, maximum: 1000 }
      pageSize: { type: integer, minimum: 1, maximum: 50 }

  Line:
    type: object
    additionalProperties: false
    required: [postedAt, kind, points, balance]
    properties:
      postedAt: { $ref: "#/$defs/Instant" }
      kind: { type: string, enum: [earned, clawed-back, reserved, released, sent, received, expired] }
      points: { type: integer, description: Never 0. }
      balance: { type: integer, description: After this line. }

  Statement:
    type: object
    additionalProperties: false
    required: [lines, totalLines, totalPages]
    properties:
      lines: { type: array, items: { $ref: "#/$defs/Line" } }
      totalLines: { type: integer, minimum: 0 }
      totalPages: { type: integer, minimum: 0 }

  Declined:
    type: object
    additionalProperties: false
    required: [declined]
    properties:
      declined:
        type: string
        enum:
          - EMAIL_TAKEN
          - UNKNOWN_MEMBER
          - UNKNOWN_CARD
          - CARD_LOCKED
          - WRONG_PIN
          - CARD_EXPIRED
          - INSUFFICIENT_FUNDS
          - TENDER_EXCEEDS_TOTAL
          - RECEIPT_CONFLICT
          - UNKNOWN_RECEIPT
          - REFUND_TOO_LATE
          - REFUND_TOO_LARGE
          - UNKNOWN_REWARD
          - TIER_TOO_LOW
          - TOO_MANY_VOUCHERS
          - OUT_OF_STOCK
          - INSUFFICIENT_POINTS
          - UNKNOWN_VOUCHER
          - WRONG_MEMBER
          - VOUCHER_CLOSED
          - SAME_MEMBER
          - MEMBER_INACTIVE
          - ALLOWANCE_EXCEEDED
