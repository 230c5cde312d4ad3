"""What can be tuned in the `[neat]` and `[mlp]` tables of a configuration file."""

from dataclasses import replace

from gpagents.games.settings import Setting, Settings


def _chance(name: str, default: float, description: str) -> Setting:
    return Setting(name, default, description, 0, 1)


_WEIGHT_SPREAD = Setting("weight_spread", 2.0, "The standard deviation of a newly drawn weight.", 0.001, 100)
_RESTART = Setting("restart", 150, "Generations without gain before starting afresh; 0 for never.")

NEAT = (
    Setting(
        "start_links", 12, "Links in a first network: all inputs to all outputs, or this many.", 0, 10_000
    ),
    _WEIGHT_SPREAD,
    Setting("max_weight", 30.0, "The largest weight, of either sign.", 0.001, 10_000),
    _chance("mutate_weights", 0.8, "The chance that a child's weights are mutated."),
    Setting("weight_power", 3.0, "The largest standard deviation of a nudge to a weight.", 0, 100),
    _chance("redraw_weight", 0.1, "The chance that a mutated weight is drawn anew."),
    Setting("add_link", 1.0, "New links that a child gets on average.", 0, 4),
    _chance("add_node", 0.07, "The chance that a link is split by a new node."),
    _chance("disable_link", 0.02, "The chance that a link is disabled."),
    _chance("enable_link", 0.04, "The chance that a link is enabled again."),
    _chance("delete_link", 0.5, "The chance that an amply linked network loses a gene; it rises with size."),
    _chance("recurrent", 0.1, "The chance that a new link may close a loop; 0 keeps networks feed-forward."),
    _chance("rate_drift", 0.1, "How fast each genome's own mutation rates evolve; 0 fixes them."),
    Setting("max_fan", 0, "The most links into a node, and out of one; 0 for no limit."),
    _chance("crossover", 0.5, "The chance that a child has two parents."),
    _chance("interspecies", 0.01, "The chance that the second is of any species."),
    _chance("average_weights", 0.3, "The chance that crossover averages weights, rather than picks them."),
    _chance("extrapolate", 0.5, "The chance that it goes on from the worse parent's past the better's."),
    _chance("stay_disabled", 0.75, "The chance that a gene disabled in either parent is so in the child."),
    Setting("survival", 0.2, "The share of each species that breeds.", 0.001, 1),
    Setting("elitism", 5, "A species of this size passes its best on unchanged, as the fittest always does."),
    Setting("stagnation", 15, "Generations without gain after which a species dies out.", 1),
    Setting("species", 10, "The number of species that the threshold adapts to give; 0 fixes it.", 0, 1000),
    Setting("threshold", 3.0, "The distance within which genomes are of one species.", 0.01, 10_000),
    Setting("excess_cost", 1.0, "The distance for each excess gene.", 0, 100),
    Setting("disjoint_cost", 1.0, "The distance for each disjoint gene.", 0, 100),
    Setting("weight_cost", 0.4, "The distance for the mean difference in weight.", 0, 100),
    _chance("novelty", 0.3, "In games with a goal, how much ending in a rarely reached place counts."),
    _RESTART,
)

PAPER = {
    "start_links": 10_000,
    "add_link": 0.05,
    "add_node": 0.03,
    "delete_link": 0.0,
    "rate_drift": 0.0,
    "crossover": 0.75,
    "interspecies": 0.001,
    "average_weights": 0.4,
    "extrapolate": 0.0,
    "species": 0,
    "novelty": 0.0,
    "restart": 0,
}
"""The defaults of `--method classic`: the rates of the NEAT paper, with our additions switched off."""

MLP = (
    Setting("layers", 1, "Hidden layers.", 0, 8),
    Setting("hidden", 4, "Nodes in each hidden layer.", 1, 200),
    replace(_WEIGHT_SPREAD, default=0.7),
    _chance("redraw", 0.02, "The share of the weights that a child draws anew; at least one is."),
    replace(_RESTART, default=40),
)


def neat_settings(**changes: float) -> Settings:
    """The defaults, for driving a `Population` directly."""
    return {setting.name: setting.default for setting in NEAT} | changes
