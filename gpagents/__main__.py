from gpagents.cli import main

main()
