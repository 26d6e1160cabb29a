from ..workflows.user import system_user


def who() -> str:
    return system_user("command line")
