"""Replace rules (Karttunen 1995)."""
