from ilp_tactics.cli.main import main

main()
