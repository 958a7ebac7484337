"""A soak test that injects each fault of `soak.py` once."""

import pytest

from .soak import SoakSimulation


@pytest.mark.slow
async def test_champions_roles_and_recaps_match_the_oracle_after_each_fault(harness, monkeypatch):
    simulation = SoakSimulation(harness, monkeypatch)
    await simulation.run_simulation(
        until=lambda: simulation.check_counts["faults"] == len(simulation.faults),
        fault_interval_days=range(2),
    )
    await simulation.check_table_growth()
    assert (
        min(
            simulation.check_counts[name]
            for name in ("weeks with champions", "days with a champion role", "recaps")
        )
        >= 5
    )
