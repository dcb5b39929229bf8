import sys

from hooktypes.cli import main

sys.exit(main())
