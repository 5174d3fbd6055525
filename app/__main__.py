from memveil.app.cli import main

main()
