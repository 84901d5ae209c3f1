"""The grammar writer's tools for machines: explain, check, diff, coverage and draw."""
