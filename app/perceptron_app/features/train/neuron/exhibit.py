"""The neuron that suits a frame's learner."""

from perceptron_app.plot.figure import Figure
from perceptron_engine.frame import AnyFrame

from .contest import Contest
from .figure import neuron_figure
from .flow import Flow
from .kernel_flow import KernelFlow
from .outputs import outputs_figure


def flow_of(frame: AnyFrame, selected: int | None = None) -> Flow | Contest:
    if frame.settings.takes_several_classes:
        return Contest(frame, selected)
    return KernelFlow(frame, selected) if frame.settings.uses_kernel else Flow(frame, selected)


def figure_of(frame: AnyFrame, selected: int | None = None) -> Figure:
    flow = flow_of(frame, selected)
    return outputs_figure(flow) if isinstance(flow, Contest) else neuron_figure(flow)
