"""The Robots Exclusion Protocol, from bytes to verdicts. No I/O.

File text is held as Latin-1, one character per byte, because the protocol counts octets.
"""
