"""The rules, checked through the public API and against the plain-Python reference."""
