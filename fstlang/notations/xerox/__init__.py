"""The regular expressions and scripts of foma, HFST and xfst."""
