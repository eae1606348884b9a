FEATURES: int
moments: int
