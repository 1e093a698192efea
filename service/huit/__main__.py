from huit.cli import main

main(prog_name="huit")
