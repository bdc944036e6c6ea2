"""Getting pages as their readers see them, with a browser for those that need one."""
