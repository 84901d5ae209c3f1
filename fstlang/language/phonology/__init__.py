"""Features, bundles and the variables of rules, which `expansion` turns into ordinary nodes."""
