import type { Faults } from "../planted.js";

export const faults = {
  "email-case-sensitive": ["shallow", "An address can enrol again in another case."],
  "dollars-rounded": ["shallow", "Points are earned on the nearest dollar, not on whole dollars."],
  "delivery-replaces-stock": ["shallow", "A delivery sets the stock, and does not add to it."],
  "delivery-resets-tier": ["shallow", "A delivery that names no tier opens the reward to everyone."],
  "receipt-ignores-store": ["shallow", "Two stores cannot use the same receipt number."],
  "resend-ignores-total": ["shallow", "A receipt sent again with another total passes for the first sale."],
  "earns-at-new-tier": ["shallow", "The purchase that reaches a tier already earns at its rate."],
  "statement-oldest-first": ["shallow", "A statement lists its oldest line first."],

  "spends-newest-first": ["deep", "A voucher takes the points that expire last."],
  "release-renews-points": ["deep", "Points that come back from a voucher get a new year."],
  "transfer-renews-points": ["deep", "Points that are transferred get a new year."],
  "lapse-keeps-stock": ["deep", "A lapsed voucher does not return its unit."],
  "redeemed-voucher-lapses": ["deep", "A redeemed voucher still lapses, and returns its points and unit."],
  "limit-counts-redeemed": ["deep", "Redeemed vouchers count towards the limit on open ones."],
  "clawback-at-current-tier": ["deep", "A refund claws back at the member's present rate, not the sale's."],
  "clawback-stops-at-zero": ["deep", "Points that were already spent are not clawed back."],
  "transfer-skips-debt": ["deep", "Points that a member in debt receives are all listed as spendable."],
  "card-repaid-each-refund": ["deep", "Each partial refund may repay the gift card's whole share."],
  "refund-in-wrong-year": ["deep", "A refund lowers the spend of the year of the refund, not that of the sale."],
  "payment-keeps-wrong-pins": ["deep", "Paying with the right PIN does not clear the count of wrong ones."],

  "tier-needs-a-cent-more": ["boundary", "Spending exactly a tier's threshold does not reach it."],
  "points-lose-last-day": ["boundary", "Points expire at the start of their last day."],
  "voucher-open-at-lapse": ["boundary", "A voucher is still open at the instant it lapses."],
  "refund-window-in-hours": ["boundary", "Refunds end 720 hours after the sale, not with the 30th day."],
  "allowance-exclusive": ["boundary", "A transfer that uses up the allowance exactly is declined."],
  "empty-last-page": ["boundary", "Lines that fill their last page exactly are counted as one page more."],

  "enrol-unlocked": ["race", "Two enrolments at once can share an address."],
  "purchase-locks-member": ["race", "A purchase locks only its member, so two can spend one gift card."],
  "reserve-locks-member": ["race", "A reservation locks only its member, so two can take the last unit."],
  "redeem-unlocked": ["race", "A voucher can be redeemed at two tills at once."],
} as const satisfies Faults;
