"""The kinds of event that the stages report, each with its wording. No other code reads that wording."""
