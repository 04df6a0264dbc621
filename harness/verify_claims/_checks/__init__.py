"""What every kind of claim works with: the claim, the plan, one check, and the session that runs them."""
