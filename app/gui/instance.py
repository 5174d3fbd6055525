"""One window for each home folder. A second start brings the first one forward."""

import hashlib

from filelock import FileLock, Timeout
from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from memveil.engine import paths
from memveil.vault.errors import MemVeilError

_KNOCK_MS = 2000


class Instance(QObject):
    knocked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._home = paths.home().resolve()
        self._name = "memveil-" + hashlib.sha256(bytes(self._home)).hexdigest()[:16]
        self._lock = FileLock(self._home / "window.lock", mode=0o600)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self) -> bool:
        """Returns False, after knocking, if another process has the window."""
        try:
            self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
        except Timeout:
            socket = QLocalSocket(self)
            socket.connectToServer(self._name)
            socket.waitForConnected(_KNOCK_MS)
            return False
        except OSError as error:
            raise MemVeilError(f"Cannot write to {self._home}: {error.strerror}.") from None
        QLocalServer.removeServer(self._name)  # left by a crash
        self._server.listen(self._name)
        return True

    def release(self) -> None:
        self._server.close()
        self._lock.release()

    def _answer(self) -> None:
        self._server.nextPendingConnection().deleteLater()  # the knock is the whole message
        self.knocked.emit()
