"""A file here words one rule more closely than its formulas can. `registry` finds every one."""
