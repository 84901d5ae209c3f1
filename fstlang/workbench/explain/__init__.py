"""Why a machine gives a result, and why it does not give another."""
