"""Learning a blog's rules by aligning its feed with its pages."""
