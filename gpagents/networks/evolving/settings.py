"""What can be tuned in NEAT."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NeatSettings:
    population: int = 150
    start_links: int = 12
    weight_spread: float = 1.5
    max_weight: float = 30.0
    mutate_weights: float = 0.8
    weight_power: float = 2.0
    redraw_weight: float = 0.1
    add_link: float = 0.5
    add_node: float = 0.1
    disable_link: float = 0.02
    enable_link: float = 0.04
    delete_link: float = 0.05
    recurrent: float = 0.2
    rate_drift: float = 0.1
    crossover: float = 0.5
    interspecies: float = 0.01
    average_weights: float = 0.4
    stay_disabled: float = 0.75
    survival: float = 0.2
    elite_species_size: int = 5
    stagnation: int = 15
    species: int = 10
    threshold: float = 3.0
    excess_cost: float = 1.0
    disjoint_cost: float = 1.0
    weight_cost: float = 0.4
    max_fan: int = 0
    max_links: int = 1000
