"""Everything that a rule may ask about one file. Each answer is worked out when first needed."""

from functools import cached_property

from leaklint.flow.changes import Changes
from leaklint.flow.graph import Fit, Graph, Op, Step
from leaklint.flow.learned import Leak, leaks
from leaklint.flow.lineage import Lineage


class Flow:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.lineage = Lineage(graph)

    @cached_property
    def changes(self) -> Changes:
        return Changes(self.lineage)

    @cached_property
    def leaks(self) -> list[Leak]:
        return leaks(self.lineage)

    def imbalance(self, fit: Fit) -> str:
        """The sampler or argument that shows this model's classes to be imbalanced, if any."""
        steps = (node.cause for node in self.graph.among(fit.rows.ancestry & self.graph.resampled))
        samplers = (
            step.name
            for step in steps
            if isinstance(step, Step) and step.op in (Op.OVERSAMPLE, Op.UNDERSAMPLE)
        )
        return fit.imbalance or next(samplers, "")
