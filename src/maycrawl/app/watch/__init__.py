"""The monitor: polling, events, the history store and alerts."""
