"""The figures and HTML panels that the report and the notebook share."""
