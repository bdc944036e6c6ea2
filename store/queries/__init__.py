"""The queries of the stages, one module for each subject."""
