"""The audit: checks, who gets in, and repairs. (`maycrawl.audit` is the function.)"""
