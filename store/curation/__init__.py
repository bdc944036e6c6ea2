"""The queries of review, reports and exports."""
