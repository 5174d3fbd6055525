"""Starting the desktop app. Qt is imported only once the system is known to have what it needs."""

from memveil.app import desktop_checks
from memveil.vault.errors import MemVeilError


def run() -> int:
    """Show the window, and return the exit status once the person quits."""
    if problem := desktop_checks.display_problem() or desktop_checks.qt_problem():
        raise MemVeilError(problem)
    from memveil.app.gui import application

    return application.run()
