"""Linear models over features: naive Bayes, maximum entropy, MEMM and CRF."""
