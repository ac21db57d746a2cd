"""Reads one page, a build folder or a whole site into a SiteGraph, with or without a browser."""
