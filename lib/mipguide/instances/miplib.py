"""MIPLIB 2017 instances by name."""

import http.client
import shutil
import urllib.request
from pathlib import Path

from mipguide.errors import InputError
from mipguide.runtime.validated import Validated
from mipguide.runtime.writing import atomic
from mipguide.solvers.files import read_problem

TIMEOUT_SECONDS = 60


class Source(Validated):
    url: str = "https://miplib.zib.de/WebData/instances/{name}.mps.gz"
    folder: Path | None = None


def fetch(name: str, where: Source, output: Path) -> None:
    """From the folder if it is there, else from the URL. The file is kept only if it reads."""
    file_name = f"{name}.mps.gz"
    source = where.url.replace("{name}", name)
    if where.folder and (local := where.folder.expanduser() / file_name).exists():
        source = local.absolute().as_uri()
    with atomic(output) as scratch:
        try:
            response = urllib.request.urlopen(source, timeout=TIMEOUT_SECONDS)
            with response, scratch.open("wb") as file:
                shutil.copyfileobj(response, file)
            read_problem(scratch)  # gzip's checksum shows a download that was cut off
        except (OSError, ValueError, http.client.HTTPException, InputError) as error:
            cause = str(error).removeprefix(f"{scratch}: ")
            raise InputError(
                f"{source}: {cause}. To supply it by hand, save it as {output}, or put {file_name} "
                "in a folder and name that as `miplib.folder` in the config"
            ) from None
