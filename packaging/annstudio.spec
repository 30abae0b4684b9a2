# PyInstaller's recipe, for every system. Run it through `python packaging/bootstrap.py bundle`, which makes the icon.
import sys
from pathlib import Path

ROOT = Path(SPECPATH).parent
ICON = str(ROOT / "build" / {"win32": "annstudio.ico", "darwin": "annstudio.icns"}.get(sys.platform, "annstudio.png"))

# Commands and panels are imported by name when first used, which PyInstaller cannot see.
OWN_MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "annstudio").rglob("*.py")
    if path.name != "__main__.py"
]
UNUSED_MODULES = [
    *("tkinter", "matplotlib", "pandas", "PIL", "IPython", "OpenGL", "h5py", "cupy", "setuptools", "pip", "pygments", "rich"),
    "readline",
    *("pytest", "_pytest", "hypothesis", "mypy", "sklearn", "onnxruntime", "jsonschema", "onnx.reference", "onnx.backend"),
    *("scipy.stats", "scipy.signal", "scipy.ndimage", "scipy.integrate", "scipy.interpolate", "scipy.io", "scipy.cluster"),
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "QuickWidgets", "Sql", "Designer", "Help", "Xml")),
]
UNUSED_FILES = [
    *("Qt/translations", "PySide6/translations", "pyqtgraph/examples", "pyqtgraph/colors/maps", "pyqtgraph/icons/peegee"),
    *("plugins/tls", "plugins/networkinformation", "plugins/generic", "plugins/egldeviceintegrations"),
    *("qeglfs", "qlinuxfb", "qminimal", "qvnc", "qvkkhr", "Qt6EglFS", "Qt6EglFs", "Qt6Network", "Qt6Qml", "Qt6Quick", "Qt6Pdf"),
    # The GTK theme, and the system libraries that only it needs.
    *("qgtk3", "libgtk-3", "libgdk", "libcairo", "libpango", "libpixman", "libharfbuzz", "libgraphite", "libthai"),
    *("libdatrie", "libfribidi", "libatk", "libgio-", "libjpeg.so", "libmount", "libblkid", "libselinux"),
    *("qtiff", "qwebp", "qpdf", "virtualkeyboard", "VirtualKeyboard"),
]


def used(entries):
    return [entry for entry in entries if not any(part in Path(entry[0]).as_posix() for part in UNUSED_FILES)]


analysis = Analysis(
    [str(ROOT / "packaging" / "launcher.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / "resources"), "annstudio/_resources"), (str(ROOT / "docs"), "annstudio/_docs")],
    hiddenimports=OWN_MODULES,
    excludes=UNUSED_MODULES,
    # The kernel cache is keyed on the kernels' source, and the Python export copies source.
    module_collection_mode={"annstudio": "pyz+py"},
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="annstudio",
    icon=None if sys.platform == "linux" else ICON,
    hide_console="hide-early",
)
folder = COLLECT(program, used(analysis.binaries), used(analysis.datas), name="annstudio")
if sys.platform == "darwin":
    document_type = {"CFBundleTypeName": "ANN Studio project", "CFBundleTypeExtensions": ["ann"], "CFBundleTypeRole": "Editor"}
    BUNDLE(folder, name="ANN Studio.app", icon=ICON, info_plist={"CFBundleDocumentTypes": [document_type], "LSBackgroundOnly": False})
