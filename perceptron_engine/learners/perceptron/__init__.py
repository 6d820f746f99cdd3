"""The mistake-driven rules, recorded exactly."""
