from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from core.disk import writing_whole


class WholeFileStorage(FileSystemStorage):
    """Django writes in place, so a full disk or a killed process would leave half a file."""

    def _save(self, name: str, content: "File[bytes]") -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        with writing_whole(path, mode=0o644) as file:
            file.writelines(content.chunks())
        return name
