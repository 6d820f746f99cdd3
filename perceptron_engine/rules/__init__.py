"""The rules, a file each, and the learners' settings that choose among them. Read `primal` first."""
