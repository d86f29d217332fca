from gowh.cli import main

main()
