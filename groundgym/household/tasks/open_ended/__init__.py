"""Work out the day's chores, and do them or point them out."""
