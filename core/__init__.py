"""What every layer shares: data models, URLs, privacy rules, settings and errors."""
