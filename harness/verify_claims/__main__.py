from verify_claims._cli.main import main

main()
