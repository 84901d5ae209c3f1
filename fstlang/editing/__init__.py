"""What the interactive front ends share: highlighting, outlines, and a grammar that grows as it is typed."""
