"""Edits that keep every untouched byte, and are proved before anyone sees them."""
