from huit.launcher import run

run()
