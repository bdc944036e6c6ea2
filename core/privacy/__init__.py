"""What must stay private: passwords, withheld pages and comments, and forgotten posts."""
