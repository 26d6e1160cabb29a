"""How the audit trail names someone who has not signed in."""

import getpass


def system_user(interface: str) -> str:
    """Whoever runs this process, and through what, such as "command line"."""
    try:
        return f"{getpass.getuser()} ({interface})"
    except (KeyError, OSError):
        # A container's user may have no name.
        return interface
