"""Draw experiments' results, one module a chapter."""
