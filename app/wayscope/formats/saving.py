"""Saving a map in our own YAML."""

from wayscope.base.errors import WayscopeError
from wayscope.base.files import FilePath, write_atomically
from wayscope.formats.loading import as_path
from wayscope.formats.native.entry import NATIVE
from wayscope.formats.native.write import map_to_bytes
from wayscope.formats.registry import FORMATS
from wayscope.formats.ros import refuse_to_replace_ros_map
from wayscope.world.map import Map

# Other programs would misread YAML under these names, and saving could overwrite the picture or table it came from.
FOREIGN_EXTENSIONS = (
    *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".svg", ".pgm", ".pbm", ".ppm"),
    *(".json", ".csv", ".tsv", ".txt", ".xml", ".tmx", ".tmj", ".tsx", ".tsj", ".xlsx", ".npy", ".npz"),
    *(".pdf", ".html", ".md", ".py", ".zip", ".gz"),
)


def save_map(world: Map, path: FilePath, *, private: bool = False) -> None:
    """Write our YAML. The old file stays whole until the new one is.

    A `private` file is never shared, so it names the map's source by its absolute path.
    """
    path = as_path(path)
    suffix = path.suffix.lower()
    known = (*FOREIGN_EXTENSIONS, *(extension for entry in FORMATS for extension in entry.extensions))
    if suffix in known and suffix not in NATIVE.extensions:
        advice = f"maps are saved as YAML, so use .yaml, as in {path.stem}.yaml"
        if any(suffix in entry.writes for entry in FORMATS):
            advice += f". To write {suffix}, export the map: 'wayscope convert', or wayscope.export in Python"
        raise WayscopeError(f"cannot save {path}: {suffix} belongs to another format, and {advice}")
    try:
        refuse_to_replace_ros_map(path)
        data = map_to_bytes(world, None if private else path.parent)
    except WayscopeError as error:
        raise WayscopeError(f"cannot save {path}: {error}", error.key) from None
    write_atomically(path, data)
