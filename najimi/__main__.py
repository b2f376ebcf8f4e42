from najimi.cli import main

main()
