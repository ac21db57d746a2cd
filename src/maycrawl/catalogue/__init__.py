"""The crawler catalogue, and how names that people type are looked up in it."""
