from qe_rank.commands.cli import main

raise SystemExit(main())
