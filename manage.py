#!/usr/bin/env python
"""Django's commands, in a checkout. An installation has them as `anchorline manage`."""

import sys

from django.core.management import execute_from_command_line

from portal.startup import use_our_settings

if __name__ == "__main__":
    use_our_settings()
    execute_from_command_line(sys.argv)
