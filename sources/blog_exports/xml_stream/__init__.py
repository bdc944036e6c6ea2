"""Reading a large XML export one element at a time, whatever is wrong with the others."""
