"""Finds where crawlers waste their visits, and the rules that stop it safely."""
