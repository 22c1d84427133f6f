"""The d20 package. Its parser imports two modules under names that Python 3.15 removed."""

import importlib
import sys

sys.modules.setdefault("sre_parse", importlib.import_module("re._parser"))
sys.modules.setdefault("sre_constants", importlib.import_module("re._constants"))
d20 = importlib.import_module("d20")
