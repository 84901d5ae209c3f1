"""Weighted finite-state transducers: the arc table, its algebra, rules, lookup and the networkx face."""
