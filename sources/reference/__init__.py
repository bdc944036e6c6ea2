"""Outside references: web archives, Wikipedia and tables of domain ratings."""
