from fstlang.apps.cli import main

main()
