"""Another name for the workbench."""

from .workbench import Workbench

Editor = Workbench
