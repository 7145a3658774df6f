from threadready.cli import main

main(prog_name="threadready")
