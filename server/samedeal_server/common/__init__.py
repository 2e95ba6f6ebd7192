"""What every other folder may use: errors, time, limits, metrics and decoding."""
