"""The engine: kingsolve over JSON-RPC 2.0, for callers in any language."""
