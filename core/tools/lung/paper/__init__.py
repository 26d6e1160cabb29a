"""The paper's method, and how the shipped models are built."""
