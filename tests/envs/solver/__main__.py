from tests.envs.agreement import main

raise SystemExit(main())
