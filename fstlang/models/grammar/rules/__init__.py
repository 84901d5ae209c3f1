"""Context-free rules with features and meanings, as their author wrote them."""
