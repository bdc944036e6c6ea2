"""Reading a blog's feeds."""
