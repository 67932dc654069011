"""The till of the shop."""
