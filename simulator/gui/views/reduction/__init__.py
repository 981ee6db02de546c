"""Views of auto-associators."""

from simulator.gui.views.base import View
from simulator.gui.views.reduction.against_pca import AgainstPcaView
from simulator.gui.views.reduction.codes import CodesView
from simulator.gui.views.reduction.reconstruction import ReconstructionView
from simulator.gui.views.reduction.subspace import SubspaceView

VIEWS: tuple[type[View], ...] = (CodesView, ReconstructionView, SubspaceView, AgainstPcaView)
