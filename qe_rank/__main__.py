from qe_rank.cli.main import main

raise SystemExit(main())
