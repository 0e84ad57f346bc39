"""Gathers what the report's template shows."""

from collections.abc import Sequence

from sweepwise.terminal import percent
from sweepwise_batch.campaigns.display import percent_range
from sweepwise_batch.campaigns.setup import describe
from sweepwise_batch.campaigns.summary import result_lines
from sweepwise_batch.pages import render_page
from sweepwise_batch.report import charts


def render_report(entries: Sequence[charts.Entry]) -> str:
    """Each campaign comes with the tally of all its games."""
    ranked = sorted(entries, key=_board_then_win_rate)
    return render_page(
        "report.html",
        campaigns=[_section(entry, entries) for entry in ranked],
        games=sum(tally.games for _, tally in entries),
        density=charts.density_plot(entries),
        percent=percent,
        percent_range=percent_range,
    )


def _board_then_win_rate(entry: charts.Entry) -> tuple[object, ...]:
    campaign, tally = entry
    return tally.level.cells, tally.level.mines, campaign.setup.simulation.first_click, -tally.win_rate


def _section(entry: charts.Entry, entries: Sequence[charts.Entry]) -> dict[str, object]:
    campaign, tally = entry
    return {
        "id": campaign.id,
        "title": describe(campaign.setup.simulation),
        "player": charts.player_label(campaign, entries),
        "setup": campaign.setup,
        "tally": tally,
        "figures": result_lines(tally),
        "loss_map": charts.loss_map(tally),
        "stages": [count / max(tally.losses, 1) for count in tally.losses_by_stage.tolist()],
        "calibration": charts.calibration_plot(tally),
    }
