"""Files to values that know their line."""
