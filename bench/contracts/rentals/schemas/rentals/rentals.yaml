$defs:
  Plate: { type: string, pattern: "^[A-Z0-9]{2,8}$" }
  CustomerId: { type: string, minLength: 1, maxLength: 40 }
  RentalId: { type: string, minLength: 1, maxLength: 40 }
  Group: { enum: [car, van] }
  Age: { type: integer, minimum: 18, maximum: 99 }
  Days: { type: integer, minimum: 1, maximum: 14 }
  Odometer: { type: integer, minimum: 0, maximum: 999999 }
  Fuel: { description: Eighths of a tank., type: integer, minimum: 0, maximum: 8 }
  Rate: { type: integer, minimum: 1000, maximum: 30000 }
  Money: { type: integer, minimum: 0 }
  Damage: { type: integer, minimum: 0, maximum: 500000 }
  Instant: { description: Epoch milliseconds., type: integer, minimum: 0 }
  Refusal:
    type: object
    properties:
      error:
        enum:
          - unknown
          - duplicate
          - in-debt
          - too-young
          - bad-start
          - too-many
          - sold-out
          - wrong-status
          - too-early
          - unavailable
          - wrong-amount
          - overdue
          - too-long
          - bad-reading
    required: [error]
    additionalProperties: false
  Vehicle:
    type: object
    properties:
      plate: { $ref: "#/$defs/Plate" }
      group: { $ref: "#/$defs/Group" }
      odometer: { $ref: "#/$defs/Odometer" }
      status: { enum: [ready, out, returned, workshop] }
    required: [plate, group, odometer, status]
    additionalProperties: false
  Customer:
    type: object
    properties:
      id: { $ref: "#/$defs/CustomerId" }
      age: { $ref: "#/$defs/Age" }
      owes: { $ref: "#/$defs/Money" }
    required: [id, age, owes]
    additionalProperties: false
  Rental:
    type: object
    properties:
      id: { $ref: "#/$defs/RentalId" }
      customer: { $ref: "#/$defs/CustomerId" }
      group: { $ref: "#/$defs/Group" }
      status: { enum: [reserved, no-show, cancelled, out, returned, closed] }
      startsAt: { $ref: "#/$defs/Instant" }
      dueAt: { $ref: "#/$defs/Instant" }
      plate: { oneOf: [{ $ref: "#/$defs/Plate" }, { type: "null" }] }
      rent: { $ref: "#/$defs/Money" }
      deposit: { $ref: "#/$defs/Money" }
      fees: { $ref: "#/$defs/Money" }
      refund: { $ref: "#/$defs/Money" }
    required: [id, customer, group, status, startsAt, dueAt, plate, rent, deposit, fees, refund]
    additionalProperties: false
  Fleet: { type: array, items: { $ref: "#/$defs/Vehicle" } }
  VehicleReply: { oneOf: [{ $ref: "#/$defs/Vehicle" }, { $ref: "#/$defs/Refusal" }] }
  CustomerReply: { oneOf: [{ $ref: "#/$defs/Customer" }, { $ref: "#/$defs/Refusal" }] }
  RentalReply: { oneOf: [{ $ref: "#/$defs/Rental" }, { $ref: "#/$defs/Refusal" }] }
