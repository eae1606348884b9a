"""The file formats. Every input is checked here, once, and any fault in it raises ``BadInput``."""
