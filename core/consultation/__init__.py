"""What is said of one patient, as typed data: a `Consultation` or a `Refusal`."""
