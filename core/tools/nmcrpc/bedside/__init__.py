"""What a consultation imports: predictors, derived inputs and rules."""
