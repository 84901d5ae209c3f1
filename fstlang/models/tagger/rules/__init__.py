"""Rule taggers, written or learned by Brill's method."""
