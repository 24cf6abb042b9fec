"""The cases of test_limits.py for `hoshi install`."""
import contextlib
import platform

from capped import MIB, passes, tar_header
from download_host import DownloadHost, Handler


@contextlib.contextmanager
def download_host(capped):
    with DownloadHost(capped.hoshi.folder / "downloads.ini") as host:
        capped.hoshi.env["HOSHI_DOWNLOADS"] = str(host.path)
        yield host
        host.shutdown()


@passes("a file in a release of KataGo, unpacked", needs="archives downloads")
def release_file(capped):
    with download_host(capped) as host:
        host.offer("network small", "small.bin.gz", b"weights")
        host.offer("engine large", "large.zip", tar_header("katago", 1024 * MIB + 1),
                   needs=platform.machine(), network="small")
        return capped.run("install", "katago")


@passes("redirects of a download", says="(10) redirects", needs="archives downloads")
def download_redirects(capped):
    class Circle(Handler):
        def do_GET(self):
            self.reply(302, {"Location": self.path})

    with download_host(capped) as host:
        host.RequestHandlerClass = Circle
        host.offer("network small", "small.bin.gz", b"weights")
        return capped.run("install", "small")


def list_downloads(capped, count, size):
    capped.hoshi.env["HOSHI_DOWNLOADS"] = str(capped.hoshi.write("list", "".join(
        f"[network n{i}]\nurl = file:///n.bin.gz\nsha256 = {'0' * 64}\nbytes = {size}\n"
        for i in range(count))))
    return capped.run("install")


passes("entries in `HOSHI_DOWNLOADS`")(lambda capped: list_downloads(capped, 1001, 1))
passes("a file for `hoshi install`")(lambda capped: list_downloads(capped, 1, (16 << 30) + 1))
